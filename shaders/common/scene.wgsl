// The host's depth.

import package::common::job::{from_device_depth, job};

// Whether the host's depth can be read. Without it, the scene is the far plane.
override SCENE_DEPTH: bool;
override DOWNSAMPLED: bool;

@group(0) @binding(10) var depth_source: texture_2d<f32>;

fn downsample() -> i32 {
    return select(1, job.downsample, DOWNSAMPLED);
}

// The centre of a pixel of the viewport, on the raster.
fn to_raster(pixel: vec2i) -> vec2f {
    return (vec2f(pixel) + 0.5) / f32(downsample());
}

// The scene's z at a pixel of the viewport.
fn scene_z(pixel: vec2i) -> f32 {
    var depth = 1.0 - job.near_depth;
    if SCENE_DEPTH {
        depth = textureLoad(depth_source, job.viewport_origin + pixel, 0).x;
    }
    return from_device_depth(to_raster(pixel), depth);
}

// The scene's greatest z in a pixel of the raster.
fn farthest_scene_z(pixel: vec2i) -> f32 {
    if !DOWNSAMPLED {
        return scene_z(pixel);
    }
    var z = 0.0;
    for (var y = 0; y < job.downsample; y++) {
        for (var x = 0; x < job.downsample; x++) {
            z = max(z, scene_z(min(pixel * job.downsample + vec2i(x, y), job.viewport_size - 1)));
        }
    }
    return z;
}
