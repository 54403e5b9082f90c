// The host's shadow maps of its directional light.

import package::common::lighting::light;
import package::common::samplers::nearest_sampler;

override SHADOWED: bool;

@group(0) @binding(100) var shadow_map_0: texture_2d<f32>;
@group(0) @binding(101) var shadow_map_1: texture_2d<f32>;
@group(0) @binding(102) var shadow_map_2: texture_2d<f32>;
@group(0) @binding(103) var shadow_map_3: texture_2d<f32>;

// Two rows of two texels.
fn shadow_depths(cascade: u32, place: vec2f) -> vec4f {
    switch cascade {
        case 0u: { return textureGather(0, shadow_map_0, nearest_sampler, place).wzxy; }
        case 1u: { return textureGather(0, shadow_map_1, nearest_sampler, place).wzxy; }
        case 2u: { return textureGather(0, shadow_map_2, nearest_sampler, place).wzxy; }
        default: { return textureGather(0, shadow_map_3, nearest_sampler, place).wzxy; }
    }
}

// The lit share of a square three texels wide.
fn lit_share(cascade: u32, place: vec3f) -> f32 {
    let texel = light.cascades[cascade].texel;
    let position = place.xy / texel - 0.5;
    let within = fract(position);
    var sum = 0.0;
    for (var i = 0u; i < 4u; i++) {
        let second = vec2u(i & 1u, i >> 1u) == vec2u(1u);
        let depths = shadow_depths(cascade, (floor(position) + select(vec2f(0.0), vec2f(2.0), second)) * texel);
        let before = select(1.0 - within, vec2f(1.0), second);
        let after = select(vec2f(1.0), within, second);
        let weights = vec4f(before.x, after.x, before.x, after.x) * vec4f(before.yy, after.yy);
        sum += dot(weights, step(vec4f(0.0), (depths - place.z) * light.shadow_sign));
    }
    return sum * (1.0 / 9.0);
}

// The share of the directional light that reaches a point. What casts its own shadow may stand `relief` above it.
fn sunlit(position: vec3f, normal: vec3f, relief: f32) -> f32 {
    if !SHADOWED {
        return 1.0;
    }
    var chosen = light.cascade_count;
    var found = vec3f(0.0);
    for (var index = 0u; index < chosen; index++) {
        let cascade = light.cascades[index];
        let lifted = position + normal * (2.0 * cascade.texel_width + relief) + light.direction * cascade.texel_width;
        let clip = cascade.matrix * vec4f(lifted, 1.0);
        let place = clip.xyz / clip.w;
        let margin = 2.0 * cascade.texel;
        if all(place >= vec3f(cascade.low + margin, 0.0)) && all(place <= vec3f(cascade.high - margin, 1.0)) {
            chosen = index;
            found = place;
        }
    }
    if chosen == light.cascade_count {
        return 1.0;
    }
    return mix(1.0, lit_share(chosen, found), light.shadow_strength);
}
