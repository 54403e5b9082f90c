// Queues the particles that the seeds and the scene do not hide. A fluid's particles also leave their volume here, so
// that each is read only once more.

import package::fluid::volume::deposit;
import package::common::container::held;
import package::common::ellipsoid::{footprint_of, is_empty};
import package::common::grid::{cell_index, grid_at, job_level, level_within};
import package::common::job::{GROUP_SIZE, argument, group_index};
import package::common::keys::key_bound;
import package::common::occlusion::{dilated, may_show};
import package::common::particles::{FLUID, listed_particle, load_particle};
import package::common::queue::enqueue;
import package::common::seeds::seed_cell;

@group(0) @binding(17) var<storage> seeds: array<array<u32, 2>>;

// The argument is one of these: to queue every particle in the view, to cull all, or to cull in two rounds.
const KEEP_ALL: u32 = 0u;
const CULL_ALL: u32 = 1u;
const CULL_SAMPLE: u32 = 2u;
const CULL_OTHERS: u32 = 3u;
// The sample is one chunk in this many.
const SAMPLE_STRIDE: u32 = 8u;

fn nth_chunk(n: u32) -> u32 {
    switch argument {
        case CULL_SAMPLE: { return n * SAMPLE_STRIDE; }
        case CULL_OTHERS: { return n + n / (SAMPLE_STRIDE - 1u) + 1u; }
        case KEEP_ALL, CULL_ALL, default: { return n; }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let listed = listed_particle(nth_chunk(group_index(group, groups)), thread);
    if !listed.found {
        return;
    }
    let index = listed.index;
    let particle = load_particle(listed.actor, index);
    let walls = held(listed.actor, particle);
    if walls.gone {
        return;
    }
    if FLUID && !walls.leaked {
        deposit(particle, listed.actor, index);
    }
    let footprint = footprint_of(particle);
    if is_empty(footprint) {
        return;
    }
    if argument != KEEP_ALL {
        let key = key_bound(footprint.nearest);
        let middle = (footprint.low + footprint.high) >> vec2u(1u);
        let reach = max(middle.x - footprint.low.x, middle.y - footprint.low.y);
        let level = job_level(level_within(f32(reach) - 0.5) + 1u);
        let hidden = key < dilated[cell_index(grid_at(level), middle >> vec2u(level))].x && reach <= (1i << level);
        if hidden || seeds[seed_cell(particle)][1] == index + 1u || !may_show(footprint.low, footprint.high, key, 6.0) {
            return;
        }
    }
    enqueue(index, footprint);
}
