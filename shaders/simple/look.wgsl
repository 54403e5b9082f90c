// The simple fluid's settings. Density is the particles' drawn discs, blurred and summed: how many cover a pixel.

struct SimpleBlock {
    // The colour of every particle, unless they differ.
    color: vec4f,
    outline_color: vec4f,
    tint: vec3f,
    opacity: f32,
    threshold: f32,
    refraction: f32,
    outline_width: f32,
    radius_scale: f32,
}

@group(0) @binding(23) var<uniform> simple: SimpleBlock;

// A particle's level has cells of half of this to all of it, in drawn radii. The blur is one cell wide, and over that
// range a lone particle's outline stays within a tenth of its radius, and is the same at both ends.
const CELL_PER_RADIUS: f32 = 0.93;
const COUNTS_PER_DISC: f32 = 256.0;
// Above this many times the threshold, the fluid looks the same.
const DEEP: f32 = 12.0;
