// Cuts a circle out of the square, and lights it as Mizzle does. It keeps the square's depth.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "mesh_frame.glsl"

layout(location = 0) in vec2 offset;
layout(location = 1) flat in vec3 color;
layout(location = 2) flat in vec4 sphere;

layout(location = 0) out vec4 result;
// For the harness's dumps.
layout(location = 1) out float view_distance;
layout(location = 2) out vec4 normal;

void main() {
    MizzleSurface surface = mizzle_sphere_surface(frame_camera(), sphere.xyz, sphere.w, offset);
    if (!surface.found) discard;
    vec3 light = mizzle_sphere_light(surface.normal, frame.light_direction, frame.light_color, frame.ambient[0]);
    result = vec4(color * light, 1.0);
    view_distance = surface.view_distance;
    normal = vec4(surface.normal, 0.0);
}
