// Casts the pixel's ray at the ellipsoid, and lights it as Mizzle does.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "mesh_frame.glsl"

layout(location = 0) in vec2 screen;
layout(location = 1) flat in vec3 color;
layout(location = 2) flat in vec3 centre;
layout(location = 3) flat in mat3 axes;

layout(location = 0) out vec4 result;
// For the harness's dumps.
layout(location = 1) out float view_distance;
layout(location = 2) out vec4 normal;

void main() {
    MizzleSurface surface = mizzle_ellipsoid_surface(frame_camera(), MizzleEllipsoid(centre, axes), screen);
    if (!surface.found) discard;
    vec3 light = mizzle_ellipsoid_light(surface.normal, frame.light_direction, frame.light_color, frame.ambient);
    result = vec4(color * light, 1.0);
    gl_FragDepth = surface.depth;
    view_distance = surface.view_distance;
    normal = vec4(surface.normal, 0.0);
}
