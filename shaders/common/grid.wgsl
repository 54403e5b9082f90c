// Pyramids over the raster. A cell of level n is 2^n pixels wide. All levels share one buffer, coarsest first, and
// each has a border of empty cells.

import package::common::convert::{floor_int, power_of_two};
import package::common::job::job;

const BORDER: u32 = 2u;
// Occlusion and volume have no finer level than this.
const BASE_LEVEL: u32 = 2u;

fn level_size(level: u32) -> vec2i {
    return ((job.size - 1) >> vec2u(level)) + 1;
}

fn level_start(level: u32) -> u32 {
    return job.level_starts[level >> 2u][level & 3u];
}

struct Grid {
    size: vec2i,
    pitch: i32,
    // The index of the cell (0, 0).
    origin: i32,
    // A cell's width in pixels.
    cell: f32,
    per_pixel: f32,
}

fn grid_at(level: u32) -> Grid {
    let size = level_size(level);
    let pitch = size.x + 2 * i32(BORDER);
    let origin = i32(level_start(level)) + (pitch + 1) * i32(BORDER);
    return Grid(size, pitch, origin, power_of_two(i32(level)), power_of_two(-i32(level)));
}

fn cell_index(grid: Grid, cell: vec2i) -> u32 {
    return u32(grid.origin + cell.y * grid.pitch + cell.x);
}

fn in_grid(grid: Grid, cell: vec2i) -> bool {
    return all(vec2u(cell) < vec2u(grid.size));
}

fn nearest_cell(grid: Grid, cell: vec2i) -> u32 {
    return cell_index(grid, clamp(cell, vec2i(0), grid.size - 1));
}

fn cell_under(grid: Grid, pixel: vec2f) -> u32 {
    return nearest_cell(grid, floor_int(clamp(pixel * grid.per_pixel, vec2f(0.0), vec2f(grid.size))));
}

struct Place {
    grid: Grid,
    cell: vec2i,
    inside: bool,
}

// The n-th cell, counted from the job's coarsest level down to `finest`.
fn locate(n: u32, finest: u32) -> Place {
    let index = level_start(job.coarsest_level) + n;
    var level = finest;
    while level < job.coarsest_level && index < level_start(level) {
        level++;
    }
    let grid = grid_at(level);
    let offset = index - level_start(level);
    // A float holds the row to within one.
    let row = floor_int(vec2f(f32(offset) / f32(grid.pitch))).x;
    let column = i32(offset) - row * grid.pitch;
    let carry = i32(column >= grid.pitch) - i32(column < 0);
    let cell = vec2i(column - carry * grid.pitch, row + carry) - i32(BORDER);
    return Place(grid, cell, in_grid(grid, cell));
}

// The level whose cells are the widest that are no wider than `pixels`.
fn level_within(pixels: f32) -> u32 {
    return max(bitcast<u32>(pixels) >> 23u, 127u) - 127u;
}

// A level that the job has occlusion and volume for.
fn job_level(level: u32) -> u32 {
    return clamp(level, max(job.finest_level, BASE_LEVEL), job.coarsest_level);
}

// The bilinear weights of four corners in reading order, at a place from 0 to 1 between them.
fn tent_weights(within: vec2f) -> vec4f {
    let before = 1.0 - within;
    return vec4f(before.x * before.y, within.x * before.y, before.x * within.y, within.x * within.y);
}

// The four cells whose centres are around a point of the raster.
struct Bilinear {
    // Whether they are in the grid or its border.
    inside: bool,
    cells: vec4u,
    weights: vec4f,
}

fn bilinear(grid: Grid, pixel: vec2f) -> Bilinear {
    let position = pixel * grid.per_pixel - 0.5;
    let inside = all(position >= vec2f(-f32(BORDER))) && all(position < vec2f(grid.size) + f32(BORDER) - 1.0);
    let cells = cell_index(grid, floor_int(position)) + vec4u(0u, 1u, u32(grid.pitch), u32(grid.pitch) + 1u);
    return Bilinear(inside, cells, tent_weights(fract(position)));
}

// A cubic B-spline's weights for four cells, at a place from 0 to 1 between the middle two.
fn spline(t: f32) -> vec4f {
    let s = 1.0 - t;
    return vec4f(s * s * s, 4.0 + t * t * (3.0 * t - 6.0), 4.0 + s * s * (3.0 * s - 6.0), t * t * t) / 6.0;
}
