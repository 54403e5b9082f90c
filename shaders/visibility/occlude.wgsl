// Builds the finest level of the occlusion pyramid from the seeds' keys and the scene's depth, and notes
// the scene's least z in each cell.

import package::common::grid::{BASE_LEVEL, cell_index, grid_at, in_grid};
import package::common::job::{INFINITY, in_bounds, job, pixel_index, q_to_z};
import package::common::keys::{RADIUS_CODES, depth_key};
import package::common::occlusion::CLOSED;
import package::common::scene::{DOWNSAMPLED, farthest_scene_z, scene_quad};
import package::common::tiles::tile_index;

@group(0) @binding(11) var<storage, read_write> occlusion: array<vec2u>;
@group(0) @binding(16) var<storage> keys: array<u32>;
@group(0) @binding(18) var<storage> touched: array<u32>;
@group(0) @binding(17) var<storage, read_write> scene_nearest: array<f32>;

const WIDTH: i32 = 1i << BASE_LEVEL;

// The scene's least and greatest z in a cell.
fn scene_range(corner: vec2i) -> vec2f {
    if !DOWNSAMPLED && all(corner + WIDTH <= job.size) {
        let a = scene_quad(corner);
        let b = scene_quad(corner + vec2i(2, 0));
        let c = scene_quad(corner + vec2i(0, 2));
        let d = scene_quad(corner + 2);
        let low = min(min(a, b), min(c, d));
        let high = max(max(a, b), max(c, d));
        let least = min(min(low.x, low.y), min(low.z, low.w));
        return vec2f(q_to_z(least), q_to_z(max(max(high.x, high.y), max(high.z, high.w))));
    }
    var range = vec2f(INFINITY, 0.0);
    for (var i = 0; i < WIDTH * WIDTH; i++) {
        let z = farthest_scene_z(min(corner + vec2i(i & (WIDTH - 1), i >> BASE_LEVEL), job.size - 1));
        range = vec2f(min(range.x, z), max(range.y, z));
    }
    return range;
}

fn farthest_in_row(corner: vec2i, row: i32) -> u32 {
    let first = pixel_index(vec2i(0, min(corner.y + row, job.size.y - 1)));
    let at = first + vec4u(min(corner.x + vec4i(0, 1, 2, 3), vec4i(job.size.x - 1)));
    return min(min(keys[at.x], keys[at.y]), min(keys[at.z], keys[at.w]));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let grid = grid_at(BASE_LEVEL);
    let cell = vec2i(id.xy);
    if !in_grid(grid, cell) {
        return;
    }
    let corner = cell * WIDTH;
    var farthest = CLOSED;
    if in_bounds(cell, WIDTH) {
        let range = scene_range(corner);
        let scene = range.y;
        scene_nearest[cell_index(grid, cell)] = range.x;
        farthest = vec2u(depth_key(scene + job.scene_margin) & ~RADIUS_CODES, depth_key(scene));
        if touched[tile_index(corner)] != 0u {
            let top = min(farthest_in_row(corner, 0), farthest_in_row(corner, 1));
            farthest.x = max(farthest.x, min(top, min(farthest_in_row(corner, 2), farthest_in_row(corner, 3))));
        }
    }
    occlusion[cell_index(grid, cell)] = farthest;
}
