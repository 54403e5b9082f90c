// Builds the finest level of the occlusion pyramid from the seeds' keys and the scene's depth.

import package::common::grid::{BASE_LEVEL, cell_index, grid_at, in_grid};
import package::common::job::{job, pixel_index};
import package::common::keys::{RADIUS_CODES, depth_key};
import package::common::occlusion::CLOSED;
import package::common::scene::farthest_scene_z;
import package::common::tiles::tile_index;

@group(0) @binding(11) var<storage, read_write> occlusion: array<vec2u>;
@group(0) @binding(16) var<storage> keys: array<u32>;
@group(0) @binding(18) var<storage> touched: array<u32>;

const WIDTH: i32 = 1i << BASE_LEVEL;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let grid = grid_at(BASE_LEVEL);
    let cell = vec2i(id.xy);
    if !in_grid(grid, cell) {
        return;
    }
    let corner = cell * WIDTH;
    var farthest = CLOSED;
    if all(corner + WIDTH > job.bounds_low) && all(corner < job.bounds_high) {
        let has_keys = touched[tile_index(corner)] != 0u;
        for (var y = 0; y < WIDTH; y++) {
            for (var x = 0; x < WIDTH; x++) {
                let pixel = min(corner + vec2i(x, y), job.size - 1);
                let scene = farthest_scene_z(pixel);
                var key = depth_key(scene + job.scene_margin) & ~RADIUS_CODES;
                if has_keys {
                    key = max(key, keys[pixel_index(pixel)]);
                }
                farthest = min(farthest, vec2u(key, depth_key(scene)));
            }
        }
    }
    occlusion[cell_index(grid, cell)] = farthest;
}
