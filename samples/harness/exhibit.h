/* The particles that some scenes show when there is no file. Each is a function of time; nothing is simulated. */
#pragma once

#include "sequence.h"

/* One particle at one time. */
typedef struct {
    Vector position, velocity, color;
    double radius, alpha, rotation, frame;
    double elongation; /* along the velocity, in exhibits with anisotropy */
} Pose;

/* A copy of an exhibit's first frame, in another fluid. */
typedef struct {
    uint32_t preset;
    Vector place, color;
} Companion;

typedef struct {
    uint32_t count;
    Pose (*pose)(uint32_t index, uint32_t seed, double time);
    bool anisotropic;
    const Companion *companions;
    uint32_t companion_count;
    Box subject; /* what the floor and props are placed around */
    DrawMode draw;
    Vector eye, target;
    double ortho_height; /* 0 for perspective */
} Exhibit;

/* Null if the options name a file, or a scene without an exhibit. */
const Exhibit *exhibit_of(const Options *options);

/* Sets the look and the camera that suit the exhibit, where the options leave them open. */
void exhibit_complete_options(Options *options);

Particles exhibit_create(const Exhibit *exhibit, const Options *options);
Extra exhibit_create_companion(const Exhibit *exhibit, const Options *options, uint32_t index);
void exhibit_pose(const Exhibit *exhibit, Particles *particles, uint32_t seed, double time);
