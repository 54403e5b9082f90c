// How the particles around one are spread: their weighted mean and covariance, and its principal axes.

import package::anisotropy::cells::{
    CELL_STEPS, Neighbour, SIZE_STEPS, TAG_BITS, row_tag, search, slot_step, wrap_slot,
};
import package::common::convert::floor_int;

// A search that would look at more particles gives up.
const MOST_CANDIDATES: u32 = 2048u;
// A neighbour weighs as much as its volume, up to this many times the particle's own.
const HEAVIEST: f32 = 2.0;

@group(0) @binding(8) var<storage> slot_starts: array<u32>;
@group(0) @binding(10) var<storage> neighbours: array<Neighbour>;

struct Spread {
    // The sum of the weights, of which the particle's own is 1; or 0 if the search gave up.
    weight: f32,
    // From the particle.
    mean: vec3f,
    // xx, yy and zz.
    variance: vec3f,
    // yz, zx and xy.
    covariance: vec3f,
}

// Y and Z within the cell.
fn steps_across(across: u32) -> vec2f {
    return vec2f(vec2i(vec2u(across >> 8u, across) & vec2u(0xffu)));
}

// Weighs neighbours by (1 - d²)³ out to `reach` cells, which is the unit of the result.
fn spread_around(own: Neighbour, slot: u32, reach: f32) -> Spread {
    let within = vec3f(f32((own.along >> 8u) & 0xffu), steps_across(own.across)) * (1.0 / CELL_STEPS);
    let per_step = 1.0 / (reach * CELL_STEPS);
    let total = slot_starts[search.slots];
    let low = floor_int(within.yz - reach);
    let high = floor_int(within.yz + reach);
    var sums = Spread();
    var candidates = 0u;
    for (var z = low.y; z <= high.y; z++) {
        for (var y = low.x; y <= high.x; y++) {
            let row = bitcast<vec2u>(vec2i(y, z));
            let corner = vec2f(vec2i(y, z)) - within.yz;
            let gap = max(max(corner, -1.0 - corner), vec2f(0.0));
            let chord = reach * reach - dot(gap, gap);
            let ends = floor_int(within.x + sqrt(max(chord, 0.0)) * vec2f(-1.0, 1.0));
            let first_slot = wrap_slot(slot + slot_step(vec3u(bitcast<u32>(ends.x), row)));
            let end_slot = wrap_slot(first_slot + u32(ends.y - ends.x) + 1u);
            // A row may run over the table's end, and on from its start.
            let first = slot_starts[first_slot];
            let last = slot_starts[end_slot] + select(0u, total, end_slot < first_slot);
            let count = select(0u, last - first, chord > 0.0);
            candidates += count;
            let end = select(first + count, first, candidates > MOST_CANDIDATES);
            let tag = own.across + row_tag(row);
            let origin = corner * CELL_STEPS;
            for (var next = first; next < end; next++) {
                let place = min(next, next - total);
                let along = neighbours[place].along;
                let across = neighbours[place].across;
                let x = bitcast<i32>(along - (own.along & ~0xffu)) >> 8u;
                let offset = vec3f(f32(x), origin + steps_across(across)) * per_step;
                let falloff = max(1.0 - dot(offset, offset), 0.0);
                // A float's bits are nearly its logarithm.
                let larger = i32(along & 0xffu) - i32(own.along & 0xffu);
                let volume = min(bitcast<f32>((127i << 23u) + larger * i32(3.0 * 8388608.0 / SIZE_STEPS)), HEAVIEST);
                let weight = select(0.0, falloff * falloff * falloff * volume, ((across ^ tag) & TAG_BITS) == 0u);
                let weighted = offset * weight;
                sums.weight += weight;
                sums.mean += weighted;
                sums.variance += weighted * offset;
                sums.covariance += weighted.yzx * offset.zxy;
            }
        }
    }
    if candidates > MOST_CANDIDATES {
        return Spread();
    }
    let share = 1.0 / max(sums.weight, 1.0);
    let mean = sums.mean * share;
    let variance = sums.variance * share - mean * mean;
    return Spread(sums.weight, mean, variance, sums.covariance * share - mean.yzx * mean.zxy);
}

struct Principal {
    // Perpendicular, right-handed and of unit length.
    axes: mat3x3f,
    // The standard deviation along each.
    deviations: vec3f,
    // The same, least first.
    ordered: vec3f,
}

// Jacobi's method. Each step turns about the third axis until the first two do not covary, and then cycles the axes.
fn principal_of(spread: Spread) -> Principal {
    var diagonal = spread.variance;
    var rest = spread.covariance;
    var x = vec3f(1.0, 0.0, 0.0);
    var y = vec3f(0.0, 1.0, 0.0);
    for (var step = 0; step < 12; step++) {
        let apart = diagonal.y - diagonal.x;
        let twice = select(2.0, -2.0, apart < 0.0) * rest.z;
        let tangent = twice / (abs(apart) + sqrt(apart * apart + twice * twice) + 1e-12);
        let cosine = inverseSqrt(1.0 + tangent * tangent);
        let turned = (y + tangent * x) * cosine;
        y = cross(x, y);
        x = turned;
        diagonal = vec3f(diagonal.y + tangent * rest.z, diagonal.z, diagonal.x - tangent * rest.z);
        rest = vec3f(rest.y - tangent * rest.x, 0.0, rest.x + tangent * rest.y) * cosine;
        // Rounding would otherwise grow with each product.
        y = normalize(y);
        x = normalize(x);
    }
    let deviations = sqrt(max(diagonal, vec3f(0.0)));
    let least = min(min(deviations.x, deviations.y), deviations.z);
    let greatest = max(max(deviations.x, deviations.y), deviations.z);
    let middle = deviations.x + deviations.y + deviations.z - least - greatest;
    return Principal(mat3x3f(x, y, cross(x, y)), deviations, vec3f(least, middle, greatest));
}
