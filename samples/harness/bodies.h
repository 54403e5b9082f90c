/* The actors that show a sequence and its extras. */
#pragma once

#include "drawing.h"
#include "look.h"

typedef struct {
    MizzleActorDesc settings;
    MizzleActor actor;
    Buffer buffers[FRAMES_IN_FLIGHT]; /* with --gpu-buffers */
} Body;

/* A zeroed one may be destroyed. */
typedef struct {
    const Sequence *sequence;
    MizzleContext context;
    Body *bodies;           /* the sequence's own, then the extras */
    MizzleLentBuffer *lent; /* what the frame that was pushed last must lend */
    uint32_t count, lent_count;
} Bodies;

Bodies bodies_create(MizzleContext context, MizzleLook look, const Sequence *sequence);
void bodies_destroy(const Gpu *gpu, Bodies *bodies);

/* Hands over the particles of the next frame. No frame in flight may have the same `slot`. */
void bodies_push(const Gpu *gpu, Bodies *bodies, const Particles *frame, uint32_t slot);
