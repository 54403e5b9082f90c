/* The host's frame: its images, its scene, then Mizzle's passes, with two frames in flight. */
#pragma once

#include "drawing.h"
#include "scene.h"

enum { FRAMES_IN_FLIGHT = 2 };

/* Points into itself, so it must not move. */
typedef struct {
    const Gpu *gpu;
    const Options *options;
    Scene scene;
    Drawing drawing;

    Image color, depth;
    Image outputs[DUMP_COLOR]; /* by DumpKind; only those that are dumped exist */
    Framebuffer targets;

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

/* Draws a frame into `color`. The command buffer stays open for more, until renderer_submit. */
VkCommandBuffer renderer_draw(Renderer *renderer, const Particles *particles, const Camera *camera);

/* Each semaphore may be null. */
void renderer_submit(Renderer *renderer, VkSemaphore wait, VkSemaphore signal);

/* Waits for all frames. */
void renderer_finish(Renderer *renderer);
