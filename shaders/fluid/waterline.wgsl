// Finds how much of the space around each point of the near plane is fluid. That is smooth however large the
// particles are on the picture.

import package::common::container::held;
import package::common::convert::floor_int;
import package::common::grid::{BASE_LEVEL, BORDER, grid_at, in_grid, spline, tent_weights};
import package::common::job::{GROUP_SIZE, group_index, job, near_z, on_raster, pixel_index, project, view_point};
import package::common::keys::SUBMERGED;
import package::common::particles::{listed_particle, load_particle};
import package::common::tiles::TILE;
import package::fluid::wetness::{NEAR_INDEX_BITS, WET};

// The density of a full cell.
const FULL: f32 = 65536.0;
// How far from the near plane particles count, in cells.
const WET_REACH: f32 = 1.2;
// No pixel of a cell this wet is dry.
const SOAKED: f32 = 0.8;

struct WaterlineBlock {
    // In cells, with a border.
    size: vec2i,
    per_pixel: f32,
    // A cell's width in world units.
    width: f32,
}

@group(0) @binding(16) var<storage, read_write> keys: array<u32>;
@group(0) @binding(18) var<storage, read_write> touched: array<u32>;
@group(0) @binding(19) var<uniform> waterline: WaterlineBlock;
@group(0) @binding(20) var<storage, read_write> near_density: array<atomic<u32>>;
@group(0) @binding(21) var<storage, read_write> near_particle: atomic<u32>;
@group(0) @binding(22) var wetness: texture_storage_2d<rgba16float, write>;

fn to_cells(pixel: vec2f) -> vec2f {
    return pixel * waterline.per_pixel + (f32(BORDER) - 0.5);
}

@compute @workgroup_size(GROUP_SIZE)
fn deposit(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let listed = listed_particle(group_index(group, groups), thread);
    let particle = load_particle(listed.actor, listed.index);
    let reach = WET_REACH * waterline.width;
    if !listed.found || particle.centre.z > job.near.y + reach || particle.centre.z < job.near.x - reach {
        return;
    }
    let pixel = project(vec3f(particle.centre.xy, job.near.x));
    let position = to_cells(pixel);
    let closeness = 1.0 - abs(particle.centre.z - near_z(pixel)) / reach;
    let on_grid = all(position > vec2f(-1.0)) && all(position < vec2f(waterline.size));
    if closeness <= 0.0 || !on_grid || held(listed.actor, particle).leaked {
        return;
    }
    let spacing = min(2.0 * particle.radius / waterline.width, 1.5);
    let amounts = tent_weights(fract(position)) * (FULL * spacing * spacing * spacing * closeness / WET_REACH);
    for (var i = 0; i < 4; i++) {
        let cell = floor_int(position) + vec2i(i & 1, i >> 1u);
        if all(vec2u(cell) < vec2u(waterline.size)) {
            atomicAdd(&near_density[cell.y * waterline.size.x + cell.x], u32(amounts[i] + 0.5));
        }
    }
    // The particle that is nearest to the picture's middle gives the look.
    let away = distance(particle.centre, view_point(0.5 * vec2f(job.size), job.near.x)) / waterline.width;
    atomicMax(&near_particle, (u32(511.0 / (1.0 + away)) << NEAR_INDEX_BITS) | listed.index);
}

@compute @workgroup_size(8, 8)
fn fill(@builtin(global_invocation_id) id: vec3u) {
    let grid = grid_at(BASE_LEVEL);
    if !in_grid(grid, vec2i(id.xy)) {
        return;
    }
    var sum = 0.0;
    let centre = (vec2f(id.xy) + 0.5) * grid.cell;
    if atomicLoad(&near_particle) != 0u {
        let position = to_cells(min(centre, vec2f(job.size)));
        let across = spline(fract(position.x));
        let down = spline(fract(position.y));
        for (var i = 0; i < 16; i++) {
            let cell = min(floor_int(position) - 1 + vec2i(i & 3, i >> 2u), waterline.size - 1);
            sum += across[i & 3] * down[i >> 2u] * f32(atomicLoad(&near_density[cell.y * waterline.size.x + cell.x]));
        }
    }
    textureStore(wetness, id.xy, vec4f(min(sum / FULL, 1.0)));
    if sum < WET * FULL {
        return;
    }
    let low = vec2u(floor_int(max(centre - grid.cell, vec2f(0.0)))) / TILE;
    let high = min(vec2u(floor_int(centre + grid.cell)) / TILE, job.tiles - 1u);
    for (var i = 0u; i < 4u; i++) {
        let tile = select(low, high, vec2u(i & 1u, i >> 1u) == vec2u(1u));
        touched[tile.y * job.tiles.x + tile.x] = 1u;
    }
    // These keys hide every particle.
    for (var i = 0; i < 16 && sum > SOAKED * FULL; i++) {
        let pixel = vec2i(id.xy << vec2u(BASE_LEVEL)) + vec2i(i & 3, i >> 2u);
        if on_raster(pixel) {
            keys[pixel_index(pixel)] = SUBMERGED;
        }
    }
}
