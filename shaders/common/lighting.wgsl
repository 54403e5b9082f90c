// The host's light, in the world and with the pre-exposure applied.

import package::common::diffuse::{harmonics, lambert};
import package::common::job::job;

struct LampBlock {
    position: vec3f,
    per_range: f32,
    color: vec3f,
    falloff: f32,
    // Times the direction toward the lamp and 1, this runs from 0 at the cone's edge to 1 where the light is whole.
    cone: vec4f,
}

struct CascadeBlock {
    matrix: mat4x4f,
    low: vec2f,
    high: vec2f,
    // One over the image's size.
    texel: vec2f,
    // In world units.
    texel_width: f32,
}

struct FogBlock {
    color: vec3f,
    density: f32,
    squared_density: f32,
    start: f32,
    // How much linear fog hides for each unit past the start.
    per_unit: f32,
    height: f32,
    height_density: f32,
    along_axis: u32,
}

struct LightBlock {
    // From view space to the world. It may mirror.
    to_world: mat3x3f,
    direction: vec3f,
    color: vec3f,
    ambient: array<vec3f, 9>,
    up: vec3f,
    zenith: vec3f,
    horizon: vec3f,
    ground: vec3f,
    environment_intensity: f32,
    pre_exposure: f32,
    lamp_count: u32,
    cascade_count: u32,
    shadow_strength: f32,
    // 1 if depth grows away from the light, and else -1.
    shadow_sign: f32,
    fog: FogBlock,
    cascades: array<CascadeBlock, 4>,
    lamps: array<LampBlock, 16>,
}

@group(0) @binding(12) var<uniform> light: LightBlock;

// A point of view space in the world, less the camera's origin.
fn to_world(point: vec3f) -> vec3f {
    return job.eye.xyz + light.to_world * point;
}

fn ambient_light(n: vec3f) -> vec3f {
    return harmonics(light.ambient, n);
}

fn direct_light(n: vec3f) -> vec3f {
    return lambert(light.direction, light.color, n);
}

// Roughness widens the horizon.
fn plain_sky(direction: vec3f, roughness: f32) -> vec3f {
    let height = dot(direction, light.up);
    let haze = 1.0 - saturate(height);
    let sky = mix(light.zenith, light.horizon, haze * haze * haze);
    let blur = 0.04 + roughness * roughness;
    return mix(light.ground, sky, smoothstep(-blur, blur, height + 0.04));
}
