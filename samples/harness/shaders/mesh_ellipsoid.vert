// Expands a particle's four vertices to a quad around its ellipsoid.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "mesh_frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 2) in vec3 corner;
layout(location = 3) in vec4 particle_color;
layout(location = 4) in vec4 t0;
layout(location = 5) in vec4 t1;
layout(location = 6) in vec4 t2;

layout(location = 0) out vec2 screen;
layout(location = 1) flat out vec3 color;
layout(location = 2) flat out vec3 centre;
layout(location = 3) flat out mat3 axes;

void main() {
    MizzleEllipsoid ellipsoid = mizzle_ellipsoid(position, t0, t1, t2);
    gl_Position = mizzle_ellipsoid_corner(frame_camera(), ellipsoid, corner.xy);
    screen = gl_Position.xy;
    color = particle_color.rgb;
    centre = ellipsoid.centre;
    axes = ellipsoid.axes;
}
