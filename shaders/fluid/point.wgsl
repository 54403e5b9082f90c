// The smooth surface at one pixel: a blend of the nodes around it that are on its own layer.

import package::fluid::surface::{
    COLORED, FARTHEST_OUTWARD, LEVEL_FADE, Node, ONLY_LAYER, belonging, q_per_unit, smoothing_level, surface, tolerance,
};
import package::common::grid::{grid_at, nearest_cell};
import package::common::job::{
    flip_depth, job, on_raster, pixel_index, pixels_per_unit, unproject,
};
import package::common::keys::{key_depth, key_size, size_radius};
import package::common::particles::{actor_of, particle_color, unpack_color};

// Whether the surface is smoothed at all.
override SMOOTH: bool;

@group(0) @binding(16) var<storage> keys: array<u32>;
@group(0) @binding(17) var<storage> winners: array<u32>;
@group(0) @binding(27) var<storage> nodes: array<Node>;
@group(0) @binding(28) var<storage> node_colors: array<vec2u>;

// How far out from the middle of the fluid around it the outline is, in deviations of the blur, along a straight
// edge. It is just inside the notches between particles. After Zhu and Bridson, "Animating Sand as a Fluid", 2005.
const OUTLINE: f32 = 0.8;

// Weighted sums over nodes.
struct Blend {
    // The depth behind the pixel's own in drawn radii, the slope, and the weight.
    plane: vec4f,
    // As a node's edge, in deviations.
    air: vec4f,
    color: vec4f,
}

fn plus(sum: Blend, other: Blend, weight: f32) -> Blend {
    return Blend(sum.plane + weight * other.plane, sum.air + weight * other.air, sum.color + weight * other.color);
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
    let air = unpack4x8snorm(edge);
    let behind = (nodes[slot].q - probe.q) * probe.per_q + dot(slope, offset);
    // No node lies beyond an edge, so each carries its distance out to the pixel.
    let growth = offset * (min(1.3 * air.z, 1.0) / probe.deviation);
    let outward = air.xy * FARTHEST_OUTWARD + growth;
    let trim = air.w * (FARTHEST_OUTWARD + dot(growth, air.xy) / (dot(air.xy, air.xy) + 0.02));
    var node = Blend(vec4f(behind, slope, 1.0), vec4f(outward, air.z, trim), vec4f(0.0));
    if COLORED {
        node.color = unpack_color(node_colors[slot]);
    }
    return plus(Blend(), node, belonging(0.75 * behind * tolerance(slope, per_cell)));
}

fn blend_level(probe: Probe, level: u32) -> Blend {
    let grid = grid_at(level);
    let position = probe.position / grid.cell - 0.5;
    let per_cell = grid.cell * probe.per_pixel;
    var sum = Blend();
    for (var corner = 0; corner < 4; corner++) {
        let cell = vec2i(floor(position)) + vec2i(corner & 1, corner >> 1u);
        let tent = 1.0 - abs(position - vec2f(cell));
        let offset = (position - vec2f(clamp(cell, vec2i(0), grid.size - 1))) * per_cell;
        let slot = 2u * nearest_cell(grid, cell);
        let edge = nodes[slot].edge;
        var node = Blend();
        if edge != 0u {
            node = weigh_node(probe, slot, edge, offset, per_cell);
        }
        if (edge & ONLY_LAYER) == 0u {
            let other = nodes[slot + 1u].edge;
            if other != 0u {
                // Both layers may be this surface, on a steep slope. Together they count as one.
                let far = weigh_node(probe, slot + 1u, other, offset, per_cell);
                let both = plus(node, far, 1.0);
                node = plus(Blend(), both, max(node.plane.w, far.plane.w) / max(both.plane.w, 1e-9));
            }
        }
        sum = plus(sum, node, tent.x * tent.y);
    }
    return sum;
}

// How much deeper the next pixel is, or a large number if it is empty.
fn raw_rise(probe: Probe, pixel: vec2i) -> f32 {
    var key = 0u;
    if on_raster(pixel) {
        key = keys[pixel_index(pixel)];
    }
    return select((flip_depth(key_depth(key)) - probe.q) * probe.per_q, 1e6, key == 0u);
}

fn raw_slope(probe: Probe, pixel: vec2i, axis: vec2i) -> f32 {
    let after = raw_rise(probe, pixel + axis);
    let before = -raw_rise(probe, pixel - axis);
    let least = select(before, after, abs(after) < abs(before));
    if abs(least) > 1.0 {
        return 0.0;
    }
    return select(least, 0.5 * (after + before), abs(after - before) < probe.per_pixel) / probe.per_pixel;
}

struct SurfacePoint {
    z: f32,
    // In view space.
    normal: vec3f,
    color: vec4f,
    drawn_radius: f32,
    // 1 on a lone droplet, which keeps its own shape, and 0 on a body of fluid.
    lone: f32,
    // From 0 inside a body of fluid to 1 at its edge.
    edge: f32,
    // The part of the pixel that is inside the outline.
    cover: f32,
}

fn surface_point(position: vec2f, key: u32) -> SurfacePoint {
    let z = key_depth(key);
    let radius = size_radius(key_size(key));
    let per_pixel = 1.0 / (radius * pixels_per_unit(z));
    let deviation = max(surface.smoothing, 1.4 * per_pixel);
    let probe = Probe(position, flip_depth(z), per_pixel, 1.0 / (radius * q_per_unit(z)), deviation);
    var sum = Blend();
    if SMOOTH {
        let level = smoothing_level(z, radius);
        let fade = saturate((fract(level) - 1.0) / LEVEL_FADE + 1.0);
        for (var step = 0u; step <= u32(fade > 0.0); step++) {
            sum = plus(sum, blend_level(probe, u32(level) + step), select(1.0 - fade, fade, step == 1u));
        }
    }
    let mean = plus(Blend(), sum, 1.0 / max(sum.plane.w, 1e-9));
    let lone = smoothstep(0.68, 0.84, mean.air.z);

    // A thread or a droplet reaches one drawn radius from its middle.
    let thin = smoothstep(0.45, 0.7, mean.air.z);
    let outline = max(mix(OUTLINE * deviation, 1.0, thin), 1.0);
    let outward = mean.air.xy * (deviation / outline);
    // The beads along an edge are trimmed where the background is all that they hide.
    let inside = max(OUTLINE * deviation, 1.0) - mean.air.w * deviation * (1.0 - lone);
    let cover = saturate(inside / (0.7 * per_pixel) + 1.0);
    // An edge rolls away like the side of a cylinder.
    let reach = min(dot(outward, outward), 1.0);
    var slope = mean.plane.yz + outward * sqrt(sqrt(reach) / (1.08 - reach));

    var behind = mean.plane.x;
    var color = select(surface.color, mean.color, COLORED);
    // A droplet keeps its own shape, and so does a pixel with no node on its layer.
    let own = max(lone, 1.0 - saturate(sum.plane.w * 50.0));
    if own > 0.0 {
        let pixel = vec2i(position);
        behind *= 1.0 - own;
        slope = mix(slope, vec2f(raw_slope(probe, pixel, vec2i(1, 0)), raw_slope(probe, pixel, vec2i(0, 1))), own);
        if COLORED {
            let index = winners[pixel_index(pixel)];
            color = mix(color, particle_color(actor_of(index), index), own);
        }
    }

    let tilt = vec2f(job.focal.x * slope.x, dot(job.focal.yz, slope)) / job.focal.w;
    let normal = normalize(vec3f(tilt, -1.0 - dot(tilt, unproject(position)) * job.unfocal.w));
    let edge = saturate(2.5 * mean.air.z);
    return SurfacePoint(max(z + behind * radius, job.near.x), normal, color, radius, lone, edge, cover);
}
