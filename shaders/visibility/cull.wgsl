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

// The argument is 1 to cull and 0 to queue every particle in the view.
@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let listed = listed_particle(group_index(group, groups), thread);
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
    if argument != 0u {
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
