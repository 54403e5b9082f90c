// The smooth surface at one pixel of the raster.

import package::common::convert::unpack_fractions;

struct Spot {
    // z, the slope in x and y, and the thickness along z.
    geometry: vec4f,
    // x: how much the pixel keeps its particle's own shape instead. y: 1 on a lone droplet, 0 on a body of fluid.
    // z: from 0 inside a body to 1 at its edge. w: how far inside the outline it is, in drawn radii, up to 1.
    edge: vec4f,
    // See look.wgsl.
    paint: mat2x4f,
}

// Where a pixel's own particle is: z, and the slope in x and y.
fn with_own_shape(smoothed: Spot, own: vec3f) -> Spot {
    let shape = mix(smoothed.geometry.xyz, own, smoothed.edge.x);
    return Spot(vec4f(shape, smoothed.geometry.w), smoothed.edge, smoothed.paint);
}

// The bits of a spot that the scene hides.
const HIDDEN: vec4u = vec4u(0u);

fn pack_spot(spot: Spot, unit: f32) -> vec4u {
    let lengths = vec2f(min(spot.geometry.w / unit, 65000.0), spot.edge.w);
    let slope = clamp(spot.geometry.yz, vec2f(-100.0), vec2f(100.0));
    let edge = pack4x8unorm(vec4f(spot.edge.xyz, 1.0));
    return vec4u(bitcast<u32>(spot.geometry.x), pack2x16float(slope), pack2x16float(lengths), edge);
}

fn unpack_spot(bits: vec4u, unit: f32) -> Spot {
    let lengths = unpack2x16float(bits.z);
    let geometry = vec4f(bitcast<f32>(bits.x), unpack2x16float(bits.y), lengths.x * unit);
    return Spot(geometry, vec4f(unpack_fractions(bits.w).xyz, lengths.y), mat2x4f());
}
