// The host's light, in the world and with the pre-exposure applied.

import package::common::diffuse::{harmonics, lambert};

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
}

@group(0) @binding(12) var<uniform> light: LightBlock;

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
