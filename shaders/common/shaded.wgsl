// What shading leaves for present.wgsl, for each pixel of the listed tiles.

import package::common::job::{argument, job};
import package::common::particles::{actor_of, actors};

// Whether `shaded` is the host's own target, so that nothing is left to present.
override DIRECT: bool;
// Whether the tiles are shaded more than once, each time for some of the actors.
override MANY_SHADINGS: bool;
// Whether present.wgsl needs the depth: to test it, write it or hand it to the host.
override KEEP_DEPTH: bool;
// Whether the host takes the normal or the thickness.
override KEEP_SURFACE: bool;
// Whether the host takes the particles' colour.
override KEEP_TINT: bool;

@group(0) @binding(13) var shaded: texture_storage_2d<rgba16float, write>;
@group(0) @binding(14) var shaded_depth: texture_storage_2d<r32float, write>;
@group(0) @binding(15) var shaded_surface: texture_storage_2d<rgba32float, write>;
@group(0) @binding(38) var shaded_tint: texture_storage_2d<rgba16float, write>;

struct Shaded {
    // A negative alpha means no surface.
    color: vec4f,
    z: f32,
    normal: vec3f,
    thickness: f32,
    tint: vec4f,
}

const NO_SURFACE: Shaded = Shaded(vec4f(0.0, 0.0, 0.0, -1.0), 0.0, vec3f(0.0), 0.0, vec4f(0.0));

// Whether this dispatch shades a particle. The first also stores the pixels that have none.
fn is_my_turn(has_particle: bool, particle: u32) -> bool {
    if MANY_SHADINGS && has_particle {
        return actors[actor_of(particle)].shading == argument;
    }
    return !MANY_SHADINGS || argument == 0u;
}

fn store_shaded(pixel: vec2i, result: Shaded) {
    if !DIRECT || result.color.a >= 0.0 {
        textureStore(shaded, select(vec2i(0), job.area_origin, DIRECT) + pixel, min(result.color, vec4f(65000.0)));
    }
    if KEEP_TINT {
        textureStore(shaded_tint, pixel, min(result.tint, vec4f(65000.0)));
    }
    if KEEP_DEPTH {
        textureStore(shaded_depth, pixel, vec4f(result.z));
    }
    if KEEP_SURFACE {
        textureStore(shaded_surface, pixel, vec4f(result.normal, result.thickness));
    }
}
