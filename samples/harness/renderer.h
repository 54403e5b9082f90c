/* The host's frame: its images, the shadows, its scene, then Mizzle's passes, with two frames in flight. */
#pragma once

#include "bodies.h"
#include "live.h"
#include "mesh_pass.h"
#include "scene.h"

/* Points into itself, so it must not move. */
typedef struct {
    const Gpu *gpu;
    const Options *options;
    const Sequence *sequence;
    Scene scene;
    Shadows shadows;
    Drawing drawing;
    Look look;
    Bodies bodies; /* zeroed in the live scene */
    Live live;     /* zeroed in the others */
    MeshPass mesh; /* zeroed unless a mesh is drawn */

    Image color, depth;
    Image outputs[DUMP_COLOR]; /* by DumpKind; only those that are dumped exist */
    Framebuffer targets, shadow_targets;

    double time; /* of the last frame */
    Camera last_camera;

    VkCommandBuffer commands[FRAMES_IN_FLIGHT];
    VkFence fences[FRAMES_IN_FLIGHT];
    uint64_t submitted_frame, finished_frame; /* counted from 1 */
    double record_milliseconds;               /* of Mizzle's part of the last frame */
} Renderer;

void renderer_create(Renderer *renderer, const Gpu *gpu, const Options *options, const Sequence *sequence);
void renderer_destroy(Renderer *renderer);

/* Waits for all frames and makes new images. */
void renderer_resize(Renderer *renderer, VkExtent2D size);

/* Waits until the next frame's command buffer is free, and returns its index among those in flight. */
uint32_t renderer_next_slot(Renderer *renderer);

/* Draws into `color`. Time never goes back. The command buffer stays open for more, until renderer_submit. */
VkCommandBuffer renderer_draw(Renderer *renderer, const Particles *particles, const Camera *camera, double time);

/* Each semaphore may be null. */
void renderer_submit(Renderer *renderer, VkSemaphore wait, VkSemaphore signal);

/* Waits for all frames. */
void renderer_finish(Renderer *renderer);
