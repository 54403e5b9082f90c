/* The host's own geometry, ray traced in a fragment shader that writes colour and depth. */
#pragma once

#include "camera.h"
#include "screen_pass.h"
#include "sky.h"

#define SCENE_COLOR_FORMAT VK_FORMAT_R16G16B16A16_SFLOAT
#define SCENE_DEPTH_FORMAT VK_FORMAT_D32_SFLOAT

typedef struct {
    ScreenPass pass;
    Sky sky; /* zeroed in scenes that have none */

    /* The shaders' space, in which the particles stand on the origin and are about 1 in half-size. */
    Vector origin;
    double unit;
    Vector subject_half_size;
} Scene;

Scene scene_create(const Gpu *gpu, SceneKind kind, const Sequence *sequence);
void scene_destroy(const Gpu *gpu, Scene *scene);
void scene_record(const Scene *scene, VkCommandBuffer commands, const Framebuffer *targets, const Camera *camera);
