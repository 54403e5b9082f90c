// Draws where each pixel of a shaded surface has come from: by the camera's motion, its actor's and its particle's.

import package::common::job::{job, pixel_index, view_point, viewport_fraction};
import package::common::particles::{actor_of, view_velocity};
import package::common::presented::{Fragment, area_pixel, at_written_depth, shaded, shaded_depth, tile_vertex};
import package::common::tiles::quad_indices;

struct MotionBlock {
    // In viewports.
    jitter: vec2f,
    scale: vec2f,
    seconds: f32,
}

@group(0) @binding(16) var<storage> keys: array<u32>;
@group(0) @binding(17) var<storage> winners: array<u32>;
@group(0) @binding(18) var<uniform> motion: MotionBlock;
// For each actor, the rows that take view space to last frame's picture: its two coordinates and their divisor.
@group(0) @binding(19) var<storage> previous_places: array<array<vec4f, 3>>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return tile_vertex(index);
}

// On a smaller raster, an outline may reach a pixel from any of four cells.
fn particle_at(pixel: vec2i) -> u32 {
    var cell = pixel_index(pixel / job.downsample);
    let others = quad_indices((pixel + (job.downsample >> 1u)) / job.downsample);
    for (var i = 0; i < 4 && keys[cell] == 0u; i++) {
        cell = others[i];
    }
    return winners[cell];
}

fn motion_at(pixel: vec2i) -> vec4f {
    if textureLoad(shaded, pixel, 0).a < 0.0 {
        discard;
    }
    let centre = vec2f(pixel) + 0.5;
    let index = particle_at(pixel);
    let actor = actor_of(index);
    let point = view_point(centre / f32(job.downsample), textureLoad(shaded_depth, pixel, 0).x);
    let rows = previous_places[actor];
    let before = vec4f(point - motion.seconds * view_velocity(actor, index), 1.0) * mat3x4f(rows[0], rows[1], rows[2]);
    let moved = viewport_fraction(centre) - motion.jitter - before.xy / max(before.z, 1e-12);
    return vec4f(clamp(moved, vec2f(-2.0), vec2f(2.0)) * motion.scale, 0.0, 1.0);
}

@fragment
fn untested(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return motion_at(area_pixel(position));
}

@fragment
fn tested(@builtin(position) position: vec4f) -> Fragment {
    let pixel = area_pixel(position);
    return at_written_depth(motion_at(pixel), pixel, textureLoad(shaded_depth, pixel, 0).x);
}
