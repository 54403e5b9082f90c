// Sums specks of foam. A diffuse particle is one speck. A particle of the fluid carries a few with it, as many as it
// traps air: by moving against the flow around it, or by flying with little around it. After Ihmsen, Akinci, Akinci
// and Teschner, "Unified Spray, Foam and Bubbles for Particle-Based Fluids", 2012.

import package::common::container::held;
import package::common::convert::{floor_int, unpack_signed_fractions};
import package::common::fog::{fog_clearness, fogged};
import package::common::job::{GROUP_SIZE, flip_depth, group_index, job, pixel_index, pixels_per_unit, project};
import package::common::keys::key_depth;
import package::common::lamps::{lamp_beam, lamp_count};
import package::common::lighting::{light, to_world};
import package::common::particles::{IS_DIFFUSE, Particle, actors, centres, listed_particle, load_particle};
import package::common::particles::{particle_color, velocity_of, view_velocity};
import package::common::queue::{BLOCK_BITS, Counts, counters};
import package::common::scene::scene_q;
import package::common::shadows::sunlit;
import package::common::tiles::TILE_LEVEL;
import package::fluid::look::{FluidBlock, fluids};
import package::foam::common::{FLOW_CELL, FLOW_STEPS, SPECK_STEPS, flow_cell, flow_position, foam};

// In particle radii: how far specks lie from their particle's centre, and how deep under the surface they show.
const SPECK_SPREAD: f32 = 2.2;
const FOAM_DEPTH: f32 = 7.0;
const SPECKS: u32 = 14u;
// In pixels.
const SMALLEST_SPECK: f32 = 0.9;
const LARGEST_SPECK: f32 = 16.0;
// Spray is drawn along the way that it flies in this many seconds, each way.
const EXPOSURE: f32 = 0.003;
// A pixel of this optical depth takes no more.
const WHITE_OUT: u32 = 6144u;

@group(0) @binding(16) var<storage> keys: array<u32>;
@group(0) @binding(17) var<storage, read_write> touched: array<u32>;
@group(0) @binding(19) var<storage> flow: array<vec4i>;
@group(0) @binding(20) var<storage, read_write> specks: array<array<atomic<u32>, 2>>;
@group(0) @binding(21) var<storage, read_write> counts: Counts;

// How far under the fluid's surface a point is, along z.
fn depth_under(pixel: vec2f, z: f32) -> f32 {
    let cell = floor_int(clamp(pixel / f32(foam.fluid_downsample), vec2f(0.0), vec2f(foam.fluid_size - 1)));
    if foam.fluid_size.x == 0 || keys[cell.y * foam.fluid_size.x + cell.x] == 0u {
        return 0.0;
    }
    return max(z - key_depth(keys[cell.y * foam.fluid_size.x + cell.x]) - foam.fluid_shift, 0.0);
}

fn add_to_pixel(pixel: u32, amounts: vec4f) {
    let steps = vec4u(vec4i(floor_int(amounts.xy + 0.5), floor_int(amounts.zw + 0.5)));
    if steps.a != 0u && atomicLoad(&specks[pixel][1]) >> 16u < WHITE_OUT {
        // Threads that passed the test together must not overflow the sums.
        if atomicAdd(&specks[pixel][1], steps.b | (steps.a << 16u)) >> 16u < WHITE_OUT {
            atomicAdd(&specks[pixel][0], steps.r | (steps.g << 16u));
        } else {
            atomicSub(&specks[pixel][1], steps.b | (steps.a << 16u));
        }
    }
}

fn streak_of(centre: vec3f, pixel: vec2f, velocity: vec3f) -> vec2f {
    let ahead = centre + velocity * EXPOSURE;
    let streak = project(vec3f(ahead.xy, max(ahead.z, job.near.y))) - pixel;
    return streak * min(LARGEST_SPECK / max(length(streak), 1e-6), 1.0);
}

// `color` has the optical depth at the speck's centre in its alpha. It has faded to nothing `deepest` under water.
fn draw_speck(centre: vec3f, radius: f32, velocity: vec3f, color: vec4f, look: FluidBlock, deepest: f32) {
    let pixel = project(centre);
    let margin = 2.0 * LARGEST_SPECK;
    if !(centre.z > job.near.y && all(pixel > vec2f(-margin)) && all(pixel < vec2f(job.size) + margin)) {
        return;
    }
    let depth = depth_under(pixel, centre.z);
    let clear = exp(-look.absorption * depth);
    let brightest = max(max(clear.r, clear.g), max(clear.b, 1e-9));
    let afloat = saturate(2.0 - depth / (2.0 * foam.fluid_radius));
    let shown = brightest * exp(-look.scattering * depth) * max(look.transparency, afloat)
        * saturate(1.0 - depth / deepest);

    let size = radius * pixels_per_unit(centre.z);
    let drawn = clamp(size, SMALLEST_SPECK, LARGEST_SPECK);
    let streak = select(vec2f(0.0), streak_of(centre, pixel, velocity), depth == 0.0);
    let spread = min(size * size / (drawn * (drawn + length(streak))), 1.0);
    let tint = min(color.rgb * clear / (brightest * foam.brightest), vec3f(2.0));
    let amounts = vec4f(tint, 1.0) * (color.a * shown * spread * SPECK_STEPS);
    let low = max(floor_int(pixel - abs(streak) - drawn + 0.5), vec2i(0));
    let high = min(floor_int(pixel + abs(streak) + drawn + 0.5), job.size);
    if !(amounts.a >= 4.0) || any(low >= high) {
        return;
    }
    for (var y = low.y >> TILE_LEVEL; y <= (high.y - 1) >> TILE_LEVEL; y++) {
        for (var x = low.x >> TILE_LEVEL; x <= (high.x - 1) >> TILE_LEVEL; x++) {
            touched[u32(y) * job.tiles.x + u32(x)] = 1u;
        }
    }
    let q = flip_depth(centre.z);
    let along = streak / max(dot(streak, streak), 1e-6);
    for (var y = low.y; y < high.y; y++) {
        for (var x = low.x; x < high.x; x++) {
            var offset = vec2f(vec2i(x, y)) + 0.5 - pixel;
            offset -= streak * clamp(dot(offset, along), -1.0, 1.0);
            let inside = 1.0 - dot(offset, offset) / (drawn * drawn);
            if inside > 0.0 && q <= scene_q(vec2i(x, y)) {
                add_to_pixel(pixel_index(vec2i(x, y)), amounts * (inside * inside));
            }
        }
    }
}

// From 0 to 1, and how much of the space around is fluid.
fn trapped_air(actor: u32, index: u32, velocity: vec3f) -> vec2f {
    let position = flow_position(actor, centres[index].xyz) - 0.5;
    let within = fract(position);
    var sum = vec4f(0.0);
    for (var i = 0u; i < 8u; i++) {
        let corner = (vec3u(i) >> vec3u(0u, 1u, 2u)) & vec3u(1u);
        let weights = select(1.0 - within, within, corner == vec3u(1u));
        let cell = flow_cell(actor, vec3i(floor(position)) + vec3i(corner));
        sum += weights.x * weights.y * weights.z * vec4f(flow[cell]);
    }
    let against = distance(velocity, sum.xyz / (FLOW_STEPS * max(sum.w, 1e-3)));
    let filled = sum.w * (8.0 / (FLOW_CELL * FLOW_CELL * FLOW_CELL));
    let churn = smoothstep(0.25, 0.9, against) + 0.5 * (1.0 - smoothstep(0.15, 0.5, filled));
    return vec2f(smoothstep(0.4, 1.2, length(velocity)) * min(churn, 1.0), filled);
}

// Whether a particle's specks are in view and within the budget of overlap. Those of a block or less always are.
fn is_afforded(particle: Particle, velocity: vec3f, diffuse: bool, count: f32) -> bool {
    let pixel = project(particle.centre);
    let size = particle.radius * pixels_per_unit(particle.centre.z);
    let margin = 2.0 * (LARGEST_SPECK + SPECK_SPREAD * size);
    if !(all(pixel > vec2f(-margin)) && all(pixel < vec2f(job.size) + margin)) {
        return false;
    }
    let streak = abs(streak_of(particle.centre, pixel, velocity));
    // The first speck, and a typical one of the rest.
    let sizes = size * vec2f(select(SPECK_SPREAD * 1.4, 1.0, diffuse), 0.3);
    let drawn = clamp(sizes, vec2f(SMALLEST_SPECK), vec2f(LARGEST_SPECK));
    let area = dot(4.0 * (drawn + streak.x) * (drawn + streak.y), vec2f(1.0, max(count - 1.0, 0.0)));
    let blocks = u32(area) >> BLOCK_BITS;
    if blocks == 0u
        || (atomicLoad(&counters.classes[0]) < job.block_budget
            && atomicAdd(&counters.classes[0], blocks) < job.block_budget) {
        return true;
    }
    atomicAdd(&counts.thinned, 1u);
    return false;
}

// Foam scatters light every way alike.
fn light_on(particle: Particle, color: vec3f) -> vec3f {
    let position = to_world(particle.centre);
    var beams = light.color * sunlit(position, light.direction, 3.0 * particle.drawn_radius);
    for (var index = 0u; index < lamp_count(); index++) {
        beams += lamp_beam(index, position).color;
    }
    let lit = color * (max(light.ambient[0], vec3f(0.0)) + 0.7 * beams);
    return fogged(lit, vec3f(1.0), fog_clearness(particle.centre));
}

// Four values from -1 to 1. The hash is Chris Wellons's lowbias32.
fn scatter(seed: u32) -> vec4f {
    var bits = (seed ^ (seed >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return unpack_signed_fractions(bits ^ (bits >> 16u));
}

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let listed = listed_particle(group_index(group, groups), thread);
    let actor = listed.actor;
    let particle = load_particle(actor, listed.index);
    if !listed.found || particle.centre.z <= job.near.x || held(actor, particle).leaked {
        return;
    }
    let look = fluids[actors[actor].look];
    let diffuse = (actors[actor].flags & IS_DIFFUSE) != 0u;
    var color = vec4f(look.foam_color, 1.0);
    var count = 1.0;
    var veil = 0.0;
    var deepest = 1e30;
    if diffuse {
        color *= particle_color(actor, listed.index);
    } else {
        deepest = FOAM_DEPTH * particle.radius;
        let under = depth_under(project(particle.centre), particle.centre.z);
        let hidden = under > deepest + SPECK_SPREAD * particle.radius;
        let velocity = velocity_of(listed.index) * (actors[actor].scale / look.foam_speed);
        if hidden || dot(velocity, velocity) < 0.16 {
            return;
        }
        let air = trapped_air(actor, listed.index, velocity);
        count = look.foam * f32(SPECKS) * air.x;
        veil = 0.3 * look.foam * air.x * smoothstep(0.05, 0.35, air.y);
    }

    let velocity = view_velocity(actor, listed.index);
    if !(count > 0.0) || !is_afforded(particle, velocity, diffuse, count) {
        return;
    }
    let lit = light_on(particle, color.rgb);
    let rows = actors[actor].to_view;
    let turn = mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz) * (1.0 / actors[actor].scale);
    // Specks keep their places on a particle for as long as it keeps its own in the push.
    let seed = (actors[actor].end - listed.index) << 6u;
    for (var n = 0u; f32(n) < count; n++) {
        // The first is a wide, faint veil of bubbles that are too small to see.
        let random = select(scatter(seed + n), vec4f(0.0), n == 0u);
        let offset = random.xyz * (SPECK_SPREAD * inverseSqrt(max(dot(random.xyz, random.xyz), 1.0)));
        var size = vec2f(0.18 + 0.25 * random.w * random.w, 0.8 * min(count - f32(n), 1.0));
        size = select(size, vec2f(SPECK_SPREAD * 1.4, veil), n == 0u);
        size = select(size, vec2f(1.0, 2.5 * saturate(color.a)), diffuse);
        let radius = particle.radius * size.x;
        let depth = size.y;
        let centre = particle.centre + offset * turn * particle.radius;
        draw_speck(centre, radius, velocity, vec4f(lit, depth), look, deepest);
    }
}
