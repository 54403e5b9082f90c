// A job is one set of particles seen through one camera. Its area is the part of the viewport that they may cover, and
// its raster is that area, perhaps downsampled. Pixels count from the area's corner.
//
// View space is in world units, with X along the raster's rows, Y down its columns and Z away from the eye. `z` is
// depth along that axis. `q` is depth in the form in which a plane is linear across the raster: -1/z in perspective,
// and z in an orthographic view.

const LEVELS: u32 = 12u;
const INFINITY: f32 = 3e38;

struct Job {
    // Pixels for a unit of X, the skew, and pixels for a unit of Y; then their geometric mean.
    focal: vec4f,
    // The inverse of the first three; then 1 in perspective and 0 otherwise.
    unfocal: vec4f,
    // The depth buffer's value is this times (x, y, q, 1).
    depth_plane: vec4f,
    // Where view space has its origin, from the host's.
    eye: vec4f,
    principal: vec2f,
    size: vec2i,
    // Every particle's footprint lies between these.
    bounds_low: vec2i,
    bounds_high: vec2i,
    // The area in the host's images.
    area_origin: vec2i,
    area_size: vec2i,
    // The viewport's first pixel, which is not past the area's.
    viewport_corner: vec2i,
    viewport_size: vec2i,
    // One over the size of the host's images.
    color_source_texel: vec2f,
    depth_source_texel: vec2f,
    // The first cell of each level in a pyramid; see grid.wgsl.
    level_starts: array<vec4u, 3>,
    tiles: vec2u,
    downsample: i32,
    // The depth buffer's value at the near plane, 0 or 1.
    near_depth: f32,
    // The least and greatest z of the near plane, which may be oblique.
    near: vec2f,
    // Added to z, it gives the distance from the host's camera.
    z_offset: f32,
    // The surface is kept this far behind the scene, so that it is smoothed before the scene cuts it.
    scene_margin: f32,
    // The job's actor, if it has only one.
    only_actor: u32,
    first_chunk: u32,
    chunk_count: u32,
    particle_count: u32,
    // The levels that the particles' sizes call for.
    finest_level: u32,
    coarsest_level: u32,
    // The blocks that large particles may cover; see queue.wgsl.
    block_budget: u32,
    // Drawn radii are typical_radius * 2^((code - TYPICAL_CODE) * radius_step); see keys.wgsl.
    typical_radius: f32,
    radius_step: f32,
    // The thickness of one count in the volume grid.
    thickness_unit: f32,
    thickness_bias: u32,
    // A fluid's settings of these names.
    blend: u32,
    refraction_downsample: i32,
    // One over depth_plane.z.
    q_per_depth: f32,
    // No particle begins before this z.
    nearest: f32,
    // Not 0 if the near plane may be in a fluid.
    submerged: u32,
}

@group(0) @binding(0) var<uniform> job: Job;

// The one number that a dispatch or draw may be given.
var<immediate> argument: u32;

fn is_perspective() -> bool {
    return job.unfocal.w != 0.0;
}

// What perspective divides by.
fn divisor(z: f32) -> f32 {
    return select(1.0, z, is_perspective());
}

// Turns z into q, and q into z.
fn flip_depth(depth: f32) -> f32 {
    return select(depth, -1.0 / depth, is_perspective());
}

fn project(point: vec3f) -> vec2f {
    return vec2f(dot(job.focal.xy, point.xy), job.focal.z * point.y) * (1.0 / divisor(point.z)) + job.principal;
}

// X and Y at a divisor of 1.
fn unproject(pixel: vec2f) -> vec2f {
    let offset = pixel - job.principal;
    return vec2f(dot(job.unfocal.xy, offset), job.unfocal.z * offset.y);
}

fn view_point(pixel: vec2f, z: f32) -> vec3f {
    return vec3f(unproject(pixel) * divisor(z), z);
}

// The step along a pixel's ray for one unit of z.
fn view_ray(pixel: vec2f) -> vec3f {
    return vec3f(unproject(pixel) * job.unfocal.w, 1.0);
}

fn pixels_per_unit(z: f32) -> f32 {
    return job.focal.w / divisor(z);
}

fn to_device_depth(pixel: vec2f, z: f32) -> f32 {
    return saturate(dot(job.depth_plane, vec4f(pixel, flip_depth(z), 1.0)));
}

fn device_to_q(pixel: vec2f, depth: f32) -> f32 {
    return (depth - job.depth_plane.w - dot(job.depth_plane.xy, pixel)) * job.q_per_depth;
}

// For a q that may be at infinity, or before the eye.
fn q_to_z(q: f32) -> f32 {
    return select(max(flip_depth(q), 0.0), INFINITY, is_perspective() && q > -1e-30);
}

fn near_z(pixel: vec2f) -> f32 {
    return clamp(q_to_z(device_to_q(pixel, job.near_depth)), job.near.x, job.near.y);
}

fn on_raster(pixel: vec2i) -> bool {
    return all(vec2u(pixel) < vec2u(job.size));
}

// A point of the picture, from 0 to 1 across the viewport.
fn viewport_fraction(position: vec2f) -> vec2f {
    return (position - vec2f(job.viewport_corner)) / vec2f(job.viewport_size);
}

// Whether any particle may cover a cell of this width.
fn in_bounds(cell: vec2i, width: i32) -> bool {
    return all((cell + 1) * width > job.bounds_low) && all(cell * width < job.bounds_high);
}

fn pixel_index(pixel: vec2i) -> u32 {
    return u32(pixel.y * job.size.x + pixel.x);
}

// Long dispatches are folded into rows, because an axis holds at most 65,535 workgroups.
const GROUP_SIZE: u32 = 64u;
const GROUPS_PER_ROW: u32 = 32768u;

fn fold(groups: u32) -> vec4u {
    let rows = groups / GROUPS_PER_ROW + 1u;
    return vec4u((groups + rows - 1u) / rows, rows, 1u, 0u);
}

fn group_index(group: vec3u, groups: vec3u) -> u32 {
    return group.y * groups.x + group.x;
}
