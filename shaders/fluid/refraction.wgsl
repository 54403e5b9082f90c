// The scene behind the fluid. Each texel is tested before it is used, so nothing in front of the surface leaks in.

import package::fluid::surface::surface;
import package::common::job::{job, project, view_point};
import package::common::scene::{downsample, scene_z, to_raster};

// Whether the scene's depth is only an attachment, so that `unhidden` marks where the fluid passed the depth test.
override MASKED: bool;

@group(0) @binding(29) var color_source: texture_2d<f32>;
@group(0) @binding(30) var unhidden: texture_2d<f32>;

fn scene_color(pixel: vec2i) -> vec4f {
    return textureLoad(color_source, job.viewport_origin + pixel, 0);
}

// Whether the scene at a pixel is behind a point of the surface, and under its tangent plane.
fn is_behind(pixel: vec2i, point: vec3f, normal: vec3f) -> bool {
    if MASKED {
        return textureLoad(unhidden, job.viewport_origin + pixel, 0).x > 0.5;
    }
    let z = min(scene_z(pixel), 1e18);
    return z >= point.z && dot(view_point(to_raster(pixel), z) - point, normal) <= 0.0;
}

struct Taps {
    color: vec4f,
    weight: f32,
}

// A bilinear read that leaves out what is not behind.
fn read_behind(position: vec2f, point: vec3f, normal: vec3f) -> Taps {
    let stride = surface.refraction_downsample;
    let grid = (position - 0.5 - f32(stride >> 1u)) / f32(stride);
    var taps = Taps();
    for (var corner = 0; corner < 4; corner++) {
        let cell = vec2i(floor(grid)) + vec2i(corner & 1, corner >> 1u);
        let tent = 1.0 - abs(grid - vec2f(cell));
        let pixel = clamp(cell * stride + (stride >> 1u), vec2i(0), job.viewport_size - 1);
        let weight = select(0.0, tent.x * tent.y, is_behind(pixel, point, normal));
        taps = Taps(taps.color + select(vec4f(0.0), weight * scene_color(pixel), weight > 0.0), taps.weight + weight);
    }
    return taps;
}

// The scene at the end of a path from a point of the surface. If that is in the foreground, a shorter path is tried.
fn refracted_scene(pixel: vec2i, point: vec3f, normal: vec3f, path: vec3f) -> vec4f {
    let start = vec2f(pixel) + 0.5;
    let end = point + path;
    var shift = project(vec3f(end.xy, max(end.z, point.z))) * f32(downsample()) - start;
    // The shift eases off toward the viewport's edge, past which there is no scene.
    let room = max(select(start, vec2f(job.viewport_size) - start, shift > vec2f(0.0)) - 0.5, vec2f(1e-3));
    shift *= inverseSqrt(1.0 + shift * shift / (room * room));

    var taps = Taps();
    for (var attempt = 0; attempt < 3 && taps.weight < 1e-3; attempt++) {
        taps = read_behind(start + shift, point, normal);
        shift *= 0.4;
    }
    if taps.weight < 1e-3 {
        return scene_color(pixel);
    }
    return taps.color / taps.weight;
}
