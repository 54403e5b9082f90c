// The near or the far walls of a thin glass around the container. A box or a cylinder is open at the top.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "rays.glsl"
#include "world.glsl"

layout(binding = 0) uniform samplerCube sky;
layout(location = 0) out vec4 result;

// VesselShape in options.h.
const uint BOX = 1, CYLINDER = 2, SPHERE = 3;

// The width of a ground edge, which glows with the light that the pane has trapped.
const float EDGE = 0.0035;
const vec3 EDGE_COLOR = vec3(0.42, 0.80, 0.72);

// The axes along which the shape is round.
vec3 roundness() {
    return world.container_shape == BOX ? vec3(0.0) : vec3(1.0, world.container_shape == SPHERE, 1.0);
}

// Where a ray enters and leaves the shape with this half-size. It misses if the entry is the greater.
vec2 span_of(Ray ray, vec3 half_size) {
    vec3 origin = (ray.origin - world.container_centre) / half_size, direction = ray.direction / half_size + 1e-12;
    vec3 middle = -origin / direction, entries = middle - abs(1.0 / direction), exits = middle + abs(1.0 / direction);
    vec2 span = vec2(max(entries.x, max(entries.y, entries.z)), min(exits.x, min(exits.y, exits.z)));
    if (world.container_shape == BOX) return span;
    origin *= roundness();
    direction *= roundness();
    float along = -dot(origin, direction) / dot(direction, direction);
    vec3 aside = origin + along * direction;
    float squared = (1.0 - dot(aside, aside)) / dot(direction, direction), reach = sign(squared) * sqrt(abs(squared));
    return vec2(max(span.x, along - reach), min(span.y, along + reach));
}

// How far a point is inside the wall that faces X or is round, the top or bottom, and the wall that faces Z.
vec3 margins(vec3 local, vec3 half_size) {
    if (world.container_shape == BOX) return half_size - abs(local);
    vec3 ring = local / half_size * roundness();
    float from_wall = (1.0 - length(ring)) * length(ring) / max(length(ring / half_size), 1e-9);
    return vec3(from_wall, world.container_shape == SPHERE ? 1e3 : half_size.y - abs(local.y), 1e3);
}

vec3 wall_normal(vec3 local, vec3 half_size, vec3 margin) {
    if (world.container_shape != BOX) return normalize(local / (half_size * half_size) * roundness() + 1e-9);
    return sign(local) * (margin.x < margin.z ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0));
}

// Premultiplied. The near side is where the ray enters through a wall; the rim behind an open top is the far side.
vec4 shade(Ray ray, out float travelled) {
    vec3 half_size = world.container_half_size + 0.5 * EDGE;
    vec2 span = span_of(ray, half_size);
    travelled = scene.near_side ? span.x : span.y;
    if (span.x >= span.y || travelled <= 0.0) return vec4(0.0);
    vec3 local = ray.origin + travelled * ray.direction - world.container_centre, margin = margins(local, half_size);
    float side = min(margin.x, margin.z);
    bool on_wall = side < margin.y;
    float from_edge = on_wall ? min(margin.y, max(margin.x, margin.z)) : side;
    float edge = step(from_edge, on_wall ? EDGE : 2.0 * EDGE);

    vec3 normal = wall_normal(local, half_size, margin);
    float slant = 1.0 - abs(dot(normal, ray.direction)), fresnel = on_wall ? 0.06 + 0.7 * pow(slant, 5.0) : 0.0;
    vec3 mirrored = textureLod(sky, reflect(ray.direction, normal), 1.0).rgb;
    vec3 glow = EDGE_COLOR * (0.7 * world.sky_light + 0.3 * world.sun_color);
    vec4 pane = fresnel * vec4(mirrored + glow * (0.1 + 0.5 * slant * slant), 1.0);
    vec4 color = mix(pane, vec4(glow, 1.0), 0.7 * edge);
    return vec4(mix(world.fog_color * color.a, color.rgb, fog_clearness(ray, travelled)), color.a);
}

void main() {
    vec2 offset = vec2(0.125, 0.375);
    float nearest = 1e9;
    result = vec4(0.0);
    for (int taken = 0; taken < 4; taken++, offset = vec2(-offset.y, offset.x)) {
        float travelled;
        vec4 color = shade(camera_ray(offset), travelled);
        result += 0.25 * color;
        if (color.a > 0.0) nearest = min(nearest, travelled);
    }
    if (result.a == 0.0) discard;
    // The foot of a wall is in the floor, and must still pass the depth test.
    gl_FragDepth = depth_at(camera_ray(vec2(0.0)), 0.98 * nearest);
}
