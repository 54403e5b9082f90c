/* The default scene's daylight, in the three forms that an engine would have it. */
#pragma once

#include "resources.h"

typedef struct {
    Image cube;        /* radiance with all mips; the sun's disc is left to `sun_color` */
    Vector ambient[9]; /* what a white surface reflects of the cube: factors on 1, y, z, x, xy, yz, 3zz-1, xz, xx-yy */
    Vector sun_direction; /* towards the sun */
    Vector sun_color;     /* what a white surface that faces the sun reflects */
    Vector horizon;
    Vector bounce; /* the floor's light on what stands on it */
} Sky;

Sky sky_create(const Gpu *gpu, SkyKind kind);
