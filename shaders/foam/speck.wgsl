// Adds one speck to the sums of the pixels that it covers.

import package::common::convert::floor_int;
import package::common::job::{flip_depth, job, pixel_index, pixels_per_unit, project};
import package::common::keys::key_depth;
import package::common::scene::scene_q;
import package::common::tiles::TILE_LEVEL;
import package::fluid::look::FluidBlock;
import package::foam::common::{SPECK_STEPS, WHITE_OUT, foam};

// In pixels.
const SMALLEST_SPECK: f32 = 0.9;
const LARGEST_SPECK: f32 = 16.0;
// Spray is drawn along the way that it flies in this many seconds, each way.
const EXPOSURE: f32 = 0.003;

@group(0) @binding(16) var<storage> keys: array<u32>;
@group(0) @binding(17) var<storage, read_write> touched: array<u32>;
@group(0) @binding(20) var<storage, read_write> specks: array<array<atomic<u32>, 3>>;

// How far under the fluid's surface a point is, along z.
fn depth_under(pixel: vec2f, z: f32) -> f32 {
    let place = (pixel + vec2f(foam.fluid_corner)) / f32(foam.fluid_downsample);
    let cell = floor_int(clamp(place, vec2f(0.0), vec2f(foam.fluid_size - 1)));
    if foam.fluid_size.x == 0 || keys[cell.y * foam.fluid_size.x + cell.x] == 0u {
        return 0.0;
    }
    return max(z - key_depth(keys[cell.y * foam.fluid_size.x + cell.x]) - foam.fluid_shift, 0.0);
}

fn add_to_pixel(pixel: u32, amounts: vec4f) {
    let depth = u32(floor_int(amounts.aa + 0.5).x);
    if depth != 0u && atomicLoad(&specks[pixel][0]) < WHITE_OUT {
        // Many threads may pass that test together, so each takes only the room that it is given.
        let taken = min(depth, WHITE_OUT - min(atomicAdd(&specks[pixel][0], depth), WHITE_OUT));
        let color = amounts.rgb * (f32(i32(taken)) / amounts.a) + 0.5;
        let steps = vec3u(vec3i(floor_int(color.rg), floor_int(color.bb).x));
        atomicAdd(&specks[pixel][1], steps.r | (steps.g << 16u));
        atomicAdd(&specks[pixel][2], steps.b);
    }
}

fn streak_of(centre: vec3f, pixel: vec2f, velocity: vec3f) -> vec2f {
    let ahead = centre + velocity * EXPOSURE;
    let streak = project(vec3f(ahead.xy, max(ahead.z, job.near.y))) - pixel;
    return streak * min(LARGEST_SPECK / max(length(streak), 1e-6), 1.0);
}

struct Speck {
    centre: vec3f,
    radius: f32,
    velocity: vec3f,
    // In units of the brightest light, with the optical depth at its centre in the alpha.
    color: vec4f,
    // It has faded to nothing this far under water.
    deepest: f32,
}

// Draws the row `rows.x`, and then every `rows.y`-th.
fn draw_speck(speck: Speck, look: FluidBlock, rows: vec2i) {
    let centre = speck.centre;
    let pixel = project(centre);
    let margin = 2.0 * LARGEST_SPECK;
    if !(centre.z > job.near.y && all(pixel > vec2f(-margin)) && all(pixel < vec2f(job.size) + margin)) {
        return;
    }
    let depth = depth_under(pixel, centre.z);
    let clear = exp(-look.absorption * depth);
    let brightest = max(max(clear.r, clear.g), max(clear.b, 1e-9));
    let afloat = saturate(2.0 - depth / (2.0 * foam.fluid_radius));
    let shown = brightest * exp(-look.scattering * depth) * max(look.transparency, afloat)
        * saturate(1.0 - depth / speck.deepest);

    let size = speck.radius * pixels_per_unit(centre.z);
    let drawn = clamp(size, SMALLEST_SPECK, LARGEST_SPECK);
    let streak = select(vec2f(0.0), streak_of(centre, pixel, speck.velocity), depth == 0.0);
    let spread = min(size * size / (drawn * (drawn + length(streak))), 1.0);
    let tint = min(speck.color.rgb * clear / brightest, vec3f(2.0));
    let amounts = vec4f(tint, 1.0) * (speck.color.a * shown * spread * SPECK_STEPS);
    let low = max(floor_int(pixel - abs(streak) - drawn + 0.5), vec2i(0));
    let high = min(floor_int(pixel + abs(streak) + drawn + 0.5), job.size);
    if !(amounts.a >= 4.0) || any(low >= high) {
        return;
    }
    for (var y = (low.y >> TILE_LEVEL) + rows.x; y <= (high.y - 1) >> TILE_LEVEL; y += rows.y) {
        for (var x = low.x >> TILE_LEVEL; x <= (high.x - 1) >> TILE_LEVEL; x++) {
            touched[u32(y) * job.tiles.x + u32(x)] = 1u;
        }
    }
    let q = flip_depth(centre.z);
    let along = streak / max(dot(streak, streak), 1e-6);
    for (var y = low.y + rows.x; y < high.y; y += rows.y) {
        for (var x = low.x; x < high.x; x++) {
            var offset = vec2f(vec2i(x, y)) + 0.5 - pixel;
            offset -= streak * clamp(dot(offset, along), -1.0, 1.0);
            let inside = 1.0 - dot(offset, offset) / (drawn * drawn);
            if inside > 0.0 && q <= scene_q(vec2i(x, y)) {
                add_to_pixel(pixel_index(vec2i(x, y)), amounts * (inside * inside));
            }
        }
    }
}
