// The scene behind the fluid. Each texel is tested before it is used, so nothing in front of the surface leaks in.

import package::common::backdrop::{sample_scene, scene_color};
import package::common::convert::floor_int;
import package::common::job::{job, project};
import package::common::scene::{downsample, scene_q, scene_quad, to_raster};

// Whether the scene's depth is only an attachment, so that `unhidden` marks where the fluid passed the depth test.
override MASKED: bool;

// Of the way to the viewport's edge. All the way, many pixels would show the edge's own, as streaks.
const GREATEST_SHIFT: f32 = 0.6;

@group(0) @binding(30) var unhidden: texture_2d<f32>;

// A point of the surface and its tangent plane.
struct Window {
    position: vec2f,
    q: f32,
    q_per_pixel: vec2f,
}

// The scene counts as behind the fluid where it is further than the point, and under the plane.
fn least_q(window: Window, position: vec2f) -> f32 {
    return window.q + max(dot(window.q_per_pixel, position - window.position), 0.0);
}

fn is_behind(pixel: vec2i, window: Window) -> bool {
    if MASKED {
        return textureLoad(unhidden, job.area_origin + pixel, 0).x > 0.5;
    }
    return scene_q(pixel) >= least_q(window, to_raster(pixel));
}

struct Taps {
    color: vec4f,
    weight: f32,
}

// A bilinear read that leaves out what is not behind.
fn read_behind(position: vec2f, window: Window) -> Taps {
    let stride = job.refraction_downsample;
    let grid = (position - vec2f(job.viewport_corner) - 0.5 - f32(stride >> 1u)) / f32(stride);
    var taps = Taps();
    for (var corner = 0; corner < 4; corner++) {
        let cell = floor_int(grid) + vec2i(corner & 1, corner >> 1u);
        let tent = 1.0 - abs(grid - vec2f(cell));
        let pixel = clamp(cell * stride + (stride >> 1u), vec2i(0), job.viewport_size - 1) + job.viewport_corner;
        if is_behind(pixel, window) {
            taps = Taps(taps.color + tent.x * tent.y * scene_color(pixel), taps.weight + tent.x * tent.y);
        }
    }
    return taps;
}

// The scene at the end of a path from a point of the surface. If that is in the foreground, a shorter path is tried.
fn refracted_scene(pixel: vec2i, window: Window, end: vec3f) -> vec4f {
    let start = vec2f(pixel) + 0.5;
    var shift = project(end) * f32(downsample()) - start;
    // The shift eases off toward the viewport's edge, past which there is no scene.
    let before = start - vec2f(job.viewport_corner);
    let room = max(select(before, vec2f(job.viewport_size) - before, shift > vec2f(0.0)) - 0.5, vec2f(1e-3));
    let used = min(abs(shift) / (GREATEST_SHIFT * room), vec2f(1e9));
    shift = sign(shift) * GREATEST_SHIFT * room * used * inverseSqrt(sqrt(1.0 + used * used * used * used));

    // Nearly always all four texels are behind, and the sampler can blend them.
    let corner = floor_int(start + shift - 0.5);
    let inside = all(vec2u(corner - job.viewport_corner) < vec2u(job.viewport_size - 1));
    if !MASKED && job.refraction_downsample == 1 && inside {
        let quad = scene_quad(corner);
        if min(min(quad.x, quad.y), min(quad.z, quad.w)) >= least_q(window, (start + shift) / f32(downsample())) {
            return sample_scene(vec2f(corner) + clamp(start + shift - vec2f(corner), vec2f(0.502), vec2f(1.498)));
        }
    }

    var taps = Taps();
    for (var attempt = 0; attempt < 3 && taps.weight < 1e-3; attempt++) {
        taps = read_behind(start + shift, window);
        shift *= 0.4;
    }
    if taps.weight < 1e-3 {
        return scene_color(pixel);
    }
    return taps.color / taps.weight;
}
