// Sums specks of foam. A diffuse particle is one speck. A particle of the fluid carries a few with it, as many as it
// traps air: by moving against the flow around it, or by flying with little around it. After Ihmsen, Akinci, Akinci
// and Teschner, "Unified Spray, Foam and Bubbles for Particle-Based Fluids", 2012.

import package::common::container::held;
import package::common::convert::unpack_signed_fractions;
import package::common::fog::{fog_clearness, fogged};
import package::common::job::{GROUP_SIZE, group_index, job, pixels_per_unit, project};
import package::common::lamps::{lamp_beam, lamp_count};
import package::common::lighting::{light, to_world};
import package::common::particles::{IS_DIFFUSE, Particle, actor_of, actors, centres, listed_particle, load_particle};
import package::common::particles::{pack_color, particle_color, unpack_color, velocity_of, view_velocity};
import package::common::queue::{BLOCK_BITS, Counts, counters};
import package::common::shadows::sunlit;
import package::common::tiles::batch;
import package::fluid::look::fluids;
import package::foam::common::{FLOW_CELL, FLOW_STEPS, flow_cell, flow_position, foam};
import package::foam::speck::{LARGEST_SPECK, SMALLEST_SPECK, Speck, depth_under, draw_speck, streak_of};

// In particle radii: how far specks lie from their particle's centre, and how deep under the surface they show.
const SPECK_SPREAD: f32 = 2.2;
const FOAM_DEPTH: f32 = 7.0;
const SPECKS: u32 = 14u;
// A particle whose specks cover more pixels than this is listed, and a team of threads draws it.
const SOLO_PIXELS: f32 = 48.0;
const FOAM_TEAM: u32 = 8u;

// A particle with specks.
struct Foaming {
    index: u32,
    count: f32,
    // Its light, and the optical depth of its first speck, as halves.
    color: vec2u,
}

@group(0) @binding(19) var<storage> flow: array<vec4i>;
@group(0) @binding(21) var<storage, read_write> counts: Counts;
@group(0) @binding(22) var<storage, read_write> foaming: array<Foaming>;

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

// About how many pixels a particle's specks cover, or 0 if they are out of view.
fn area_of(particle: Particle, velocity: vec3f, diffuse: bool, count: f32) -> f32 {
    let pixel = project(particle.centre);
    let size = particle.radius * pixels_per_unit(particle.centre.z);
    let margin = 2.0 * (LARGEST_SPECK + SPECK_SPREAD * size);
    if !(all(pixel > vec2f(-margin)) && all(pixel < vec2f(job.size) + margin)) {
        return 0.0;
    }
    let streak = abs(streak_of(particle.centre, pixel, velocity));
    // The first speck, and a typical one of the rest.
    let sizes = size * vec2f(select(SPECK_SPREAD * 1.4, 1.0, diffuse), 0.3);
    let drawn = clamp(sizes, vec2f(SMALLEST_SPECK), vec2f(LARGEST_SPECK));
    return dot(4.0 * (drawn + streak.x) * (drawn + streak.y), vec2f(1.0, max(count - 1.0, 0.0)));
}

// Whether so many pixels are within the budget of overlap. A block or less always is.
fn is_afforded(area: f32) -> bool {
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

// The team's members take turns at the rows of the first speck, which is the largest, and then at the other specks.
fn draw_specks(entry: Foaming, member: u32, team: u32) {
    let actor = actor_of(entry.index);
    let particle = load_particle(actor, entry.index);
    let look = fluids[actors[actor].look];
    let color = unpack_color(entry.color);
    var speck = Speck(particle.centre, particle.radius, view_velocity(actor, entry.index), color, 1e30);
    if (actors[actor].flags & IS_DIFFUSE) == 0u {
        // A wide, faint veil of bubbles that are too small to see.
        speck.radius *= SPECK_SPREAD * 1.4;
        speck.deepest = FOAM_DEPTH * particle.radius;
    }
    draw_speck(speck, look, vec2i(vec2u(member, team)));

    let rows = actors[actor].to_view;
    let turn = mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz) * (1.0 / actors[actor].scale);
    // Specks keep their places on a particle for as long as it keeps its own in the push.
    let seed = (actors[actor].end - entry.index) << 6u;
    for (var n = 1u + member; f32(n) < entry.count; n += team) {
        let random = scatter(seed + n);
        let offset = random.xyz * (SPECK_SPREAD * inverseSqrt(max(dot(random.xyz, random.xyz), 1.0)));
        speck.centre = particle.centre + offset * turn * particle.radius;
        speck.radius = particle.radius * (0.18 + 0.25 * random.w * random.w);
        speck.color.a = 0.8 * min(entry.count - f32(n), 1.0);
        draw_speck(speck, look, vec2i(0, 1));
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn find(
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
    if diffuse {
        color *= particle_color(actor, listed.index);
        color.a = 2.5 * saturate(color.a);
    } else {
        let under = depth_under(project(particle.centre), particle.centre.z);
        let hidden = under > (FOAM_DEPTH + SPECK_SPREAD) * particle.radius;
        let velocity = velocity_of(listed.index) * (actors[actor].scale / look.foam_speed);
        if hidden || dot(velocity, velocity) < 0.16 {
            return;
        }
        let air = trapped_air(actor, listed.index, velocity);
        count = look.foam * f32(SPECKS) * air.x;
        color.a = 0.3 * look.foam * air.x * smoothstep(0.05, 0.35, air.y);
    }

    let area = area_of(particle, view_velocity(actor, listed.index), diffuse, count);
    if !(count > 0.0 && area > 0.0) || !is_afforded(area) {
        return;
    }
    let entry = Foaming(listed.index, count, pack_color(vec4f(light_on(particle, color.rgb) / foam.brightest, color.a)));
    if area > SOLO_PIXELS {
        foaming[atomicAdd(&counters.tasks, FOAM_TEAM) / FOAM_TEAM] = entry;
    } else {
        draw_specks(entry, 0u, 1u);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn draw_listed(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let n = group_index(group, groups) * GROUP_SIZE + thread;
    if n < batch.task_count {
        draw_specks(foaming[n / FOAM_TEAM], n % FOAM_TEAM, FOAM_TEAM);
    }
}
