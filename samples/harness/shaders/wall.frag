// The unlit black plane z = 0.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "rays.glsl"
#include "world.glsl"

layout(location = 0) out vec4 result;

void main() {
    Ray ray = camera_ray(vec2(0.0));
    if (ray.origin.z * ray.direction.z >= 0.0) discard;
    float travelled = -ray.origin.z / ray.direction.z;
    result = vec4(fogged(vec3(0.0), ray, travelled), 1.0);
    gl_FragDepth = depth_at(ray, travelled);
}
