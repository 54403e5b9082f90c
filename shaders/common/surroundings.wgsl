// What a surface reflects: the host's cube map, or the plain sky.

import package::common::lighting::{light, plain_sky};
import package::common::samplers::linear_sampler;

override CUBE_MAP: bool;

@group(0) @binding(32) var environment: texture_cube<f32>;

fn surroundings(direction: vec3f, roughness: f32) -> vec3f {
    if CUBE_MAP {
        let mip = roughness * f32(textureNumLevels(environment) - 1u);
        return textureSampleLevel(environment, linear_sampler, direction, mip).rgb * light.environment_intensity;
    }
    return plain_sky(direction, roughness) * light.environment_intensity;
}
