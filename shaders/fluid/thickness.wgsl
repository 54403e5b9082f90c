// Sums the volume grid's levels, each through a cubic B-spline, into one small image near the listed tiles. Its alpha
// is thickness along z in units of the typical drawn radius, and its colour is the geometric mean along the ray.

import package::common::convert::floor_int;
import package::fluid::volume::{DARKEST_ABSORBANCE, PIGMENT, volume_level};
import package::common::grid::{BASE_LEVEL, cell_index, grid_at, in_grid, spline};
import package::common::job::job;
import package::common::tiles::TILE;

@group(0) @binding(18) var<storage> touched: array<u32>;
@group(0) @binding(20) var<storage> volume: array<vec4u>;
@group(0) @binding(21) var<storage> pigment: array<u32>;
@group(0) @binding(22) var thickness: texture_storage_2d<rgba16float, write>;

fn is_touched(x: u32, y: u32) -> bool {
    return touched[y * job.tiles.x + x] != 0u;
}

// Whether a pixel of a listed tile is within one cell of this one's centre.
fn is_needed(centre: vec2f, cell: f32) -> bool {
    let low = min(vec2u(floor_int(max(centre - cell, vec2f(0.0)))) / TILE, job.tiles - 1u);
    let high = min(vec2u(floor_int(centre + cell - 0.5)) / TILE, job.tiles - 1u);
    return is_touched(low.x, low.y) || is_touched(high.x, low.y) || is_touched(low.x, high.y)
        || is_touched(high.x, high.y);
}

// `above` is how far before the cell the row above it lies, or 0 if there is none.
fn load(cell: u32, above: u32) -> vec4f {
    let from_above = select(0u, volume[cell - above].z + volume[cell - above - 1u].w, above != 0u);
    var value = vec4f(0.0, 0.0, 0.0, f32(volume[cell].x + volume[cell - 1u].y + from_above));
    if PIGMENT {
        value = vec4f(vec3f(vec3u(pigment[3u * cell], pigment[3u * cell + 1u], pigment[3u * cell + 2u])), value.a);
    }
    return value;
}

fn load_row(at: u32, above: u32, weights: vec4f) -> vec4f {
    return mat4x4f(load(at, above), load(at + 1u, above), load(at + 2u, above), load(at + 3u, above)) * weights;
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let image = grid_at(BASE_LEVEL);
    let centre = (vec2f(id.xy) + 0.5) * image.cell;
    if !in_grid(image, vec2i(id.xy)) || (job.submerged == 0u && !is_needed(centre, image.cell)) {
        return;
    }
    var sum = vec4f(0.0);
    for (var level = volume_level(0u); level < job.coarsest_level; level++) {
        let grid = grid_at(level);
        let position = centre * grid.per_pixel - 0.5;
        let across = spline(fract(position.x));
        let first = cell_index(grid, floor_int(position) - 1);
        let row = u32(grid.pitch);
        sum += mat4x4f(
            load_row(first, select(row, 0u, position.y < 0.0), across),
            load_row(first + row, row, across),
            load_row(first + 2u * row, row, across),
            load_row(first + 3u * row, row, across),
        ) * spline(fract(position.y));
    }
    let color = exp(-DARKEST_ABSORBANCE * sum.rgb / max(sum.a, 1.0));
    textureStore(thickness, id.xy, vec4f(color, min(sum.a * (job.thickness_unit / job.typical_radius), 65000.0)));
}
