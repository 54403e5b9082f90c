// The smooth surface is a weighted least-squares plane, fitted on a level whose cells are about as wide as the blur,
// so that its cost does not grow with the blur's width in pixels. Unlike an average of depths, a plane stays true
// beside an edge or a hole.
//
// Each cell holds two samples, a near and a far one, so that a droplet and the fluid behind it never mix. Each sample
// on its own level becomes a node: the plane at the cell's centre.

import package::common::convert::unpack_fractions;
import package::common::job::{divisor, pixels_per_unit};

// Whether particles differ in colour.
override COLORED: bool;

struct SurfaceBlock {
    // The colour of every particle, unless they differ.
    color: vec4f,
    // In drawn radii.
    smoothing: f32,
    // The levels that hold samples.
    first_level: u32,
    last_level: u32,
}

@group(0) @binding(23) var<uniform> surface: SurfaceBlock;

// A level serves blurs whose deviation times this is from one to two cells.
const CELLS_PER_DEVIATION: f32 = 1.5;
// The last part of each level's range fades into the next level.
const LEVEL_FADE: f32 = 0.15;

// The level, with a fraction, that smooths a surface at this depth and of this drawn radius.
fn smoothing_level(z: f32, radius: f32) -> f32 {
    let level = log2(CELLS_PER_DEVIATION * surface.smoothing * radius * pixels_per_unit(z));
    return clamp(level, f32(surface.first_level), f32(surface.last_level));
}

// The change in q for a change in z of one unit.
fn q_per_unit(z: f32) -> f32 {
    let w = divisor(z);
    return 1.0 / (w * w);
}

// How much a point belongs to a plane from which it is this many drawn radii away.
fn belonging(distance: f32) -> f32 {
    let t = saturate((2.0 - abs(distance)) * (1.0 / 1.1));
    return t * t * (3.0 - 2.0 * t);
}

// Turns a distance along z into one across a plane of this slope. Cells of many drawn radii make a coarser surface.
fn tolerance(slope: vec2f, cell_width: f32) -> f32 {
    return max(inverseSqrt(1.0 + dot(slope, slope)), 0.2) * min(1.0, 2.5 / cell_width);
}

// The mean of one layer's pixels in a cell.
struct Sample {
    q: f32,
    // From 0 to 1 across the cell.
    position: vec2f,
    // The part of the cell that the layer covers; 0 for no sample.
    cover: f32,
    size: f32,
}

fn pack_sample(sample: Sample) -> vec2u {
    return vec2u(bitcast<u32>(sample.q), pack4x8unorm(vec4f(sample.position, max(sample.cover, 0.004), sample.size)));
}

fn unpack_sample(packed: vec2u) -> Sample {
    let parts = unpack_fractions(packed.y);
    return Sample(bitcast<f32>(packed.x), parts.xy, parts.z, parts.w);
}

struct Node {
    q: f32,
    // Two halves: the change in z for a unit step along the raster's X and Y.
    slope: u32,
    // Four signed bytes: how far it is out toward the open air, the air's share, and how far it is out toward
    // the background. The last byte's two lowest bits are flags.
    edge: u32,
}

const IS_NODE: u32 = 1u << 24u;
// The cell has no far layer.
const ONLY_LAYER: u32 = 1u << 25u;
// In deviations of the blur.
const FARTHEST_OUTWARD: f32 = 2.0;

fn pack_edge(edge: vec4f, two_layers: bool) -> u32 {
    return (pack4x8snorm(edge) & ~ONLY_LAYER) | select(IS_NODE | ONLY_LAYER, IS_NODE, two_layers);
}

// A sample that is to become a node.
fn pack_task(level: u32, cell: vec2i, layer: u32) -> u32 {
    return (level << 28u) | (layer << 26u) | (u32(cell.y) << 13u) | u32(cell.x);
}

fn task_cell(packed: u32) -> vec2i {
    return vec2i(vec2u(packed, packed >> 13u) & vec2u(0x1fffu));
}
