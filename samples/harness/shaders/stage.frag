// The default scene: a tiled floor at y = 0, props around the particles, and the sky.
#version 450
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "rays.glsl"
#include "shapes.glsl"

layout(binding = 0) uniform samplerCube sky;

const int SPHERE_COUNT = 3, PROP_COUNT = 6, NO_PROP = -1;
const float TILE = 0.11;
const vec3 FLOOR_BOUNCE = vec3(0.40, 0.37, 0.32);

struct Prop {
    Shape shape;
    vec3 albedo;
};

// Spheres first. The last two are a pillar and its plinth.
Prop props[PROP_COUNT];

Prop standing(vec2 place, vec3 half_size, float angle, vec3 albedo) {
    return Prop(Shape(vec3(place.x, half_size.y, place.y), half_size, vec2(cos(angle), sin(angle))), albedo);
}

// Behind and beside the particles' bounds, never inside them.
void place_props() {
    float side = scene.subject_half_size.x, back = -scene.subject_half_size.z;
    vec2 pillar = vec2(-0.45 * side - 0.15, back - 0.62);
    props[0] = standing(vec2(0.45 * side + 0.1, back - 0.30), vec3(0.13), 0.0, vec3(0.68, 0.07, 0.025));
    props[1] = standing(vec2(side + 0.16, 0.5 * back), vec3(0.06), 0.0, vec3(0.80, 0.26, 0.03));
    props[2] = standing(vec2(-0.6 * side - 0.12, back - 0.18), vec3(0.06), 0.0, vec3(0.10, 0.34, 0.10));
    props[3] = standing(vec2(0.0, back - 0.34), vec3(0.08), 0.9, vec3(0.78, 0.42, 0.06));
    props[4] = standing(pillar, vec3(0.06, 0.33, 0.06), 0.2, vec3(0.62, 0.52, 0.42));
    props[5] = standing(pillar, vec3(0.09, 0.028, 0.09), 0.2, vec3(0.62, 0.52, 0.42));
}

float hit_floor(Ray ray) {
    return ray.origin.y > 0.0 && ray.direction.y < -1e-6 ? -ray.origin.y / ray.direction.y : MISS;
}

struct Hit {
    float travelled;
    int index;
    Prop prop;
};

// The nearest surface, with the props grown by `margin`.
Hit trace(Ray ray, float margin) {
    Hit hit = Hit(hit_floor(ray), NO_PROP, props[0]);
    [[unroll]] for (int index = 0; index < PROP_COUNT; index++) {
        Shape shape = props[index].shape;
        shape.half_size += margin;
        float travelled = index < SPHERE_COUNT ? hit_sphere(shape, ray) : hit_box(shape, ray);
        if (travelled < hit.travelled) hit = Hit(travelled, index, props[index]);
    }
    return hit;
}

// How much of the sun (x) and of the sky (y) the props other than `own` leave to a point.
vec2 visibility(vec3 point, vec3 normal, int own) {
    Ray to_sun = Ray(point, scene.sun_direction);
    vec2 visible = vec2(1.0);
    [[unroll]] for (int index = 0; index < PROP_COUNT; index++) {
        Shape shape = props[index].shape;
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
    vec2 visible = visibility(point, vec3(0.0, 1.0, 0.0), NO_PROP);
    vec3 light = scene.sun_color * scene.sun_direction.y * visible.x + scene.sky_light * visible.y;
    return floor_albedo(point.xz, footprint) * light;
}

// The floor, which fades with its distance from the particles, or the sky.
vec3 shade_backdrop(Ray ray) {
    vec3 color = textureLod(sky, vec3(ray.direction.x, max(ray.direction.y, 1e-3), ray.direction.z), 0.0).rgb;
    float travelled = hit_floor(ray);
    if (travelled == MISS) {
        return color + 40.0 * scene.sun_color * smoothstep(0.9997, 0.9999, dot(ray.direction, scene.sun_direction));
    }
    float beyond = 0.9 * max(length(ray.origin.xz + travelled * ray.direction.xz) - 1.0, 0.0);
    float clearness = 1.0 / (1.0 + beyond * beyond * (1.0 + beyond));
    return mix(color, shade_floor(ray, travelled), clearness);
}

vec3 shade_prop(Ray ray, Hit hit) {
    vec3 point = ray.origin + hit.travelled * ray.direction;
    Shape shape = hit.prop.shape;
    vec3 normal = hit.index < SPHERE_COUNT ? normalize(point - shape.centre) : box_normal(shape, point);
    vec2 visible = visibility(point, normal, hit.index);
    float contact = mix(0.35, 1.0, smoothstep(-0.04, 0.14, point.y + 0.06 * normal.y));
    vec3 ambient = mix(FLOOR_BOUNCE, scene.sky_light, 0.5 + 0.5 * normal.y) * visible.y * contact;
    vec3 sun = scene.sun_color * max(dot(normal, scene.sun_direction), 0.0) * visible.x;

    vec3 mirrored = reflect(ray.direction, normal);
    float fresnel = 0.04 + 0.5 * pow(clamp(1.0 + dot(normal, ray.direction), 0.0, 1.0), 5.0);
    vec3 gloss = textureLod(sky, mirrored, 3.0).rgb * visible.y * contact;
    gloss += 30.0 * sun * pow(max(dot(mirrored, scene.sun_direction), 0.0), 120.0);
    return mix(hit.prop.albedo * (sun + ambient), gloss, fresnel);
}

void main() {
    place_props();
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
    result = vec4(color, 1.0);
}
