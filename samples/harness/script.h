/* What the live scene plays out, whatever the water does: its props, its lights and the flight of its camera. */
#pragma once

#include "camera.h"
#include "props.h"

enum { SCRIPT_SECONDS = 8 }; /* after which it repeats */

/* Turns everything on, where the options leave it open. */
void script_complete_options(Options *options);

/* Sets the bounds and the container that particle files would have given. */
void script_measure(Sequence *sequence);

/* The centre of the ball that swings through the water. */
Vector script_ball(double time);

/* An acceleration along X, as if the tank were rocked. */
double script_sway(double time);

void script_place_props(Prop props[PROP_COUNT], double time);

/* Moves the camera, unless the user steers it. */
void script_fly(Camera *camera, double time);
