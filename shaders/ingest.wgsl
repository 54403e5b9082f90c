// Copies an actor's particles from the host's buffers into Mizzle's own layout, as src/scene/pack.rs does on the CPU.
// A particle that is bad, or past the live count, gets a radius of zero.

import package::common::job::{GROUP_SIZE, group_index};
import package::common::particles::{pack_color, pack_shape, quaternion_of};
import package::common::queue::Counts;

const LARGEST: f32 = 1e18;
const SMALLEST: f32 = 1e-18;

// In words. An array with a stride of 0 is not given.
struct LentArray {
    offset: u32,
    stride: u32,
}

struct LentBlock {
    low: vec3f,
    radius: f32,
    high: vec3f,
    max_radius: f32,
    // The actor's first slot in Mizzle's buffers.
    first: u32,
    count: u32,
    // Every array holds this many values.
    length: u32,
    max_speed: f32,
    @align(16) positions: LentArray,
    @align(16) radii: LentArray,
    @align(16) colors: LentArray,
    @align(16) velocities: LentArray,
    // Three axes, or else an orientation and its radii.
    @align(16) shape_a: LentArray,
    @align(16) shape_b: LentArray,
    @align(16) shape_c: LentArray,
    @align(16) rotations: LentArray,
    @align(16) frames: LentArray,
    @align(16) indices: LentArray,
    @align(16) live_count: LentArray,
    @align(16) srgb: u32,
}

@group(0) @binding(0) var<uniform> lent: LentBlock;
@group(0) @binding(1) var<storage> lent_positions: array<u32>;
@group(0) @binding(2) var<storage> lent_radii: array<u32>;
@group(0) @binding(3) var<storage> lent_colors: array<u32>;
@group(0) @binding(4) var<storage> lent_velocities: array<u32>;
@group(0) @binding(5) var<storage> lent_shape_a: array<u32>;
@group(0) @binding(6) var<storage> lent_shape_b: array<u32>;
@group(0) @binding(7) var<storage> lent_shape_c: array<u32>;
@group(0) @binding(8) var<storage> lent_rotations: array<u32>;
@group(0) @binding(9) var<storage> lent_frames: array<u32>;
@group(0) @binding(10) var<storage> lent_indices: array<u32>;
@group(0) @binding(11) var<storage> lent_live_count: array<u32>;
@group(0) @binding(12) var<storage, read_write> centres: array<vec4f>;
@group(0) @binding(13) var<storage, read_write> shapes: array<vec4u>;
@group(0) @binding(14) var<storage, read_write> colors: array<vec2u>;
@group(0) @binding(15) var<storage, read_write> velocities: array<f32>;
@group(0) @binding(16) var<storage, read_write> soft_spins: array<vec2f>;
@group(0) @binding(17) var<storage, read_write> counts: Counts;

fn word_of(values: LentArray, index: u32) -> u32 {
    return values.offset + index * values.stride;
}

// By their bits, since a compiler may assume that no float is a NaN.
fn are_usable(bits: vec4u) -> bool {
    return all((bits & vec4u(0x7fffffffu)) <= vec4u(bitcast<u32>(LARGEST)));
}

fn source_of(n: u32) -> u32 {
    if lent.indices.stride == 0u {
        return n;
    }
    return lent_indices[word_of(lent.indices, n)];
}

fn copy_shape(source: u32, slot: u32) -> bool {
    var at = word_of(lent.shape_a, source);
    let a = vec4u(lent_shape_a[at], lent_shape_a[at + 1u], lent_shape_a[at + 2u], lent_shape_a[at + 3u]);
    at = word_of(lent.shape_b, source);
    var b = vec4u(lent_shape_b[at], lent_shape_b[at + 1u], lent_shape_b[at + 2u], 0u);
    var c = vec4u(0u);
    var orientation = bitcast<vec4f>(a);
    var lengths = bitcast<vec3f>(b.xyz);
    var spanned = dot(orientation, orientation);
    if lent.shape_c.stride != 0u {
        b.w = lent_shape_b[at + 3u];
        at = word_of(lent.shape_c, source);
        c = vec4u(lent_shape_c[at], lent_shape_c[at + 1u], lent_shape_c[at + 2u], lent_shape_c[at + 3u]);
        let across = cross(orientation.xyz, lengths);
        spanned = dot(across, across);
        let x = normalize(orientation.xyz);
        let z = normalize(across);
        orientation = quaternion_of(x, cross(z, x), z);
        lengths = bitcast<vec3f>(vec3u(a.w, b.w, c.w));
    }
    shapes[slot] = pack_shape(normalize(orientation), min(lengths, vec3f(lent.max_radius)));
    return are_usable(a) && are_usable(b) && are_usable(c) && spanned > 1e-30 && all(lengths >= vec3f(SMALLEST));
}

fn copy_color(source: u32, slot: u32) -> bool {
    let at = word_of(lent.colors, source);
    if lent.srgb != 0u {
        let encoded = unpack4x8unorm(lent_colors[at]);
        let curved = pow((encoded.rgb + 0.055) / 1.055, vec3f(2.4));
        colors[slot] = pack_color(vec4f(select(curved, encoded.rgb / 12.92, encoded.rgb <= vec3f(0.04045)), encoded.a));
        return true;
    }
    let bits = vec4u(lent_colors[at], lent_colors[at + 1u], lent_colors[at + 2u], lent_colors[at + 3u]);
    let color = max(bitcast<vec4f>(bits), vec4f(0.0));
    colors[slot] = pack_color(vec4f(color.rgb, min(color.a, 1.0)));
    return are_usable(bits);
}

fn copy_particle(source: u32, slot: u32) -> bool {
    let at = word_of(lent.positions, source);
    var bits = vec4u(lent_positions[at], lent_positions[at + 1u], lent_positions[at + 2u], bitcast<u32>(lent.radius));
    if lent.radii.stride != 0u {
        bits.w = lent_radii[word_of(lent.radii, source)];
    }
    let centre = bitcast<vec4f>(bits);
    centres[slot] = vec4f(centre.xyz, min(centre.w, lent.max_radius));
    var good = are_usable(bits) && all(centre >= vec4f(lent.low, SMALLEST)) && all(centre.xyz <= lent.high);
    if lent.shape_a.stride != 0u {
        good &= copy_shape(source, slot);
    }
    if lent.colors.stride != 0u {
        good &= copy_color(source, slot);
    }
    return good;
}

fn skip(slot: u32) {
    centres[slot] = vec4f(0.0);
    atomicAdd(&counts.skipped, 1u);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let n = group_index(group, groups) * GROUP_SIZE + thread;
    if n >= lent.count {
        return;
    }
    let slot = lent.first + n;
    if lent.live_count.stride != 0u && n >= lent_live_count[lent.live_count.offset] {
        centres[slot] = vec4f(0.0);
    } else if source_of(n) >= lent.length || !copy_particle(source_of(n), slot) {
        skip(slot);
    }
}

// Velocities, rotations and frames, which one shader cannot bind beside the rest.
@compute @workgroup_size(GROUP_SIZE)
fn motion(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let n = group_index(group, groups) * GROUP_SIZE + thread;
    let slot = lent.first + n;
    if n >= lent.count || centres[slot].w == 0.0 {
        return;
    }
    let source = source_of(n);
    var velocity = vec4u(0u);
    var spin = vec4u(0u);
    if lent.velocities.stride != 0u {
        let at = word_of(lent.velocities, source);
        velocity = vec4u(lent_velocities[at], lent_velocities[at + 1u], lent_velocities[at + 2u], 0u);
        var cut = bitcast<vec3f>(velocity.xyz);
        cut *= min(lent.max_speed / max(length(cut), SMALLEST), 1.0);
        velocities[3u * slot] = cut.x;
        velocities[3u * slot + 1u] = cut.y;
        velocities[3u * slot + 2u] = cut.z;
    }
    if lent.rotations.stride != 0u {
        spin.x = lent_rotations[word_of(lent.rotations, source)];
    }
    if lent.frames.stride != 0u {
        spin.y = lent_frames[word_of(lent.frames, source)];
    }
    if lent.rotations.stride + lent.frames.stride != 0u {
        soft_spins[slot] = vec2f(bitcast<f32>(spin.x) % 6.2831853, bitcast<f32>(spin.y));
    }
    if !are_usable(velocity) || !are_usable(spin) {
        skip(slot);
    }
}
