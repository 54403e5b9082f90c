// The pyramid that hidden particles are tested against. Each cell holds two keys: x for the farthest point that still
// shows in it, and y for the scene's farthest point.

import package::common::grid::{BASE_LEVEL, cell_index, grid_at, level_within};
import package::common::job::job;

// The keys of a cell in which nothing can show.
const CLOSED: vec2u = vec2u(0xffffffffu);

@group(0) @binding(11) var<storage> occlusion: array<vec2u>;
// The same, with each cell also standing for its eight neighbours.
@group(0) @binding(19) var<storage> dilated: array<vec2u>;

// Whether something that begins at `key` may show in the pixels from `low` up to `high`. It reads about `cells` cells
// along each side.
fn may_show(low: vec2i, high: vec2i, key: u32, cells: f32) -> bool {
    let size = high - low;
    let level = clamp(level_within(f32(max(size.x, size.y)) / cells) + 1u, BASE_LEVEL, job.coarsest_level);
    let grid = grid_at(level);
    let first = low >> vec2u(level);
    let last = (high - 1) >> vec2u(level);
    var cell = first;
    var shows = false;
    while !shows && cell.y <= last.y {
        shows = key >= occlusion[cell_index(grid, cell)].x;
        cell = select(vec2i(cell.x + 1, cell.y), vec2i(first.x, cell.y + 1), cell.x == last.x);
    }
    return shows;
}
