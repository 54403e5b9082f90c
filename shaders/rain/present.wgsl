// Draws the shaded rain into one of the host's images.

import package::common::quads::quad_corner;
import package::common::convert::floor_int;
import package::rain::glass::rain;
import package::rain::wet::{wet_bit, wet_word};

// Neighbouring cells of a row, by the pixels of two corners. Each has its row in the high half.
struct RainRun {
    first: u32,
    end: u32,
}

@group(0) @binding(90) var rain_result: texture_2d<f32>;
@group(0) @binding(91) var<storage> rain_runs: array<RainRun>;
@group(0) @binding(92) var<storage> rain_wet: array<u32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let run = rain_runs[index / 6u];
    let far = quad_corner(index) != vec2u(0u);
    let corner = (select(vec2u(run.first), vec2u(run.end), far) >> vec2u(0u, 16u)) & vec2u(0xffffu);
    let clip = vec2f(min(vec2i(corner), rain.viewport_size)) / vec2f(rain.viewport_size) * 2.0 - 1.0;
    return vec4f(clip.x, -clip.y, 0.0, 1.0);
}

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = floor_int(position.xy) - rain.viewport_origin;
    var color = vec4f(0.0);
    if (rain_wet[wet_word(vec2u(pixel))] & wet_bit(vec2u(pixel))) != 0u {
        color = textureLoad(rain_result, pixel, 0);
    } else {
        discard;
    }
    return color;
}
