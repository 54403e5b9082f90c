// Finds the particles that lie behind other fluid: past a stretch of air, or under fluid of another kind.
//
// Each cell, a few particles wide, notes its nearest particle, and which of 32 slices behind that hold any. A particle
// is entered on three levels, so that it meets those that are nearer and so larger.

import package::common::grid::{bilinear, cell_under, grid_at, job_level, level_within};
import package::common::job::{GROUP_SIZE, group_index, job, pixels_per_unit, project};
import package::common::keys::{depth_key, key_depth};
import package::common::particles::{actors, centres, listed_particle, load_particle};

const PEEL_LEVELS: u32 = 3u;
// A key's lowest bits hold the particle's kind.
const KINDS: u32 = 63u;
// In particle radii.
const SLICE: f32 = 3.0;

@group(0) @binding(16) var<storage, read_write> fronts: array<array<atomic<u32>, 2>>;
// The centres again, with all others emptied.
@group(0) @binding(17) var<storage, read_write> peeled: array<vec4f>;
@group(0) @binding(18) var behind_light: texture_storage_2d<rgba16float, write>;

struct Entry {
    found: bool,
    index: u32,
    pixel: vec2f,
    z: f32,
    key: u32,
    level: u32,
    per_slice: f32,
}

fn entry_of(group: u32, thread: u32) -> Entry {
    let listed = listed_particle(group, thread);
    let particle = load_particle(listed.actor, listed.index);
    let z = max(particle.centre.z, job.near.x);
    let pixel = project(vec3f(particle.centre.xy, z));
    let width = 4.0 * particle.radius * pixels_per_unit(z);
    let seen = particle.centre.z >= job.near.x && all(pixel > vec2f(-width)) && all(pixel < vec2f(job.size) + width);
    let key = (depth_key(z) & ~KINDS) | (actors[listed.actor].kind & KINDS);
    let level = level_within(width) + 1u;
    return Entry(listed.found && seen, listed.index, pixel, z, key, level, 1.0 / (SLICE * particle.radius));
}

// The bit of the particle's slice behind a cell's nearest.
fn slice_bit(entry: Entry, front: u32) -> u32 {
    return 1u << u32(clamp((entry.z - key_depth(front | KINDS)) * entry.per_slice, 0.0, 31.0));
}

@compute @workgroup_size(GROUP_SIZE)
fn find_fronts(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let entry = entry_of(group_index(group, groups), thread);
    for (var step = 0u; entry.found && step < PEEL_LEVELS; step++) {
        let cell = cell_under(grid_at(job_level(entry.level + step)), entry.pixel);
        if entry.key > atomicLoad(&fronts[cell][0]) {
            atomicMax(&fronts[cell][0], entry.key);
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn fill_slices(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let entry = entry_of(group_index(group, groups), thread);
    for (var step = 0u; entry.found && step < PEEL_LEVELS; step++) {
        let cell = cell_under(grid_at(job_level(entry.level + step)), entry.pixel);
        let bit = slice_bit(entry, atomicLoad(&fronts[cell][0]));
        if (atomicLoad(&fronts[cell][1]) & bit) == 0u {
            atomicOr(&fronts[cell][1], bit);
        }
    }
}

fn lies_behind(entry: Entry, cell: u32) -> bool {
    let front = atomicLoad(&fronts[cell][0]);
    if front == 0u || ((front ^ entry.key) & KINDS) != 0u {
        return front != 0u && (key_depth(front | KINDS) - entry.z) * entry.per_slice < 1.0;
    }
    let slices = atomicLoad(&fronts[cell][1]);
    let own = slice_bit(entry, front);
    // A neighbouring cell counts only if the particle's own fluid reaches into it.
    return (slices & (own | (own << 1u) | (own >> 1u))) > (own >> 2u) && (~slices & ((own - 1u) >> 1u)) != 0u;
}

@compute @workgroup_size(GROUP_SIZE)
fn keep(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    if group_index(group, groups) >= job.chunk_count {
        return;
    }
    let entry = entry_of(group_index(group, groups), thread);
    var kept = false;
    for (var step = 0u; entry.found && !kept && step < PEEL_LEVELS; step++) {
        // The four nearest cells, so that the layer reaches past the outline of what is before it.
        let grid = grid_at(job_level(entry.level + step));
        let cells = bilinear(grid, clamp(entry.pixel, vec2f(0.0), vec2f(job.size))).cells;
        kept = lies_behind(entry, cells.x) || lies_behind(entry, cells.y) || lies_behind(entry, cells.z)
            || lies_behind(entry, cells.w);
    }
    peeled[entry.index] = select(vec4f(0.0), centres[entry.index], kept);
}

// Shading stores only the tiles that hold the layer.
@compute @workgroup_size(8, 8)
fn erase(@builtin(global_invocation_id) id: vec3u) {
    if all(vec2i(id.xy) < job.area_size) {
        textureStore(behind_light, id.xy, vec4f(-1.0));
    }
}
