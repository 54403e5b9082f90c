/* Every call to Mizzle. */
#pragma once

#include <mizzle.h>

#include "camera.h"
#include "sky.h"

typedef struct {
    MizzleContext context;
    MizzleActorDesc actor_settings;
    MizzleActor actor;
    MizzleView view;
} Drawing;

/* One frame's work. Mizzle leaves each image in the layout that it has. */
typedef struct {
    VkCommandBuffer commands;
    uint64_t frame, finished_frame;
    const Camera *camera;
    const Sky *sky; /* null for Mizzle's own daylight */
    const Image *color, *depth;
    const Image *depth_output, *normal_output, *thickness_output; /* zeroed where unwanted */
} DrawingFrame;

Drawing drawing_create(const Gpu *gpu, const Options *options);

/* The GPU must be idle. */
void drawing_destroy(Drawing *drawing);

/* Hands over the particles that the next frame draws. */
void drawing_push(Drawing *drawing, const Particles *particles);

/* Returns the milliseconds that Mizzle's record call took. */
double drawing_record(const Drawing *drawing, const DrawingFrame *frame);

MizzleViewStats drawing_statistics(const Drawing *drawing, uint64_t finished_frame);
