// The glass, and the picture behind it. Points on the glass are right and up from its middle, in picture heights.

import package::common::samplers::linear_sampler;

struct RainBlock {
    viewport_origin: vec2i,
    viewport_size: vec2i,
    // One over the size of the picture's image.
    texel: vec2f,
    // The pixels for one unit right and up. The second is negative if the first row is the top.
    pixels: vec2f,
    highlight: vec3f,
    rim: f32,
    // The light that the glass reflects.
    sheen: vec3f,
    // The offset at a slope of one.
    refraction: f32,
    // A unit vector on the glass.
    to_light: vec2f,
    haze_size: vec2i,
    // The level of the mist where no drop has wiped it.
    mist: f32,
    seed: u32,
    // A cell has 2^cell_shift tiles each way.
    cell_shift: u32,
    // The pixels from one node of the offset buffer to the next.
    downsample: u32,
    // The nodes along a tile's side, with both ends.
    nodes: u32,
}

@group(0) @binding(80) var<uniform> rain: RainBlock;
@group(0) @binding(81) var rain_picture: texture_2d<f32>;

// From a position in the viewport, in pixels.
fn to_glass(position: vec2f) -> vec2f {
    return (position - 0.5 * vec2f(rain.viewport_size)) * (1.0 / rain.pixels);
}

// Takes nothing from outside the viewport.
fn sample_picture(position: vec2f) -> vec4f {
    let inside = clamp(position, vec2f(0.51), max(vec2f(rain.viewport_size) - 0.51, vec2f(0.51)));
    return textureSampleLevel(rain_picture, linear_sampler, (vec2f(rain.viewport_origin) + inside) * rain.texel, 0.0);
}

// Four random bytes for a square of a lattice.
fn glass_hash(square: vec2i, salt: u32) -> u32 {
    var bits = bitcast<u32>(square.x) * 0x9e3779b1u + bitcast<u32>(square.y) * 0x85ebca77u
        + rain.seed * 0xc2b2ae3du + salt;
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits ^ (bits >> 16u);
}

// The pixels of the picture in one of the haze.
fn haze_step() -> vec2f {
    return vec2f(rain.viewport_size) / vec2f(rain.haze_size);
}

// Reads the small or the blurred copy of the picture at a position in the viewport.
fn sample_haze(image: texture_2d<f32>, position: vec2f) -> vec4f {
    let at = clamp(position * (1.0 / haze_step()), vec2f(0.5), vec2f(rain.haze_size) - 0.5);
    return textureSampleLevel(image, linear_sampler, at * (1.0 / vec2f(textureDimensions(image))), 0.0);
}
