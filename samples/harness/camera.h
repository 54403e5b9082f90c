/* A right-handed camera with +Y up. */
#pragma once

#include "sequence.h"

typedef struct {
    Vector eye, target;
    bool orthographic, reversed_z;
    double half_height; /* orthographic: in world units; perspective: at a distance of 1 */
    double near;
    bool steered; /* by the user, so no script moves it */
    Box content;  /* what an orthographic far plane must not clip; a perspective one is at infinity */
} Camera;

typedef struct {
    Vector right, up, forward;
} Basis;

/* At a distance d along the view axis, the depth buffer holds (scale d + offset), divided by d in perspective. */
typedef struct {
    double scale, offset;
} DepthMapping;

/* Whatever the options leave open is chosen so that the particles fill the picture. */
Camera camera_create(const Options *options, const Sequence *sequence);

/* Turns the eye around the target by angles in radians. */
void camera_orbit(Camera *camera, double sideways, double upwards);

/* A factor below 1 brings the subject closer. */
void camera_zoom(Camera *camera, double factor);

/* The left or the right eye of a stereo pair with parallel axes. */
Camera camera_for_eye(const Camera *camera, bool right);

Basis camera_basis(const Camera *camera);
DepthMapping camera_depth_mapping(const Camera *camera);

/* Column-major, for points relative to the eye. */
void camera_view_matrix(const Camera *camera, float matrix[16]);

/* Column-major, to Vulkan's clip space: +Y is down and depth runs from 0 to 1. */
void camera_projection_matrix(const Camera *camera, double aspect, float matrix[16]);

/* The projection times the view, for points relative to `origin`. */
void camera_clip_matrix(const Camera *camera, double aspect, Vector origin, float matrix[16]);
