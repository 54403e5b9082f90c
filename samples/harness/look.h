/* The look that the command line asks for. */
#pragma once

#include <mizzle.h>

#include "options.h"

/* Exits with Mizzle's message unless the call succeeded. */
void require(MizzleResult result);

typedef struct {
    MizzleLook handle;
    const char *shading_path;
    char *shading; /* WGSL, or null for Mizzle's own */
} Look;

Look look_create(MizzleContext context, const Options *options);
void look_free(Look *look);

/* A preset, with the command line's settings. */
MizzleFluidLook look_describe_fluid(const Options *options, uint32_t preset);
MizzleLook look_create_fluid(MizzleContext context, MizzleFluidLook fluid);
MizzleTexture look_create_flipbook(MizzleContext context, bool premultiplied);

/* Gives the shading function, if there is one, its parameters for the next commit. */
void look_animate(MizzleContext context, const Look *look, double time, double drawn_radius, Vector eye);
