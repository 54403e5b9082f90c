// Thickness at a few writes a particle: each spreads its volume over four cells of a level whose cells are about as
// wide as the particle. thickness.wgsl sums the levels.

import package::common::convert::floor_int;
import package::common::grid::{bilinear, cell_under, grid_at, job_level, level_within};
import package::common::job::{job, near_z, pixels_per_unit, project};
import package::common::keys::key_depth;
import package::common::occlusion::dilated;
import package::common::particles::{Particle, particle_color};

// Whether colours multiply along the ray. `pigment` then sums volume times absorbance, for red, green and blue.
override PIGMENT: bool;
const DARKEST_ABSORBANCE: f32 = 8.0;

// The shares of a cell and of those right of it, below it and below right, so that a particle writes one cache line.
@group(0) @binding(20) var<storage, read_write> volume: array<array<atomic<u32>, 4>>;
@group(0) @binding(21) var<storage, read_write> pigment: array<atomic<u32>>;

fn volume_level(level: u32) -> u32 {
    return min(job_level(level + job.thickness_bias), job.coarsest_level - 1u);
}

fn round_down(counts: vec4f) -> vec4u {
    return vec4u(vec4i(floor_int(counts.xy), floor_int(counts.zw)));
}

fn deposit(particle: Particle, actor: u32, index: u32) {
    let spacing = 2.0 * particle.radius;
    let z = max(particle.centre.z, 0.5 * (particle.centre.z + particle.radius + job.near.x));
    let width = spacing * pixels_per_unit(z);
    let level = volume_level(level_within(width) + 1u);
    let grid = grid_at(level);
    let pixel = project(vec3f(particle.centre.xy, z));
    let spread = bilinear(grid, pixel);
    let front = max(particle.centre.z - particle.radius, near_z(pixel));
    if !(z > job.near.x && spread.inside) {
        return;
    }
    // The scene's farthest point nearby: a post in front must not thin the fluid beside it. Shading cuts each pixel's
    // thickness at the scene exactly.
    let scene = key_depth(dilated[cell_under(grid_at(level + 1u), pixel)].y);
    let extent = min(particle.centre.z + particle.radius, scene) - front;
    if extent <= 0.0 {
        return;
    }

    // No particle adds more than its spacing, and the unit is chosen so that all of them together cannot overflow.
    let share = min(width * grid.per_pixel, 1.0);
    let amount = min(min(extent, spacing) * (1.0 / job.thickness_unit) * share * share, 2097152.0);
    let amounts = amount * spread.weights;
    let cells = spread.cells;
    // Dithered rounding keeps the sum right where a particle is less than a count.
    let dither = f32(i32((index * 0x9e3779b9u) >> 8u)) / 16777216.0;
    let counts = round_down(amounts + dither);
    atomicAdd(&volume[cells.x][0], counts.x);
    atomicAdd(&volume[cells.x][1], counts.y);
    atomicAdd(&volume[cells.x][2], counts.z);
    atomicAdd(&volume[cells.x][3], counts.w);

    if PIGMENT {
        let absorbance = saturate(-log(max(particle_color(actor, index).rgb, vec3f(1e-6))) / DARKEST_ABSORBANCE);
        for (var i = 0; i < 4; i++) {
            let tinted = round_down(vec4f(amounts[i] * absorbance + dither, 0.0));
            atomicAdd(&pigment[3u * cells[i]], tinted.r);
            atomicAdd(&pigment[3u * cells[i] + 1u], tinted.g);
            atomicAdd(&pigment[3u * cells[i] + 2u], tinted.b);
        }
    }
}
