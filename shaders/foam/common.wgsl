// What the steps of foam share.

import package::common::particles::actors;

struct FoamBlock {
    // The raster of the fluid's keys, or zero if there are none.
    fluid_size: vec2i,
    // This job's first pixel in the fluid's area.
    fluid_corner: vec2i,
    fluid_downsample: i32,
    // What turns its z into this job's.
    fluid_shift: f32,
    // The fluid's typical drawn radius. What is no deeper than two floats on it.
    fluid_radius: f32,
    // The unit of the specks' colours.
    brightest: f32,
    cell_mask: u32,
}

@group(0) @binding(18) var<uniform> foam: FoamBlock;

// A pixel sums optical depth, red and green, and blue in three words, in this many steps for a unit.
const SPECK_STEPS: f32 = 1024.0;
// Past this optical depth it takes no more colour.
const WHITE_OUT: u32 = 6144u;
// The flow's cells are this many particle radii wide, and sum velocities in this many steps for the foaming speed.
const FLOW_CELL: f32 = 5.0;
const FLOW_STEPS: f32 = 64.0;

fn flow_position(actor: u32, position: vec3f) -> vec3f {
    return clamp(position / (FLOW_CELL * actors[actor].typical_radius), vec3f(-1e9), vec3f(1e9));
}

// Neighbours along X stay neighbours in memory, and no two cells of a compact body meet.
fn flow_cell(actor: u32, cell: vec3i) -> u32 {
    return (dot(bitcast<vec3u>(cell), vec3u(1u, 0x9e3779b1u, 0x6a09e667u)) + actor * 0x85ebca6bu) & foam.cell_mask;
}
