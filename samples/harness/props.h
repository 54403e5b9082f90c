/* The spheres and boxes that stand on the stage, in the space of its shaders. */
#pragma once

#include "vector.h"

enum { PROP_COUNT = 6 }; /* three spheres, then three boxes */

/* `Prop` in shaders/props.glsl. */
typedef struct {
    float centre[3], cosine;
    float half_size[3], sine;
    float albedo[3], padding;
} Prop;

/* A box is turned about +Y by `angle`. */
Prop prop_at(Vector centre, Vector half_size, double angle, Vector albedo);

/* Behind and beside the particles' bounds, never inside them. */
void props_place_around(Prop props[PROP_COUNT], Vector subject_half_size);
