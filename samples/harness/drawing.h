/* Mizzle's context and views, and the calls that have it draw. bodies.c and live.c give it particles. */
#pragma once

#include <mizzle.h>

#include "camera.h"
#include "resources.h"

enum { CASCADE_COUNT = 2 };

/* Each camera keeps a view of its own. */
typedef enum { VIEW_EYE, VIEW_RIGHT_EYE, VIEW_CASCADE, VIEW_COUNT = VIEW_CASCADE + CASCADE_COUNT } ViewName;

typedef struct {
    MizzleContext context;
    MizzleActor main_actor; /* of the sequence's own particles */
    MizzleLens lens;        /* zero without rain */
    MizzleView views[VIEW_COUNT];
} Drawing;

Drawing drawing_create(const Gpu *gpu, const Options *options);

/* The GPU must be idle. */
void drawing_destroy(Drawing *drawing);

/* Freezes what was pushed for the next frame, which is `seconds` after the last. */
void drawing_commit(const Drawing *drawing, double seconds);

/* Has a record call draw `area` of its targets through a camera. */
void drawing_aim(const Drawing *drawing, MizzleRecordDesc *record, ViewName view, const Camera *camera, VkRect2D area);

/* Leaves the description as it is for a zeroed image. Mizzle leaves an image in the layout that it has now. */
void drawing_describe_image(MizzleImage *description, const Image *image);
MizzleLentBuffer drawing_describe_buffer(uint64_t name, const Buffer *buffer);

/* In the space of an actor at `origin`. */
MizzleContainer drawing_describe_container(Vessel vessel, Vector origin);

/* Returns the milliseconds that Mizzle's record call took. */
double drawing_record(const Drawing *drawing, const MizzleRecordDesc *record);

/* The first eye's counts, with the times of all views. */
MizzleViewStats drawing_statistics(const Drawing *drawing, uint64_t finished_frame);
