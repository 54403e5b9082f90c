/* The calls that have Mizzle draw a frame. look.c makes the look. */
#pragma once

#include <mizzle.h>

#include "camera.h"
#include "look.h"
#include "sky.h"

typedef struct {
    MizzleContext context;
    Look look;
    double time, drawn_radius; /* for the look's shading */
    MizzleActorDesc actor_settings;
    MizzleActor actor;
    MizzleLens lens; /* zero without rain */
    MizzleView view;
} Drawing;

/* One frame's work. Mizzle leaves each image in the layout that it has. */
typedef struct {
    VkCommandBuffer commands;
    uint64_t frame, finished_frame;
    const Camera *camera;
    const Sky *sky; /* null for Mizzle's own daylight */
    const Image *color, *depth;
    const Image *depth_output, *normal_output, *thickness_output, *rain_output; /* zeroed where unwanted */
} DrawingFrame;

Drawing drawing_create(const Gpu *gpu, const Options *options, const Sequence *sequence);

/* The GPU must be idle. */
void drawing_destroy(Drawing *drawing);

/* Hands over the particles that the next frame draws, which is `seconds` after the last. */
void drawing_push(Drawing *drawing, const Particles *particles, const Camera *camera, double seconds);

MizzleRecordDesc drawing_describe(const Drawing *drawing, const DrawingFrame *frame);

/* Returns the milliseconds that Mizzle's record call took. */
double drawing_record(const Drawing *drawing, const DrawingFrame *frame);

MizzleViewStats drawing_statistics(const Drawing *drawing, uint64_t finished_frame);
