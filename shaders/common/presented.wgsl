// What the draws of a job's listed tiles share.

import package::common::job::{job, to_device_depth};
import package::common::quads::{quad_corner, to_clip};
import package::common::tiles::{TILE, first_shaded, tile_corner};

@group(0) @binding(13) var shaded: texture_2d<f32>;
@group(0) @binding(14) var shaded_depth: texture_2d<f32>;

// A tile lies at the job's least depth.
fn tile_vertex(index: u32) -> vec4f {
    let corner = tile_corner(index / 6u) + vec2i(quad_corner(index) * TILE);
    let pixel = vec2f(clamp(first_shaded(corner), vec2i(0), job.area_size));
    return to_clip(pixel, to_device_depth(pixel / f32(job.downsample), job.nearest));
}

fn area_pixel(position: vec4f) -> vec2i {
    return vec2i(position.xy) - job.area_origin;
}

struct Fragment {
    @location(0) value: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn at_depth(value: vec4f, pixel: vec2i, z: f32) -> Fragment {
    return Fragment(value, to_device_depth((vec2f(pixel) + 0.5) / f32(job.downsample), z));
}

// For a draw that must pass the test against the depth that another pipeline wrote, which may round differently.
fn at_written_depth(value: vec4f, pixel: vec2i, z: f32) -> Fragment {
    return Fragment(value, saturate(at_depth(value, pixel, z).depth * (1.0 + 5e-7 * (2.0 * job.near_depth - 1.0))));
}
