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

struct Row {
    count: f32,
    key: u32,
    color: vec4f,
}

fn blur_row(middle: u32, column: i32, last_column: i32, limit: f32) -> Row {
    let at = vec3u(middle - u32(column > -i32(BORDER)), middle, middle + u32(column < last_column));
    let counts = vec3f(vec3i(vec3u(discs[at.x].x, discs[at.y].x, discs[at.z].x)));
    var row = Row(dot(min(counts, vec3f(limit)), vec3f(0.25, 0.5, 0.25)), 0u, vec4f(0.0));
    if row.count > 0.0 {
        row.key = max(discs[at.y].y, max(discs[at.x].y, discs[at.z].y));
        if COLORED {
            row.color = 0.25 * (vec4f(disc_colors[at.x]) + vec4f(disc_colors[at.z])) + 0.5 * vec4f(disc_colors[at.y]);
        }
    }
    return row;
}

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
    let own = cell_index(place.grid, place.cell);
    // Which writes a deep cell took depends on their order; that it is deep does not.
    let limit = select(3e38, 2.0 * DEEP * COUNTS_PER_DISC * simple.threshold, SATURATES);
    let pitch = u32(place.grid.pitch);
    let middle = blur_row(own, place.cell.x, last.x, limit);
    let above = blur_row(own - select(0u, pitch, place.cell.y > -i32(BORDER)), place.cell.x, last.x, limit);
    let below = blur_row(own + select(0u, pitch, place.cell.y < last.y), place.cell.x, last.x, limit);
    let sum = 0.25 * (above.count + below.count) + 0.5 * middle.count;
    density[own] = vec2u(bitcast<u32>(sum / COUNTS_PER_DISC), max(middle.key, max(above.key, below.key)));
    if COLORED {
        let color = 0.25 * (above.color + below.color) + 0.5 * middle.color;
        density_colors[own] = pack_color(color / (16.0 * max(sum, 1e-6)));
    }
}
