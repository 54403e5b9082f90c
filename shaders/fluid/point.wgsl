// The smooth surface at one pixel: a blend of the nodes around it that are on its own layer.

import package::common::convert::{floor_int, power_of_two, unpack_signed_fractions};
import package::common::grid::{BASE_LEVEL, Grid, cell_index, grid_at, level_size};
import package::common::job::{INFINITY, flip_depth, job, on_raster, pixel_index, pixels_per_unit};
import package::common::keys::{key_depth, key_size, size_radius};
import package::common::samplers::linear_sampler;
import package::fluid::look::{PackedPaint, particle_paint, unpack_paint};
import package::fluid::spot::Spot;
import package::fluid::surface::{COLORED, FARTHEST_OUTWARD, IS_NODE, LEVEL_FADE, Node, ONLY_LAYER};
import package::fluid::surface::{q_per_unit, smoothing_level, surface, tolerance};
import package::fluid::volume::PIGMENT;

// Whether the surface is smoothed at all.
override SMOOTH: bool;

@group(0) @binding(16) var<storage> keys: array<u32>;
@group(0) @binding(17) var<storage> winners: array<u32>;
@group(0) @binding(22) var thickness: texture_2d<f32>;
@group(0) @binding(27) var<storage> nodes: array<Node>;
@group(0) @binding(28) var<storage> node_colors: array<PackedPaint>;

// How far out from the middle of the fluid around it the outline is, in deviations of the blur, along a straight
// edge. It is just inside the notches between particles. After Zhu and Bridson, "Animating Sand as a Fluid", 2005.
const OUTLINE: f32 = 0.8;

// A node whose plane is this many drawn radii from a pixel is not on its layer.
const FARTHEST_PLANE: f32 = 2.8;

// Weighted sums over nodes.
struct Blend {
    // The depth behind the pixel's own in drawn radii, the slope, and the weight.
    plane: vec4f,
    // As a node's edge, in deviations.
    air: vec4f,
    paint: mat2x4f,
}

fn plus(sum: Blend, other: Blend, weight: f32) -> Blend {
    return Blend(sum.plane + weight * other.plane, sum.air + weight * other.air, sum.paint + weight * other.paint);
}

fn times(blend: Blend, weight: f32) -> Blend {
    return Blend(weight * blend.plane, weight * blend.air, weight * blend.paint);
}

// A pixel of the particles' own surface.
struct Probe {
    position: vec2f,
    q: f32,
    // A pixel's width, and a unit of q, in drawn radii.
    per_pixel: f32,
    per_q: f32,
    // The blur's deviation, which is never much under a cell, in drawn radii.
    deviation: f32,
}

fn weigh_node(probe: Probe, slot: u32, edge: u32, offset: vec2f, per_cell: f32) -> Blend {
    let slope = unpack2x16float(nodes[slot].slope);
    let behind = (nodes[slot].q - probe.q) * probe.per_q + dot(slope, offset);
    var node = Blend(vec4f(behind, slope, 1.0), vec4f(0.0), mat2x4f());
    if (edge & ~(IS_NODE | ONLY_LAYER)) != 0u {
        // No node lies beyond an edge, so each carries its distances out to the pixel.
        let air = unpack_signed_fractions(edge);
        let growth = offset * (min(1.3 * air.z, 1.0) / probe.deviation);
        let trim = air.w * (FARTHEST_OUTWARD + dot(growth, air.xy) / (dot(air.xy, air.xy) + 0.02));
        node.air = vec4f(air.xy * FARTHEST_OUTWARD + growth, air.z, trim);
    }
    if COLORED && edge != 0u {
        node.paint = unpack_paint(node_colors[slot]);
    }
    // The weight falls steeply, so that a droplet's plane that passes near the pixel loses to the pixel's own.
    let away = behind * tolerance(slope, per_cell);
    let closeness = saturate(1.0 - away * away * (1.0 / (FARTHEST_PLANE * FARTHEST_PLANE)));
    let fourth = closeness * closeness * closeness * closeness;
    return times(node, select(0.0, fourth * fourth, edge != 0u));
}

fn weigh_cell(probe: Probe, grid: Grid, position: vec2f, corner: vec2i) -> Blend {
    let cell = clamp(corner, vec2i(0), grid.size - 1);
    let per_cell = grid.cell * probe.per_pixel;
    let offset = (position - vec2f(cell)) * per_cell;
    let slot = 2u * cell_index(grid, cell);
    let edge = nodes[slot].edge;
    var node = weigh_node(probe, slot, edge, offset, per_cell);
    if (edge & ONLY_LAYER) == 0u {
        // Both layers may be this surface, on a steep slope. Together they count as one.
        let far = weigh_node(probe, slot + 1u, nodes[slot + 1u].edge, offset, per_cell);
        let both = plus(node, far, 1.0);
        node = times(both, max(node.plane.w, far.plane.w) / max(both.plane.w, 1e-9));
    }
    return node;
}

fn blend_level(probe: Probe, level: u32) -> Blend {
    let grid = grid_at(level);
    let position = probe.position * grid.per_pixel - 0.5;
    let corner = floor_int(position);
    let after = position - vec2f(corner);
    let before = 1.0 - after;
    var sum = times(weigh_cell(probe, grid, position, corner), before.x * before.y);
    sum = plus(sum, weigh_cell(probe, grid, position, corner + vec2i(1, 0)), after.x * before.y);
    sum = plus(sum, weigh_cell(probe, grid, position, corner + vec2i(0, 1)), before.x * after.y);
    return plus(sum, weigh_cell(probe, grid, position, corner + 1), after.x * after.y);
}

// An image with a texel for each cell of the base level, at a point of the raster.
fn read_base_level(image: texture_2d<f32>, position: vec2f) -> vec4f {
    let texel = clamp(position * power_of_two(-i32(BASE_LEVEL)), vec2f(0.5), vec2f(level_size(BASE_LEVEL)) - 0.5);
    return textureSampleLevel(image, linear_sampler, texel / vec2f(textureDimensions(image)), 0.0);
}

// The mean colour along the ray, and the thickness along z.
fn read_thickness(position: vec2f) -> vec4f {
    let value = read_base_level(thickness, position);
    return vec4f(value.rgb, value.a * job.typical_radius);
}

fn spot_at(pixel: vec2i, key: u32) -> Spot {
    let position = vec2f(pixel) + 0.5;
    let z = key_depth(key);
    let radius = size_radius(key_size(key));
    let per_pixel = 1.0 / (radius * pixels_per_unit(z));
    let deviation = max(surface.smoothing, 1.4 * per_pixel);
    let probe = Probe(position, flip_depth(z), per_pixel, 1.0 / (radius * q_per_unit(z)), deviation);
    var sum = Blend();
    if SMOOTH {
        let level = smoothing_level(z, radius);
        let fade = saturate((fract(level) - 1.0) * (1.0 / LEVEL_FADE) + 1.0);
        let first = u32(floor_int(vec2f(level)).x);
        for (var step = 0u; step <= u32(fade > 0.0); step++) {
            sum = plus(sum, blend_level(probe, first + step), select(1.0 - fade, fade, step == 1u));
        }
    }
    let mean = times(sum, 1.0 / max(sum.plane.w, 1e-9));
    var slope = mean.plane.yz;
    var lone = 0.0;
    var inside = 1.0;
    if mean.air.z > 0.0 {
        lone = smoothstep(0.68, 0.84, mean.air.z);
        // An edge rolls away like the side of a cylinder. A thread reaches one drawn radius from its middle.
        let outline = max(OUTLINE * deviation, 1.0);
        let outward = mean.air.xy * (deviation / mix(outline, 1.0, smoothstep(0.45, 0.7, mean.air.z)));
        let reach = min(dot(outward, outward), 1.0);
        slope += outward * sqrt(sqrt(reach) / (1.08 - reach));
        // The beads along an edge are trimmed where the background is all that they hide.
        inside = min(outline - mean.air.w * deviation * (1.0 - lone), 1.0);
    }

    // A droplet keeps its own shape, and so does a pixel with no node on its layer.
    let own = max(lone, 1.0 - saturate(sum.plane.w * 2000.0));
    let along = read_thickness(position);
    var paint = mat2x4f(surface.color, vec4f(0.0));
    if COLORED {
        paint = mean.paint;
        if own > 0.0 {
            paint += own * (particle_paint(winners[pixel_index(pixel)]) - paint);
        }
    }
    if PIGMENT {
        paint[0] = vec4f(along.rgb, paint[0].a);
    }
    // A z of 0 would mean no spot.
    let smooth_z = max(z + mean.plane.x * (1.0 - own) * radius, max(job.near.x, 1e-6 * radius));
    return Spot(vec4f(smooth_z, slope, along.a), vec4f(own, lone, saturate(2.5 * mean.air.z), inside), paint);
}

// How much deeper than z the next pixel is, or a large number if it is empty.
fn raw_rise(pixel: vec2i, z: f32) -> f32 {
    var key = 0u;
    if on_raster(pixel) {
        key = keys[pixel_index(pixel)];
    }
    return select(key_depth(key) - z, 0.25 * INFINITY, key == 0u);
}

// The slope of the particles' own surface along an axis, from the side that is on the same particle.
fn raw_slope(pixel: vec2i, key: u32, axis: vec2i) -> f32 {
    let z = key_depth(key);
    let after = raw_rise(pixel + axis, z);
    let before = -raw_rise(pixel - axis, z);
    let least = select(before, after, abs(after) < abs(before));
    let scale = pixels_per_unit(z);
    if abs(least) > size_radius(key_size(key)) {
        return 0.0;
    }
    return select(least, 0.5 * (after + before), abs(after - before) < 1.0 / scale) * scale;
}
