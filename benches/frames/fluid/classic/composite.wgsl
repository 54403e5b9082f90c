// Shades the fluid over the scene: refraction, absorption, a Fresnel reflection of a plain sky, and a highlight. A
// thread takes four neighbouring pixels, and leaves those without fluid as they are.

@group(0) @binding(1) var<storage> smoothed: array<vec4f>;
@group(0) @binding(2) var<storage> thickness: array<u32>;
@group(0) @binding(3) var background: texture_2d<f32>;
@group(0) @binding(4) var scene_depth: texture_depth_2d;
@group(0) @binding(5) var picture: texture_storage_2d<rgba16float, write>;

// For each particle radius of thickness.
const ABSORPTION = vec3f(2.9, 0.92, 0.6) / 60.0;
const SKY = vec3f(0.25, 0.45, 0.9);
const HORIZON = vec3f(0.9, 0.95, 1.0);
const SUN = vec3f(0.4, 0.8, 0.45);

// The smaller of the steps to the two neighbours, so that silhouettes bend no normal.
fn slopes(before: vec4f, depths: vec4f, after: vec4f) -> vec4f {
    let step = select(after - depths, depths - before, abs(depths - before) < abs(after - depths));
    return select(step, vec4f(0.0), abs(step) > 0.5 * depths);
}

// In particle radii, interpolated from half size.
fn thickness_at(pixel: vec2i) -> f32 {
    let place = pixel + APRON - 1;
    let stride = constants.stride >> 1u;
    let first = (place.y >> 1u) * stride + (place.x >> 1u);
    let upper = vec2f(vec2u(thickness[first], thickness[first + 1]));
    let lower = vec2f(vec2u(thickness[first + stride], thickness[first + stride + 1]));
    let share = 0.25 + 0.5 * vec2f(place & vec2i(1));
    let row = mix(upper, lower, share.y);
    return mix(row.x, row.y, share.x) / THICKNESS_STEPS;
}

fn shade(pixel: vec2i, depth: f32, slope: vec2f) {
    if depth == 0.0 || 1.0 - constants.near / depth > textureLoad(scene_depth, pixel, 0) {
        return;
    }
    let offset = vec2f(pixel) + 0.5 - 0.5 * vec2f(constants.size);
    let ray = normalize(vec3f(offset.x, -offset.y, -constants.focal));
    let normal = normalize(vec3f(vec2f(slope.x, -slope.y) * constants.focal, depth + dot(offset, slope)));
    let radii = thickness_at(pixel);

    let bend = (refract(ray, normal, 1.0 / 1.333) - ray).xy * vec2f(1.0, -1.0);
    let shift = vec2i(bend * 0.25 * radii * constants.radius * constants.focal / depth);
    let behind = textureLoad(background, clamp(pixel + shift, vec2i(0), constants.size - 1), 0).rgb;

    let mirrored = (vec4f(reflect(ray, normal), 0.0) * constants.view).xyz;
    let sky = mix(HORIZON, SKY, abs(mirrored.y));
    let highlight = pow(max(dot(mirrored, normalize(SUN)), 1e-3), 200.0);
    let grazing = saturate(1.0 + dot(ray, normal));
    let fresnel = 0.02 + 0.98 * grazing * grazing * grazing * grazing * grazing;
    textureStore(picture, pixel, vec4f(mix(behind * exp(-ABSORPTION * radii), sky, fresnel) + highlight, 1.0));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy) * vec2i(4, 1);
    if any(pixel >= constants.size) {
        return;
    }
    let quad = quad_index(pixel);
    let depths = smoothed[quad];
    if any(depths != vec4f(0.0)) {
        let quads_in_row = constants.stride >> 2u;
        let across = slopes(vec4f(smoothed[quad - 1].w, depths.xyz), depths, vec4f(depths.yzw, smoothed[quad + 1].x));
        let down = slopes(smoothed[quad - quads_in_row], depths, smoothed[quad + quads_in_row]);
        shade(pixel, depths.x, vec2f(across.x, down.x));
        shade(pixel + vec2i(1, 0), depths.y, vec2f(across.y, down.y));
        shade(pixel + vec2i(2, 0), depths.z, vec2f(across.z, down.z));
        shade(pixel + vec2i(3, 0), depths.w, vec2f(across.w, down.w));
    }
}
