// The host's depth.

import package::common::job::{device_to_q, job, pixel_index, q_to_z};
import package::common::samplers::nearest_sampler;

// Whether the host's depth can be read. Without it, the scene is the far plane.
override SCENE_DEPTH: bool;
override DOWNSAMPLED: bool;

@group(0) @binding(10) var depth_source: texture_2d<f32>;
@group(0) @binding(37) var<storage> scene_farthest: array<f32>;

fn downsample() -> i32 {
    return select(1, job.downsample, DOWNSAMPLED);
}

// The centre of a pixel of the picture, on the raster.
fn to_raster(pixel: vec2i) -> vec2f {
    return (vec2f(pixel) + 0.5) * (1.0 / f32(downsample()));
}

// The scene's q at a pixel of the picture.
fn scene_q(pixel: vec2i) -> f32 {
    var depth = 1.0 - job.near_depth;
    if SCENE_DEPTH {
        depth = textureLoad(depth_source, job.area_origin + pixel, 0).x;
    }
    return device_to_q(to_raster(pixel), depth);
}

fn scene_z(pixel: vec2i) -> f32 {
    return q_to_z(scene_q(pixel));
}

// The scene's q at two rows of two pixels, which must all be in the viewport.
fn scene_quad(corner: vec2i) -> vec4f {
    var depths = vec4f(1.0 - job.near_depth);
    if SCENE_DEPTH {
        let middle = vec2f(job.area_origin + corner + 1) * job.depth_source_texel;
        depths = textureGather(0, depth_source, nearest_sampler, middle).wzxy;
    }
    return vec4f(
        device_to_q(to_raster(corner), depths.x),
        device_to_q(to_raster(corner + vec2i(1, 0)), depths.y),
        device_to_q(to_raster(corner + vec2i(0, 1)), depths.z),
        device_to_q(to_raster(corner + 1), depths.w),
    );
}

// The scene's greatest z in a pixel of the raster.
fn farthest_scene_z(pixel: vec2i) -> f32 {
    if !DOWNSAMPLED {
        return scene_z(pixel);
    }
    return scene_farthest[pixel_index(pixel)];
}
