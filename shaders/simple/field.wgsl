// Sums the levels at each pixel of the raster, through a cubic B-spline, and marks the tiles that hold fluid.

import package::common::convert::floor_int;
import package::common::grid::{cell_index, grid_at, spline};
import package::common::job::{in_bounds, job, on_raster, pixel_index};
import package::common::particles::{pack_color, unpack_color};
import package::common::tiles::tile_index;
import package::fluid::surface::COLORED;
import package::simple::look::simple;

@group(0) @binding(16) var<storage, read_write> keys: array<u32>;
@group(0) @binding(17) var<storage, read_write> touched: array<u32>;
@group(0) @binding(18) var<storage> density: array<vec2u>;
@group(0) @binding(19) var<storage> density_colors: array<vec2u>;
// For each pixel, the logarithm of the density over the threshold, and its gradient as two halves. Around a lone
// particle the logarithm is a paraboloid, so it interpolates well.
@group(0) @binding(20) var<storage, read_write> field: array<vec2u>;
@group(0) @binding(21) var<storage, read_write> field_colors: array<vec2u>;

// The field far from any particle.
const NOTHING: f32 = -5.0;

fn spline_slope(t: f32) -> vec4f {
    let s = 1.0 - t;
    return 0.5 * vec4f(-s * s, t * (3.0 * t - 4.0), s * (4.0 - 3.0 * s), t * t);
}

fn load_row(first: u32) -> vec4f {
    return bitcast<vec4f>(vec4u(density[first].x, density[first + 1u].x, density[first + 2u].x, density[first + 3u].x));
}

fn row_color(first: u32, weights: vec4f) -> vec4f {
    return mat4x4f(
        unpack_color(density_colors[first]),
        unpack_color(density_colors[first + 1u]),
        unpack_color(density_colors[first + 2u]),
        unpack_color(density_colors[first + 3u]),
    ) * weights;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if !on_raster(pixel) {
        return;
    }
    // The gradient, and the density.
    var sum = vec3f(0.0);
    var color = vec4f(0.0);
    var key = 0u;
    for (var level = job.finest_level; level <= job.coarsest_level && in_bounds(pixel, 1); level++) {
        let grid = grid_at(level);
        let position = (vec2f(pixel) + 0.5) * grid.per_pixel - 0.5;
        let first = cell_index(grid, floor_int(position) - 1) + u32(grid.pitch) * vec4u(0u, 1u, 2u, 3u);
        // Each key stands for its neighbours too, so these four cover all that is summed.
        let above = max(density[first.x].y, density[first.x + 3u].y);
        let nearest = max(above, max(density[first.w].y, density[first.w + 3u].y));
        if nearest == 0u {
            continue;
        }
        key = max(key, nearest);
        let rows = mat4x4f(load_row(first.x), load_row(first.y), load_row(first.z), load_row(first.w));
        let t = fract(position);
        let across = spline(t.x);
        let down = spline(t.y);
        let columns = rows * down;
        let gradient = vec2f(dot(columns, spline_slope(t.x)), dot(rows * spline_slope(t.y), across));
        sum += vec3f(gradient * grid.per_pixel, dot(columns, across));
        if COLORED {
            color += mat4x4f(
                row_color(first.x, rows[0] * across),
                row_color(first.y, rows[1] * across),
                row_color(first.z, rows[2] * across),
                row_color(first.w, rows[3] * across),
            ) * down;
        }
    }

    let index = pixel_index(pixel);
    let inverse = 1.0 / max(sum.z, simple.threshold * exp(NOTHING));
    let value = -log(simple.threshold * inverse);
    field[index] = vec2u(bitcast<u32>(value), pack2x16float(sum.xy * inverse));
    if COLORED {
        field_colors[index] = pack_color(color / max(sum.z, 1e-9));
    }
    // Pixels just outside count too, since the outline passes between them and those inside.
    if value > -1.5 {
        keys[index] = key;
        touched[tile_index(pixel)] = 1u;
        touched[tile_index(pixel + vec2i(1, 0))] = 1u;
        touched[tile_index(pixel + vec2i(0, 1))] = 1u;
        touched[tile_index(pixel + 1)] = 1u;
    }
}
