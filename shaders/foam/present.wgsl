// Draws the summed specks over the host's target.

import package::common::job::pixel_index;
import package::common::presented::{area_pixel, tile_vertex};
import package::foam::common::{SPECK_STEPS, WHITE_OUT, foam};

@group(0) @binding(20) var<storage> specks: array<array<u32, 3>>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return tile_vertex(index);
}

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let packed = specks[pixel_index(area_pixel(position))];
    let sums = vec4f(vec4i(vec4u(packed[1] & 0xffffu, packed[1] >> 16u, packed[2], min(packed[0], WHITE_OUT))));
    if sums.a == 0.0 {
        discard;
    }
    return vec4f(sums.rgb * (foam.brightest / sums.a), 1.0) * (1.0 - exp(-sums.a / SPECK_STEPS));
}
