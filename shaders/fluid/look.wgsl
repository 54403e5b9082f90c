// The looks of a job, and their blend where fluids mix.

import package::common::particles::{actor_of, actors, pack_color, particle_color, unpack_color};

// Whether the job's actors have more than one look.
override MANY_LOOKS: bool;

// FluidLook's settings, with absorption and scattering for one world unit.
struct FluidBlock {
    absorption: vec3f,
    scattering: f32,
    color: vec3f,
    radius_scale: f32,
    emission: vec3f,
    thickness_cutoff: f32,
    roughness: f32,
    metalness: f32,
    ambient: f32,
    reflection: f32,
    transparency: f32,
    refraction: f32,
    refractive_index: f32,
    foam: f32,
    foam_color: vec3f,
    foam_speed: f32,
}

@group(0) @binding(31) var<storage> fluids: array<FluidBlock>;

// A paint is what is smoothed along the surface. Its columns are the colour, and the shares of the first four looks.
struct PackedPaint {
    red_green: u32,
    blue_alpha: u32,
    shares: u32,
}

fn pack_paint(paint: mat2x4f) -> PackedPaint {
    let color = pack_color(paint[0]);
    return PackedPaint(color.x, color.y, select(0u, pack4x8unorm(paint[1]), MANY_LOOKS));
}

fn unpack_paint(packed: PackedPaint) -> mat2x4f {
    let shares = select(vec4f(0.0), unpack4x8unorm(packed.shares), MANY_LOOKS);
    return mat2x4f(unpack_color(vec2u(packed.red_green, packed.blue_alpha)), shares);
}

fn look_index(particle: u32) -> u32 {
    if MANY_LOOKS {
        return actors[actor_of(particle)].look;
    }
    return 0u;
}

fn particle_paint(index: u32) -> mat2x4f {
    return mat2x4f(particle_color(actor_of(index), index), vec4f(vec4u(look_index(index)) == vec4u(0u, 1u, 2u, 3u)));
}

fn mix_looks(a: FluidBlock, b: FluidBlock, t: f32) -> FluidBlock {
    var look = a;
    look.absorption = mix(a.absorption, b.absorption, t);
    look.scattering = mix(a.scattering, b.scattering, t);
    // A clear fluid's white must not bleach the opaque one that it mixes with.
    let body = vec2f(1.0 - t, t) * (1.05 - vec2f(a.transparency, b.transparency));
    look.color = mix(a.color, b.color, body.y / (body.x + body.y));
    look.emission = mix(a.emission, b.emission, t);
    look.roughness = mix(a.roughness, b.roughness, t);
    look.metalness = mix(a.metalness, b.metalness, t);
    look.ambient = mix(a.ambient, b.ambient, t);
    look.reflection = mix(a.reflection, b.reflection, t);
    look.transparency = mix(a.transparency, b.transparency, t);
    look.refraction = mix(a.refraction, b.refraction, t);
    look.refractive_index = mix(a.refractive_index, b.refractive_index, t);
    return look;
}

// What the shares leave goes to the pixel's own look.
fn blended_look(own: u32, shares: vec4f) -> FluidBlock {
    var look = fluids[own];
    if MANY_LOOKS {
        let others = select(shares, vec4f(0.0), vec4u(own) == vec4u(0u, 1u, 2u, 3u));
        var weight = max(1.0 - dot(others, vec4f(1.0)), 0.0);
        for (var index = 0u; index < 4u; index++) {
            if others[index] > 0.002 {
                weight += others[index];
                look = mix_looks(look, fluids[index], others[index] / weight);
            }
        }
    }
    return look;
}
