// Draws the summed specks over the host's target.

import package::common::job::pixel_index;
import package::common::presented::{tile_vertex, viewport_pixel};
import package::foam::common::{SPECK_STEPS, foam};

@group(0) @binding(20) var<storage> specks: array<vec2u>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return tile_vertex(index);
}

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let packed = specks[pixel_index(viewport_pixel(position))];
    let sums = vec4f(vec4i((packed.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu)));
    if sums.a == 0.0 {
        discard;
    }
    return vec4f(sums.rgb * (foam.brightest / sums.a), 1.0) * (1.0 - exp(-sums.a / SPECK_STEPS));
}
