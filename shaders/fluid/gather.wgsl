// Makes the first level's samples from the pixels of the listed tiles.

import package::common::grid::{BASE_LEVEL, grid_at, nearest_cell};
import package::fluid::layers::{Layers, add, store_layers};
import package::fluid::surface::{COLORED, Sample, surface};
import package::common::job::{GROUP_SIZE, flip_depth, group_index, job, on_raster, pixel_index};
import package::common::keys::{SUBMERGED, key_depth, key_size};
import package::fluid::look::particle_paint;
import package::common::scene::farthest_scene_z;
import package::common::tiles::{TILE_LEVEL, batch, tile_corner};

@group(0) @binding(16) var<storage> keys: array<u32>;
@group(0) @binding(17) var<storage> winners: array<u32>;
@group(0) @binding(18) var<storage> scene_nearest: array<f32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let level = surface.first_level;
    let width = 1i << level;
    let shift = TILE_LEVEL - level;
    let n = group_index(group, groups) * GROUP_SIZE + thread;
    if n >> (2u * shift) >= batch.tile_count {
        return;
    }
    let corner = tile_corner(n >> (2u * shift)) + vec2i(vec2u(n, n >> shift) & vec2u((1u << shift) - 1u)) * width;
    let step = 1.0 / f32(width);
    let in_the_clear = scene_nearest[nearest_cell(grid_at(BASE_LEVEL), corner >> vec2u(BASE_LEVEL))];
    var layers = Layers();
    for (var i = 0; i < width * width; i++) {
        let offset = vec2i(i & (width - 1), i >> level);
        let pixel = corner + offset;
        if !on_raster(pixel) {
            continue;
        }
        let key = keys[pixel_index(pixel)];
        let z = key_depth(key);
        if key != 0u && key != SUBMERGED && (z <= in_the_clear || z <= farthest_scene_z(pixel) + job.scene_margin) {
            var paint = mat2x4f();
            if COLORED {
                paint = particle_paint(winners[pixel_index(pixel)]);
            }
            add(&layers, level, Sample(flip_depth(z), (vec2f(offset) + 0.5) * step, step * step, key_size(key)), paint);
        }
    }
    store_layers(level, corner >> vec2u(level), layers);
}
