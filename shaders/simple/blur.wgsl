// Blurs each level over three cells, so that a particle's blob is round wherever it is in its cell.

import package::common::grid::{BORDER, cell_index, locate};
import package::common::job::{GROUP_SIZE, group_index, job};
import package::common::particles::pack_color;
import package::fluid::surface::COLORED;
import package::simple::look::{COUNTS_PER_DISC, DEEP, simple};

override SATURATES: bool;

@group(0) @binding(16) var<storage> discs: array<vec2u>;
@group(0) @binding(17) var<storage> disc_colors: array<vec4u>;
// For each cell, a float and the nearest key around it.
@group(0) @binding(18) var<storage, read_write> density: array<vec2u>;
@group(0) @binding(19) var<storage, read_write> density_colors: array<vec2u>;

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let place = locate(group_index(group, groups) * GROUP_SIZE + thread, job.finest_level);
    let last = place.grid.size + i32(BORDER) - 1;
    if place.cell.y > last.y {
        return;
    }
    // Which writes a deep cell took depends on their order; that it is deep does not.
    let limit = select(3e38, 2.0 * DEEP * COUNTS_PER_DISC * simple.threshold, SATURATES);
    var sum = 0.0;
    var key = 0u;
    var color = vec4f(0.0);
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let cell = cell_index(place.grid, clamp(place.cell + vec2i(x, y), vec2i(-i32(BORDER)), last));
            let weight = f32((2 - abs(x)) * (2 - abs(y))) / 16.0;
            sum += weight * min(f32(i32(discs[cell].x)), limit);
            key = max(key, discs[cell].y);
            if COLORED {
                color += weight * vec4f(disc_colors[cell]);
            }
        }
    }
    let cell = cell_index(place.grid, place.cell);
    density[cell] = vec2u(bitcast<u32>(sum / COUNTS_PER_DISC), key);
    if COLORED {
        density_colors[cell] = pack_color(color / (16.0 * max(sum, 1e-6)));
    }
}
