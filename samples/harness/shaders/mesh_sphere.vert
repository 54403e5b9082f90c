// Expands a particle's four vertices to a square that faces the camera.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "mesh_frame.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in float radius;
layout(location = 2) in vec3 corner;
layout(location = 3) in vec4 particle_color;

layout(location = 0) out vec2 offset;
layout(location = 1) flat out vec3 color;
layout(location = 2) flat out vec4 sphere;

void main() {
    gl_Position = mizzle_sphere_corner(frame_camera(), position, radius, corner.xy);
    offset = corner.xy;
    color = particle_color.rgb;
    sphere = vec4(position, radius);
}
