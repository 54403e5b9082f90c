// Sorts what falls in a cell into a near and a far layer, and stores the two samples.

import package::fluid::look::{PackedPaint, pack_paint};
import package::fluid::surface::{
    COLORED, LEVEL_FADE, Sample, pack_sample, pack_task, q_per_unit, smoothing_level,
};
import package::common::grid::{cell_index, grid_at};
import package::common::job::{divisor, flip_depth, job, pixels_per_unit};
import package::common::keys::{RADIUS_CODES, size_radius};
import package::common::queue::counters;

@group(0) @binding(24) var<storage, read_write> samples: array<vec2u>;
@group(0) @binding(25) var<storage, read_write> sample_colors: array<PackedPaint>;
@group(0) @binding(26) var<storage, read_write> tasks: array<u32>;

// Depths further apart than this many drawn radii are different layers.
const LAYER_GAP: f32 = 1.7;

struct Layer {
    // The mean q, x, y and size.
    mean: vec4f,
    paint: mat2x4f,
    cover: f32,
}

struct Layers {
    near: Layer,
    far: Layer,
    // The cover of any layers between those two.
    between: f32,
    // In q; set by the first sample.
    gap: f32,
}

fn merged(layer: Layer, other: Layer) -> Layer {
    let cover = layer.cover + other.cover;
    let share = other.cover / cover;
    let mean = layer.mean + share * (other.mean - layer.mean);
    return Layer(mean, layer.paint + share * (other.paint - layer.paint), cover);
}

fn add(layers: ptr<function, Layers>, level: u32, sample: Sample, paint: mat2x4f) {
    let item = Layer(vec4f(sample.q, sample.position, sample.size), paint, sample.cover);
    if (*layers).near.cover == 0.0 {
        let z = flip_depth(sample.q);
        let cell = f32(1u << level) / pixels_per_unit(z);
        (*layers).gap = max(LAYER_GAP * size_radius(sample.size), cell) * q_per_unit(z);
        (*layers).near = item;
    } else if abs(sample.q - (*layers).near.mean.x) < (*layers).gap {
        (*layers).near = merged((*layers).near, item);
    } else {
        add_apart(layers, item);
    }
}

// Adds what does not belong to the near layer. Of three layers, the nearest and the farthest stay.
fn add_apart(layers: ptr<function, Layers>, item: Layer) {
    let near = (*layers).near;
    let far = (*layers).far;
    if item.mean.x < near.mean.x {
        (*layers).near = item;
        if far.cover == 0.0 {
            (*layers).far = near;
        } else {
            (*layers).between += near.cover;
        }
    } else if far.cover == 0.0 || item.mean.x - far.mean.x > (*layers).gap {
        (*layers).between += far.cover;
        (*layers).far = item;
    } else if far.mean.x - item.mean.x > (*layers).gap {
        (*layers).between += item.cover;
    } else {
        (*layers).far = merged(far, item);
    }
}

fn store_layer(level: u32, cell: vec2i, which: u32, layer: Layer, extra_cover: f32) {
    if layer.cover == 0.0 {
        return;
    }
    let index = 2u * cell_index(grid_at(level), cell) + which;
    samples[index] = pack_sample(Sample(layer.mean.x, layer.mean.yz, layer.cover + extra_cover, layer.mean.w));
    if COLORED {
        sample_colors[index] = pack_paint(layer.paint);
    }
    // The pixels around a sample differ from it in depth and radius, and so in their level.
    let z = flip_depth(layer.mean.x);
    let radius = size_radius(layer.mean.w);
    let slack = 0.03 + 8.0 * radius * job.unfocal.w / divisor(z) + min(job.radius_step * f32(RADIUS_CODES), 1.0);
    let own = smoothing_level(z, radius) - f32(level);
    if own > -LEVEL_FADE - min(slack, 1.0) && own < 1.0 + min(slack, 1.0) {
        tasks[atomicAdd(&counters.tasks, 1u)] = pack_task(level, cell, which);
    }
}

fn store_layers(level: u32, cell: vec2i, layers: Layers) {
    store_layer(level, cell, 0u, layers.near, 0.0);
    store_layer(level, cell, 1u, layers.far, layers.between);
}
