/* The live scene's actors. All but the pebbles are read from the solver's buffer, and never reach the CPU. */
#pragma once

#include "drawing.h"
#include "solver.h"

typedef enum { LIVE_WATER, LIVE_LAVA, LIVE_BUBBLES, LIVE_STEAM, LIVE_BUOYS, LIVE_ACTOR_COUNT } LiveActor;

/* A zeroed one may be destroyed. */
typedef struct {
    MizzleContext context;
    Solver solver;
    MizzleLentBuffer lent; /* what each record call must lend */
    MizzleActorDesc settings[LIVE_ACTOR_COUNT];
    MizzleActor actors[LIVE_ACTOR_COUNT];
} Live;

/* `water` is a fluid look, which becomes the tank's. */
Live live_create(const Gpu *gpu, MizzleContext context, MizzleLook water, const Options *options);
void live_destroy(const Gpu *gpu, Live *live);

/* Records the solver's steps up to `time`, and has the next commit show the particles at that time. */
void live_advance(Live *live, VkCommandBuffer commands, double time);
