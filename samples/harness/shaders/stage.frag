// The default scene: a tiled floor at y = 0, props around the particles, and the sky.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "rays.glsl"
#include "world.glsl"

#include "lights.glsl"
#include "props.glsl"
#include "seabed.glsl"

layout(binding = 0) uniform samplerCube sky;
layout(location = 0) out vec4 result;

const float TILE = 0.11;
const float SKY_DISTANCE = 6.0; // for fog
const vec3 UP = vec3(0.0, 1.0, 0.0);

// How much of the sun (x) and of the sky (y) the props other than `own` leave to a point.
vec2 visibility(vec3 point, vec3 normal, int own) {
    Ray to_sun = Ray(point, world.sun_direction);
    vec2 visible = vec2(1.0);
    [[unroll]] for (int index = 0; index < PROP_COUNT; index++) {
        Shape shape = shape_of(world.props[index]);
        vec2 left = index < SPHERE_COUNT ? vec2(sphere_shadow(shape, to_sun), sphere_openness(shape, point, normal))
                                         : vec2(box_shadow(shape, to_sun), box_openness(shape, point));
        visible *= index == own ? vec2(1.0) : left;
    }
    return visible;
}

// Chequered tiles with grout, each pattern averaged exactly over a box as wide as the pixel's footprint.
vec3 floor_albedo(vec2 place, vec2 footprint) {
    const float GROUT = 0.03;
    vec2 width = footprint / TILE + 1e-3, from = place / TILE - 0.5 * width, to = from + width;
    vec2 square_wave = 2.0 * (abs(fract(0.5 * from) - 0.5) - abs(fract(0.5 * to) - 0.5)) / width;
    from += 0.5 * GROUT;
    to += 0.5 * GROUT;
    vec2 grout = ((floor(to) - floor(from)) * GROUT + min(fract(to), GROUT) - min(fract(from), GROUT)) / width;
    vec3 tile = mix(vec3(0.33, 0.27, 0.20), vec3(0.235, 0.19, 0.14), 0.5 + 0.5 * square_wave.x * square_wave.y);
    return mix(vec3(0.07, 0.055, 0.04), tile, (1.0 - grout.x) * (1.0 - grout.y));
}

vec3 shade_floor(Ray ray, float travelled) {
    vec3 point = ray.origin + travelled * ray.direction;
    Ray beside = camera_ray(vec2(1.0, 0.0)), below = camera_ray(vec2(0.0, 1.0));
    vec2 footprint = max(abs(beside.origin + hit_floor(beside) * beside.direction - point).xz,
                         abs(below.origin + hit_floor(below) * below.direction - point).xz);
    vec2 visible = visibility(point, UP, NO_PROP);
    vec3 sun = sunlight(point, UP), albedo = floor_albedo(point.xz, footprint);
    if (LIVE) {
        albedo = mix(albedo * SLATE, SAND, in_tank(point, footprint));
        float shaded = 1.0 - sun.r / world.sun_color.r;
        sun = mix(sun, world.sun_color * caustics(point, footprint), under_water(point) * shaded);
    }
    return albedo * (sun * world.sun_direction.y * visible.x + world.sky_light * visible.y + lamplight(point, UP));
}

// The floor, which fades with its distance from the particles, or the sky.
vec3 shade_backdrop(Ray ray) {
    vec3 color = textureLod(sky, vec3(ray.direction.x, max(ray.direction.y, 1e-3), ray.direction.z), 0.0).rgb;
    float travelled = hit_floor(ray);
    if (travelled == MISS) {
        color += 40.0 * world.sun_color * smoothstep(0.9997, 0.9999, dot(ray.direction, world.sun_direction));
        return fogged(color, ray, SKY_DISTANCE);
    }
    float beyond = 0.9 * max(length(ray.origin.xz + travelled * ray.direction.xz) - 1.0, 0.0);
    float clearness = 1.0 / (1.0 + beyond * beyond * (1.0 + beyond));
    return mix(fogged(color, ray, SKY_DISTANCE), fogged(shade_floor(ray, travelled), ray, travelled), clearness);
}

vec3 shade_prop(Ray ray, Hit hit) {
    vec3 point = ray.origin + hit.travelled * ray.direction;
    Shape shape = shape_of(hit.prop);
    vec3 normal = hit.index < SPHERE_COUNT ? normalize(point - shape.centre) : box_normal(shape, point);
    vec2 visible = visibility(point, normal, hit.index);
    float contact = mix(0.35, 1.0, smoothstep(-0.04, 0.14, point.y + 0.06 * normal.y));
    vec3 ambient = mix(world.bounce, world.sky_light, 0.5 + 0.5 * normal.y) * visible.y * contact;
    vec3 sun = sunlight(point, normal) * max(dot(normal, world.sun_direction), 0.0) * visible.x;

    vec3 mirrored = reflect(ray.direction, normal);
    float fresnel = 0.04 + 0.5 * pow(clamp(1.0 + dot(normal, ray.direction), 0.0, 1.0), 5.0);
    vec3 gloss = textureLod(sky, mirrored, 3.0).rgb * visible.y * contact;
    gloss += 30.0 * sun * pow(max(dot(mirrored, world.sun_direction), 0.0), 120.0);
    vec3 matte = hit.prop.albedo * (sun + ambient + lamplight(point, normal));
    return fogged(mix(matte, gloss, fresnel), ray, hit.travelled);
}

void main() {
    Ray ray = camera_ray(vec2(0.0));
    float travelled = trace(ray, 0.0).travelled;
    gl_FragDepth = travelled == MISS ? scene.far_depth : depth_at(ray, travelled);

    // The backdrop is filtered already. Only pixels that may touch a prop take four samples, on a rotated grid.
    vec3 backdrop = shade_backdrop(ray), color = backdrop;
    float pixel_width = scene.pixel_size * (scene.orthographic ? 1.0 : length(scene.eye) + 2.0);
    if (trace(ray, pixel_width).index != NO_PROP) {
        vec2 offset = vec2(0.125, 0.375);
        for (int taken = 0; taken < 4; taken++, offset = vec2(-offset.y, offset.x)) {
            Ray sample_ray = camera_ray(offset);
            Hit hit = trace(sample_ray, 0.0);
            if (hit.index == NO_PROP) continue;
            color += 0.25 * (shade_prop(sample_ray, hit) - backdrop);
        }
    }
    result = vec4(color + halos(ray, travelled), 1.0);
}
