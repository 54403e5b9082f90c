/* The command line. docs/harness.md describes it. */
#pragma once

#include <stdint.h>

#include "vector.h"

typedef enum {
    SCENE_DEFAULT,
    SCENE_EMPTY,
    SCENE_WALL,
    SCENE_SMOKE,
    SCENE_KNOT,
    SCENE_FLAT,
    SCENE_PRESETS,
    SCENE_LIVE,
    SCENE_KIND_COUNT
} SceneKind;
typedef enum {
    DRAW_FLUID,
    DRAW_SIMPLE_FLUID,
    DRAW_ELLIPSOIDS,
    DRAW_SPHERES,
    DRAW_SOFT,
    DRAW_MESH_ELLIPSOIDS,
    DRAW_MESH_SPHERES
} DrawMode;
typedef enum { BLEND_ALPHA, BLEND_PREMULTIPLIED, BLEND_ADDITIVE, BLEND_MULTIPLY } SoftBlend;
typedef enum { DUMP_DEPTH, DUMP_NORMAL, DUMP_THICKNESS, DUMP_RAIN, DUMP_MOTION, DUMP_COLOR, DUMP_KIND_COUNT } DumpKind;
typedef enum { SKY_DAY, SKY_DUSK } SkyKind;
typedef enum { VESSEL_NONE, VESSEL_BOX, VESSEL_CYLINDER, VESSEL_SPHERE } VesselShape;

enum { MOST_LAMPS = 4 };

typedef struct {
    const char *path;
    uint32_t preset;
    bool diffuse; /* the main fluid's foam, and not a fluid of its own */
} ExtraFile;

typedef struct {
    VesselShape shape;
    Vector centre, half_size; /* a size of zero fits it to the particles */
} Vessel;

typedef struct {
    Vector position, color;
    double cone_degrees; /* the whole angle of a spot light; 0 for a point light */
} Lamp;

typedef struct {
    DumpKind kind;
    const char *path;
} Dump;

/* A number that must be positive is 0 when it was not given. */
typedef struct {
    const char **files;
    uint32_t file_count;
    ExtraFile *extras;
    uint32_t extra_count;
    SceneKind scene;

    DrawMode draw;
    uint32_t actors; /* that share the sequence's particles */
    double radius, radius_scale, smoothing, refraction, outline, advance;
    float color[4];
    bool has_draw, has_smoothing, has_refraction, has_outline, has_color, no_culling, auto_anisotropy, gpu_buffers;
    const char *shading_path, *mesh_vertex_path, *mesh_fragment_path;

    uint32_t preset, layers;
    double foam;
    bool has_foam;
    Vessel container;
    const char *fluid_option; /* the last that only the fluid has */

    double softness, stretch;
    SoftBlend blend;
    uint32_t downsample;
    bool has_softness, lit, flipbook;
    const char *soft_option;

    SkyKind sky;
    Lamp lamps[MOST_LAMPS];
    uint32_t lamp_count;
    double fog, rain;
    bool has_sky, shadows, has_fog, has_rain;

    uint32_t width, height;
    Vector eye, target;
    bool has_eye, has_target, reversed_z, stereo;
    double fov_degrees, ortho_height, near;

    uint32_t frames; /* 0: until the window closes */
    uint32_t seed;
    double fps, start;
    const char *picture_path, *frames_prefix;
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

/* The time that a frame, counted from 0, shows. */
static inline double options_time(const Options *options, uint64_t frame) {
    return options->start + (double)(frame + 1) / options->fps;
}

static inline bool options_draw_mesh(const Options *options) {
    return options->draw == DRAW_MESH_ELLIPSOIDS || options->draw == DRAW_MESH_SPHERES;
}
