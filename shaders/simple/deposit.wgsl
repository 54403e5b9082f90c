// Spreads each particle's disc over four cells, and keeps each cell's nearest depth.

import package::common::convert::floor_int;
import package::common::grid::{bilinear, grid_at, level_within};
import package::common::job::{GROUP_SIZE, group_index, job, near_z, pixels_per_unit, project};
import package::common::keys::depth_key;
import package::common::particles::{listed_particle, load_particle, particle_color};
import package::common::scene::{downsample, scene_z};
import package::fluid::surface::COLORED;
import package::simple::look::{CELL_PER_RADIUS, COUNTS_PER_DISC, DEEP, simple};

// Whether a cell may stop counting once it is deep, which spares most of the writes.
override SATURATES: bool;

// For each cell, a count and a key.
@group(0) @binding(16) var<storage, read_write> discs: array<array<atomic<u32>, 2>>;
// Colours in sixteenths, times their counts.
@group(0) @binding(17) var<storage, read_write> disc_colors: array<array<atomic<u32>, 4>>;

fn add(cell: u32, count: i32, color: vec4f) {
    // No sum overflows below this.
    let limit = select(4194304.0, 2.0 * DEEP * COUNTS_PER_DISC * simple.threshold, SATURATES);
    if f32(i32(atomicLoad(&discs[cell][0]))) < limit {
        atomicAdd(&discs[cell][0], u32(count));
        if COLORED {
            let tinted = min(color, vec4f(16.0)) * (16.0 * f32(count)) + 0.5;
            let sums = vec4u(vec4i(floor_int(tinted.rg), floor_int(tinted.ba)));
            atomicAdd(&disc_colors[cell][0], sums.r);
            atomicAdd(&disc_colors[cell][1], sums.g);
            atomicAdd(&disc_colors[cell][2], sums.b);
            atomicAdd(&disc_colors[cell][3], sums.a);
        }
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let listed = listed_particle(group_index(group, groups), thread);
    if !listed.found {
        return;
    }
    let particle = load_particle(listed.actor, listed.index);
    let z = particle.centre.z;
    // A particle that the raster is too coarse for is drawn larger, not lost.
    let radius = max(particle.drawn_radius * pixels_per_unit(z), 0.95);
    let grid = grid_at(clamp(level_within(CELL_PER_RADIUS * radius), job.finest_level, job.coarsest_level));
    let pixel = project(particle.centre);
    let spread = bilinear(grid, pixel);
    if !(z >= near_z(pixel) && spread.inside) {
        return;
    }
    let under = clamp(floor_int(pixel * f32(downsample())), vec2i(0), job.area_size - 1);
    let front = max(z - particle.drawn_radius, near_z(pixel));
    if front > scene_z(under) {
        return;
    }

    let cells = min(radius * grid.per_pixel, 4.0);
    let amounts = spread.weights * (3.14159 * COUNTS_PER_DISC * cells * cells) + 0.5;
    let counts = vec4i(floor_int(amounts.xy), floor_int(amounts.zw));
    var color = vec4f(0.0);
    if COLORED {
        color = particle_color(listed.actor, listed.index);
    }
    add(spread.cells.x, counts.x, color);
    add(spread.cells.y, counts.y, color);
    add(spread.cells.z, counts.z, color);
    add(spread.cells.w, counts.w, color);
    let heaviest = select(spread.cells.xy, spread.cells.zw, counts.z + counts.w > counts.x + counts.y);
    let cell = select(heaviest.x, heaviest.y, counts.y + counts.w > counts.x + counts.z);
    if depth_key(front) > atomicLoad(&discs[cell][1]) {
        atomicMax(&discs[cell][1], depth_key(front));
    }
}
