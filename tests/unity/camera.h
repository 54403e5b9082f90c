/* A camera's targets, and the player's own scene in them: a sky, and a wall over the left half of the picture. */
#pragma once

#include "gpu.h"

/* Each is exact in B10G11R11. */
static const float SKY[3] = {0.25f, 0.5f, 1.5f}, WALL[3] = {0.125f, 0.125f, 0.125f};
static const float NEAR = 0.3f, FAR = 100, WALL_DISTANCE = 2.7f;

typedef struct {
    uint32_t width, height;
    Texture *color, *depth;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
} Camera;

/* Row 0 is the bottom. A multisampled picture has no depth. */
typedef struct {
    uint32_t width, height;
    float (*color)[3], *depth;
} Picture;

/* Reversed: 1 at the near plane. */
static inline float depth_at(float distance) { return NEAR * (FAR - distance) / (distance * (FAR - NEAR)); }

Camera camera_create(uint32_t width, uint32_t height, VkSampleCountFlagBits samples);
void camera_destroy(Camera *camera);

/* Leaves the render pass open, as Unity may. */
void camera_draw_scene(const Camera *camera, VkCommandBuffer commands);

/* Copies the targets to a new buffer, which `camera_read` takes once the commands have finished. */
BufferInfo *camera_download(const Camera *camera, VkCommandBuffer commands);
Picture camera_read(const Camera *camera, BufferInfo *download);
