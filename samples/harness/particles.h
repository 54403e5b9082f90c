/* One frame's particles, stored as a simulator would store them. */
#pragma once

#include <stdint.h>

#include "vector.h"

/* An array that the file lacks is null. */
typedef struct {
    uint32_t count;
    Vector origin; /* of the positions; zero unless floats could not hold the file's coordinates well */
    float (*positions)[3];
    float *radii;
    float radius;       /* of every particle, where `radii` is null */
    float (*colors)[4]; /* linear */
    float (*velocities)[3];
    float *rotations, *frames; /* of sprites */
    float (*anisotropy)[3][4]; /* three times a unit axis and its semi-axis length */
} Particles;

/* Exits on any fault in the file. Leaves `radius` at 0. */
Particles particles_read(const char *path);
void particles_free(Particles *particles);

/* One of `shares` even parts, which points into the whole. */
Particles particles_share(const Particles *particles, uint32_t index, uint32_t shares);

static inline Vector particles_position(const Particles *particles, uint32_t index) {
    return add(particles->origin, load_floats(particles->positions[index]));
}

/* How far a particle reaches from its centre at a radius scale of 1, or 0 for one that cannot be drawn. */
double particles_reach(const Particles *particles, uint32_t index);

/* The index of one of min(count, sample_count) particles, spread over the array without following its pattern. */
uint32_t particles_sample(uint32_t count, uint32_t sample, uint32_t sample_count);

/* The median distance to the nearest distinct neighbour, or 0 if no particle has one. */
double particles_spacing(const Particles *particles);
