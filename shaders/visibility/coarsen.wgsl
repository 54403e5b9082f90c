// Builds the level of the occlusion pyramid that the argument names from the one below it.

import package::common::grid::{cell_index, grid_at, in_grid, nearest_cell};
import package::common::job::argument;

@group(0) @binding(11) var<storage, read_write> occlusion: array<vec2u>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let grid = grid_at(argument);
    let below = grid_at(argument - 1u);
    let cell = vec2i(id.xy);
    if in_grid(grid, cell) {
        let left = 2 * cell;
        let right = left + vec2i(1, 0);
        let top = min(occlusion[cell_index(below, left)], occlusion[nearest_cell(below, right)]);
        let bottom = min(occlusion[nearest_cell(below, left + vec2i(0, 1))], occlusion[nearest_cell(below, left + 1)]);
        occlusion[cell_index(grid, cell)] = min(top, bottom);
    }
}
