/* The sun's cascaded shadow map: one atlas, with a square tile for each cascade. */
#pragma once

#include "drawing.h"

#define SHADOW_FORMAT VK_FORMAT_D32_SFLOAT

typedef struct {
    Image atlas;
    Camera cameras[CASCADE_COUNT];
} Shadows;

/* Without --shadows the atlas is only there to be bound. */
Shadows shadows_create(const Gpu *gpu, const Options *options);

/* The last cascade holds the whole subject, and the first the part of it that is nearest to the eye. */
void shadows_fit(Shadows *shadows, const Camera *camera, Box subject, Vector sun_direction);

VkRect2D shadows_tile(const Shadows *shadows, uint32_t cascade);

/* For points relative to `origin`. */
void shadows_describe(const Shadows *shadows, Vector origin, MizzleShadows *description);
