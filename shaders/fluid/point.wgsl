// The smooth surface at one pixel: a blend of the nodes around it that are on its own layer.

import package::fluid::surface::{
    COLORED, LEVEL_FADE, Node, belonging, q_per_unit, smoothing_level, surface, tolerance,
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

// The slope that an edge gains as it rolls away.
const EDGE_ROLL: f32 = 6.0;

// Weighted sums over nodes.
struct Blend {
    // The depth behind the pixel's own in drawn radii, the slope, and the weight.
    plane: vec4f,
    // The direction and share of the open air.
    air: vec3f,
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
}

fn weigh_node(probe: Probe, slot: u32, edge: u32, offset: vec2f, per_cell: f32) -> Blend {
    let slope = unpack2x16float(nodes[slot].slope);
    let air = unpack4x8snorm(edge).xyz;
    let behind = (nodes[slot].q - probe.q) * probe.per_q + dot(slope, offset);
    var node = Blend(vec4f(behind, slope, 1.0), air, vec4f(0.0));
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
        if (edge >> 24u) != 64u && nodes[slot + 1u].edge != 0u {
            // Both layers may be this surface, on a steep slope. Together they count as one.
            let far = weigh_node(probe, slot + 1u, nodes[slot + 1u].edge, offset, per_cell);
            let both = plus(node, far, 1.0);
            node = plus(Blend(), both, max(node.plane.w, far.plane.w) / max(both.plane.w, 1e-9));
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
}

fn surface_point(position: vec2f, key: u32) -> SurfacePoint {
    let pixel = vec2i(position);
    let z = key_depth(key);
    let radius = size_radius(key_size(key));
    let probe = Probe(position, flip_depth(z), 1.0 / (radius * pixels_per_unit(z)), 1.0 / (radius * q_per_unit(z)));

    var sum = Blend();
    if SMOOTH {
        let level = smoothing_level(z, radius);
        let fade = saturate((fract(level) - 1.0) / LEVEL_FADE + 1.0);
        for (var step = 0u; step <= u32(fade > 0.0); step++) {
            sum = plus(sum, blend_level(probe, u32(level) + step), select(1.0 - fade, fade, step == 1u));
        }
    }
    let mean = plus(Blend(), sum, 1.0 / max(sum.plane.w, 1e-9));
    // The share of air around a lone particle of this size: 1 less the kernel's weight over its disc.
    let disc = 1.0 - min(0.098 / (surface.smoothing * surface.smoothing + 1e-6), 1.0);
    let alone = disc * disc * disc;
    let lone = smoothstep(0.55, 0.95, mean.air.z / max(alone, 0.8));
    let own = max(lone, 1.0 - saturate(sum.plane.w * 50.0));

    var behind = mean.plane.x;
    var slope = mean.plane.yz + mean.air.xy * (EDGE_ROLL * mean.air.z);
    var color = select(surface.color, mean.color, COLORED);
    if own > 0.0 {
        behind *= 1.0 - own;
        slope = mix(slope, vec2f(raw_slope(probe, pixel, vec2i(1, 0)), raw_slope(probe, pixel, vec2i(0, 1))), own);
        if COLORED {
            let index = winners[pixel_index(pixel)];
            color = mix(color, particle_color(actor_of(index), index), own);
        }
    }

    let smooth_z = max(z + behind * radius, job.near.x);
    let tilt = vec2f(job.focal.x * slope.x, dot(job.focal.yz, slope)) / job.focal.w;
    let normal = normalize(vec3f(tilt, -1.0 - dot(tilt, unproject(position)) * job.unfocal.w));
    return SurfacePoint(smooth_z, normal, color, radius, lone, saturate(2.5 * mean.air.z));
}
