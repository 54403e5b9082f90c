// What the shaders of the quad mesh share.
#include "mizzle_impostors.glsl"

// MeshUniforms in mesh_pass.c.
layout(binding = 0) uniform Frame {
    mat4 view;
    mat4 projection;
    vec3 light_direction;
    bool reversed_z;
    vec3 light_color;
    vec3 ambient[9];
} frame;

MizzleCamera frame_camera() { return mizzle_camera(frame.view, frame.projection, frame.reversed_z); }
