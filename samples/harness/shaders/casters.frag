// The props' depth, for the shadow map.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "rays.glsl"
#include "world.glsl"

#include "props.glsl"

void main() {
    Ray ray = camera_ray(vec2(0.0));
    gl_FragDepth = depth_at(ray, trace_props(ray, 0.0, MISS).travelled);
}
