// Spreads each cell of the occlusion pyramid over its eight neighbours, so that one read tests a whole particle.

import package::common::grid::{cell_index, job_level, locate, nearest_cell};
import package::common::job::{GROUP_SIZE, group_index};
import package::common::occlusion::{CLOSED, occlusion};

@group(0) @binding(16) var<storage, read_write> dilated: array<vec2u>;

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let place = locate(group_index(group, groups) * GROUP_SIZE + thread, job_level(0u));
    if !place.inside {
        return;
    }
    var farthest = CLOSED;
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            farthest = min(farthest, occlusion[nearest_cell(place.grid, place.cell + vec2i(x, y))]);
        }
    }
    dilated[cell_index(place.grid, place.cell)] = farthest;
}
