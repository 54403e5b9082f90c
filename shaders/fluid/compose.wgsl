// What a fluid writes for each way of blending with the target.

import package::common::backdrop::scene_color;
import package::common::fog::{fog_clearness, fogged};
import package::common::job::job;
import package::fluid::optics::Optics;

// The values of Blend in src/scene/look.rs.
const REFRACT: u32 = 0u;
const ADDITIVE: u32 = 2u;
const MULTIPLY: u32 = 3u;

// The fluid at a point of view space, seen through the host's fog.
fn in_fog(fluid: Optics, point: vec3f) -> Optics {
    let clearness = fog_clearness(point);
    let passed = select(fluid.passed, mix(vec3f(1.0), fluid.passed, clearness), job.blend == MULTIPLY);
    return Optics(fogged(fluid.added, (1.0 - fluid.passed) * f32(job.blend != ADDITIVE), clearness), passed);
}

// `behind` is the refracted scene, if the fluid refracts.
fn compose(fluid: Optics, behind: vec4f) -> vec4f {
    let opacity = 1.0 - dot(fluid.passed, vec3f(1.0 / 3.0));
    switch job.blend {
        case ADDITIVE: { return vec4f(fluid.added, 0.0); }
        case MULTIPLY: { return vec4f(fluid.passed, opacity); }
        default: { return vec4f(fluid.added + fluid.passed * behind.rgb, mix(saturate(behind.a), 1.0, opacity)); }
    }
}

// Mixes in the value that would leave the target as it is.
fn faded(pixel: vec2i, value: vec4f, alpha: f32) -> vec4f {
    if alpha >= 1.0 {
        return value;
    }
    var untouched = vec4f(vec3f(f32(job.blend == MULTIPLY)), 0.0);
    if job.blend == REFRACT {
        untouched = max(scene_color(pixel), vec4f(0.0));
    }
    return mix(untouched, value, alpha);
}
