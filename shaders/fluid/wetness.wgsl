// What waterline.wgsl leaves for submerged.wgsl.

// The near plane is under water where this much of the space around it is fluid. That is about where the drawn
// surface of a pool lies.
const WET: f32 = 0.3;
// `near_particle` has an index in these bits, and how near that particle is above them.
const NEAR_INDEX_BITS: u32 = 23u;
