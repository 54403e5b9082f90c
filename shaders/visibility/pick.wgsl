// Queues each cell's seed, unless it was only glimpsed through a gap between nearer ones.

import package::common::ellipsoid::{footprint_of, is_empty};
import package::common::grid::{cell_index, locate};
import package::common::job::{GROUP_SIZE, group_index, job};
import package::common::keys::depth_key;
import package::common::particles::{actor_of, load_particle};
import package::common::queue::enqueue;
import package::common::seeds::seed_depth;

@group(0) @binding(17) var<storage, read_write> seeds: array<array<u32, 2>>;

// In drawn radii.
const GAP_DEPTH: f32 = 1.0;

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let place = locate(group_index(group, groups) * GROUP_SIZE + thread, job.finest_level);
    let cell = cell_index(place.grid, place.cell);
    if !place.inside || seeds[cell][1] == 0u {
        return;
    }
    let index = seeds[cell][1] - 1u;
    let particle = load_particle(actor_of(index), index);
    let footprint = footprint_of(particle);
    let row = u32(place.grid.pitch);
    let across = min(seeds[cell - 1u][0], seeds[cell + 1u][0]);
    let down = min(seeds[cell - row][0], seeds[cell + row][0]);
    let in_gap = max(across, down) > depth_key(max(seed_depth(particle) - GAP_DEPTH * particle.drawn_radius, 0.0));
    if in_gap || is_empty(footprint) {
        seeds[cell][1] = 0u;
    } else {
        enqueue(index, footprint);
    }
}
