// What a host's shading function sees; docs/custom-shading.md describes it.
//
// A shader that has `@if(CUSTOM)` is also linked as a template: build.rs takes `shade` out, and gives every name but
// the functions and the struct below a prefix, so that the host's own names cannot clash with Mizzle's.

import package::common::backdrop::sample_scene;
import package::common::job::job;
import package::common::lamps::lamp_light;
import package::common::lighting::{ambient_light, light};
import package::common::samplers::linear_sampler;
import package::common::shadows::sunlit;
import package::common::surroundings::surroundings;

// Whether the scene's colour can be read.
override SCENE_COLOR: bool;

const CUSTOM_PARAMETERS: u32 = 16u;

@group(0) @binding(40) var<uniform> custom_parameters: array<vec4f, CUSTOM_PARAMETERS>;
@group(0) @binding(41) var custom_texture_0: texture_2d<f32>;
@group(0) @binding(42) var custom_texture_1: texture_2d<f32>;
@group(0) @binding(43) var custom_texture_2: texture_2d<f32>;
@group(0) @binding(44) var custom_texture_3: texture_2d<f32>;

struct Surface {
    position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    depth: f32,
    thickness: f32,
    color: vec4f,
    behind: vec4f,
    lit: vec4f,
    uv: vec2f,
}

fn parameter(index: u32) -> vec4f {
    return custom_parameters[min(index, CUSTOM_PARAMETERS - 1u)];
}

fn sample_texture(index: u32, uv: vec2f, mip: f32) -> vec4f {
    switch index {
        case 0u: { return textureSampleLevel(custom_texture_0, linear_sampler, uv, mip); }
        case 1u: { return textureSampleLevel(custom_texture_1, linear_sampler, uv, mip); }
        case 2u: { return textureSampleLevel(custom_texture_2, linear_sampler, uv, mip); }
        default: { return textureSampleLevel(custom_texture_3, linear_sampler, uv, mip); }
    }
}

fn scene_at(uv: vec2f) -> vec4f {
    if SCENE_COLOR {
        let size = vec2f(job.viewport_size);
        return sample_scene(clamp(uv * size, vec2f(0.5), size - 0.5) + vec2f(job.viewport_corner));
    }
    return vec4f(0.0);
}

fn light_direction() -> vec3f {
    return light.direction;
}

fn light_color() -> vec3f {
    return light.color;
}

fn shadow_at(position: vec3f, normal: vec3f) -> f32 {
    return sunlit(position, normal, job.scene_margin);
}

fn lamps_at(position: vec3f, normal: vec3f) -> vec3f {
    return lamp_light(position, normal);
}

fn ambient_at(normal: vec3f) -> vec3f {
    return ambient_light(normal);
}

fn sky_at(direction: vec3f, roughness: f32) -> vec3f {
    return surroundings(direction, saturate(roughness));
}

fn pre_exposure() -> f32 {
    return light.pre_exposure;
}

// The host's function takes the place of this one, which keeps the others from being stripped.
fn shade(surface: Surface) -> vec4f {
    let lights = light_direction() + light_color() + ambient_at(surface.normal) + sky_at(surface.normal, 0.0)
        + shadow_at(surface.position, surface.normal) * lamps_at(surface.position, surface.normal);
    return parameter(0u) + sample_texture(0u, surface.uv, 0.0) + scene_at(surface.uv) + vec4f(lights, pre_exposure());
}
