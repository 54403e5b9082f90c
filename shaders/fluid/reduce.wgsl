// Makes the samples of the level that the argument names from those of the level below it.

import package::fluid::layers::{Layers, add, sample_colors, samples, store_layers};
import package::fluid::surface::{COLORED, unpack_sample};
import package::common::grid::{cell_index, grid_at, in_grid};
import package::common::job::argument;
import package::fluid::look::unpack_paint;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !in_grid(grid_at(argument), cell) {
        return;
    }
    let below = grid_at(argument - 1u);
    var layers = Layers();
    for (var child = 0; child < 4; child++) {
        let offset = vec2i(child & 1, child >> 1u);
        let first = 2u * cell_index(below, 2 * cell + offset);
        for (var index = first; index < first + 2u && samples[index].y != 0u; index++) {
            var sample = unpack_sample(samples[index]);
            sample.position = 0.5 * (sample.position + vec2f(offset));
            sample.cover *= 0.25;
            var paint = mat2x4f();
            if COLORED {
                paint = unpack_paint(sample_colors[index]);
            }
            add(&layers, argument, sample, paint);
        }
    }
    store_layers(argument, cell, layers);
}
