// The unlit black plane z = 0.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "rays.glsl"

void main() {
    Ray ray = camera_ray(vec2(0.0));
    if (ray.origin.z * ray.direction.z >= 0.0) discard;
    result = vec4(0.0, 0.0, 0.0, 1.0);
    gl_FragDepth = depth_at(ray, -ray.origin.z / ray.direction.z);
}
