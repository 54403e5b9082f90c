// Makes readable copies of the host's multisampled images. What is then drawn is tested sample by sample in hardware.

import package::common::job::{argument, device_to_q, job, pixel_index, q_to_z};
import package::common::keys::key_depth;
import package::common::quads::quad_corner;

@group(0) @binding(16) var<storage> keys: array<u32>;
@group(0) @binding(17) var color_samples: texture_multisampled_2d<f32>;
@group(0) @binding(18) var depth_samples: texture_multisampled_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(quad_corner(index)) * 2.0 - 1.0, 0.0, 1.0);
}

// The farthest sample, so that nothing is culled that shows at any. The argument is 1 if nearer is greater.
@fragment
fn depth(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var range = vec2f(1.0, 0.0);
    for (var i = 0; i < i32(textureNumSamples(depth_samples)); i++) {
        let value = textureLoad(depth_samples, vec2i(position.xy), i).x;
        range = vec2f(min(range.x, value), max(range.y, value));
    }
    return vec4f(select(range.y, range.x, argument != 0u));
}

@fragment
fn color(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let count = i32(textureNumSamples(color_samples));
    var sum = vec4f(0.0);
    for (var i = 0; i < count; i++) {
        sum += textureLoad(color_samples, vec2i(position.xy), i);
    }
    return sum / f32(count);
}

// Leaves out the samples in front of the job's surface, so that the edge of a post is not refracted.
@fragment
fn color_behind(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy) - job.area_origin;
    let on_raster = (vec2f(pixel) + 0.5) / f32(job.downsample);
    let key = keys[pixel_index(clamp(pixel / job.downsample, vec2i(0), job.size - 1))];
    let surface = select(key_depth(key), job.nearest, key == 0u);
    var sum = vec4f(0.0);
    var weights = 0.0;
    for (var i = 0; i < i32(textureNumSamples(color_samples)); i++) {
        let z = q_to_z(device_to_q(on_raster, textureLoad(depth_samples, vec2i(position.xy), i).x));
        let weight = select(1e-6, 1.0, z >= surface);
        sum += weight * textureLoad(color_samples, vec2i(position.xy), i);
        weights += weight;
    }
    return sum / weights;
}
