// Depth as an integer for atomicMax: nearer is greater, and 0 is nothing. In a fluid's keys the lowest bits hold the
// particle's drawn radius, which sets the width of the smoothing.

import package::common::convert::floor_int;
import package::common::job::job;

const RADIUS_CODES: u32 = 31u;
const TYPICAL_CODE: u32 = 16u;
// The key of a pixel whose ray begins under water. It is no surface, and hides every particle.
const SUBMERGED: u32 = 0xffffffffu;

// z must not be negative.
fn depth_key(z: f32) -> u32 {
    return ~(bitcast<u32>(z) & 0x7fffffffu);
}

fn key_depth(key: u32) -> f32 {
    return bitcast<f32>(~key);
}

// No point of a shape that begins at z has a greater key, whatever the rounding.
fn key_bound(z: f32) -> u32 {
    return depth_key(max(z * 0.99998, 0.0)) | RADIUS_CODES;
}

fn radius_code(radius: f32) -> u32 {
    if job.radius_step == 0.0 {
        return 0u;
    }
    let code = log2(radius / job.typical_radius) / job.radius_step + f32(TYPICAL_CODE) + 0.5;
    return u32(floor_int(vec2f(clamp(code, 0.0, f32(RADIUS_CODES)))).x);
}

// A key's radius, from 0 to 1.
fn key_size(key: u32) -> f32 {
    return f32(i32(key & RADIUS_CODES)) * (1.0 / f32(RADIUS_CODES));
}

fn size_radius(size: f32) -> f32 {
    if job.radius_step == 0.0 {
        return job.typical_radius;
    }
    return job.typical_radius * exp2((size * f32(RADIUS_CODES) - f32(TYPICAL_CODE)) * job.radius_step);
}
