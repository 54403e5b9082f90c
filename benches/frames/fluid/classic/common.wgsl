// What all steps share. Images are buffers with an empty apron, so that no tap needs a bounds check.

struct Constants {
    view: mat4x4f,
    size: vec2i,
    // The pixels in a row with its aprons; a multiple of 4.
    stride: i32,
    count: u32,
    // The pixels that a unit takes at a depth of 1.
    focal: f32,
    near: f32,
    radius: f32,
    drawn_radius: f32,
}

@group(0) @binding(0) var<uniform> constants: Constants;

// Also the filter's greatest radius.
const APRON = 8;
// A key is this less the bits of a depth, so that nearer is greater and a cleared pixel is very far away.
const FAR_BITS = 0x50000000u;
// A thickness is summed in this many steps for each particle radius.
const THICKNESS_STEPS = 1024.0;

// The index of the four pixels that begin at this one.
fn quad_index(pixel: vec2i) -> i32 {
    return ((pixel.y + APRON) * constants.stride + pixel.x + APRON) >> 2u;
}

fn key_depths(keys: vec4u) -> vec4f {
    return bitcast<vec4f>(FAR_BITS - keys);
}
