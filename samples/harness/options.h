/* The command line. docs/harness.md describes it. */
#pragma once

#include <stdint.h>

#include "vector.h"

typedef enum { SCENE_DEFAULT, SCENE_EMPTY, SCENE_WALL } SceneKind;
typedef enum { DRAW_FLUID, DRAW_ELLIPSOIDS, DRAW_SPHERES } DrawMode;
typedef enum { DUMP_DEPTH, DUMP_NORMAL, DUMP_THICKNESS, DUMP_COLOR, DUMP_KIND_COUNT } DumpKind;

typedef struct {
    DumpKind kind;
    const char *path;
} Dump;

/* A number that must be positive is 0 when it was not given. */
typedef struct {
    const char **files;
    uint32_t file_count;
    SceneKind scene;

    DrawMode draw;
    double radius, radius_scale, smoothing;
    float color[4];
    bool has_smoothing, has_color, no_culling;

    uint32_t width, height;
    Vector eye, target;
    bool has_eye, has_target, reversed_z;
    double fov_degrees, ortho_height, near;

    uint32_t frames; /* 0: until the window closes */
    uint32_t seed;
    double fps;
    const char *picture_path;
    Dump *dumps;
    uint32_t dump_count;
    bool window, stats;

    int64_t device; /* -1: the most capable one */
    bool all_features, validate;
} Options;

/* Exits on a bad argument, and after --help or --list-scenes. */
Options options_parse(int argument_count, char **arguments);
void options_free(Options *options);
bool options_want_dump(const Options *options, DumpKind kind);
