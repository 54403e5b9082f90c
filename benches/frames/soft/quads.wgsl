// Mizzle's default sprite: a round puff that fades over its radius before the scene.

struct Constants {
    // Clip space for a unit of X and of Y.
    focal: vec2f,
    near: f32,
    radius: f32,
}

@group(0) @binding(0) var<uniform> constants: Constants;
@group(0) @binding(1) var depth: texture_depth_2d;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(linear) offset: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) z: f32,
}

// The centre is in view space, with the distance as z.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) centre: vec3f, @location(1) color: vec4f) -> Corner {
    let offset = 2.0 * vec2f(vec2u(index, index >> 1u) & vec2u(1u)) - 1.0;
    let alpha = color.a * saturate((centre.z - constants.near) / (1.5 * constants.radius));
    let clip = (centre.xy + constants.radius * offset) * constants.focal / centre.z;
    return Corner(vec4f(clip, 0.0, 1.0), offset, vec4f(color.rgb * alpha, alpha), centre.z);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    let inside = max(1.0 - dot(corner.offset, corner.offset), 0.0);
    let scene = constants.near / max(1.0 - textureLoad(depth, vec2i(corner.position.xy), 0), 1e-9);
    return corner.color * (inside * inside * (3.0 - 2.0 * inside) * saturate((scene - corner.z) / constants.radius));
}
