// Where particles are only a pixel or two wide, gives each lone one its node at once, and lists the other samples
// again for fit.wgsl. A thread that skipped the fit there would only wait for its neighbours.

import package::common::grid::{cell_index, grid_at};
import package::common::job::{GROUP_SIZE, flip_depth, group_index, pixels_per_unit};
import package::common::keys::size_radius;
import package::common::queue::counters;
import package::common::tiles::batch;
import package::fluid::look::PackedPaint;
import package::fluid::surface::{COLORED, Node, pack_edge, q_per_unit, task_cell, unpack_sample};

// The greatest drawn radius of a speck, in pixels.
const SPECK_PIXELS: f32 = 2.5;
// A speck is lone if no more than this many times its own area is covered within this slope of it.
const LONE_AREA: f32 = 1.5;
const LONE_SLOPE: f32 = 6.0;

@group(0) @binding(24) var<storage> samples: array<vec2u>;
@group(0) @binding(25) var<storage> sample_colors: array<PackedPaint>;
@group(0) @binding(26) var<storage, read_write> tasks: array<u32>;
@group(0) @binding(27) var<storage, read_write> nodes: array<Node>;
@group(0) @binding(28) var<storage, read_write> node_colors: array<PackedPaint>;

@compute @workgroup_size(GROUP_SIZE)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let n = group_index(group, groups) * GROUP_SIZE + thread;
    if n >= batch.task_count {
        return;
    }
    let packed = tasks[n];
    let grid = grid_at(packed >> 28u);
    let slot = 2u * cell_index(grid, task_cell(packed)) + ((packed >> 26u) & 1u);
    let own = unpack_sample(samples[slot]);
    let z = flip_depth(own.q);
    let radius = size_radius(own.size) * pixels_per_unit(z);
    let reach = LONE_SLOPE * grid.cell * q_per_unit(z) / pixels_per_unit(z);
    var covered = 0.0;
    for (var i = 0; i < 18 && radius < SPECK_PIXELS; i++) {
        let row = (i * 43) >> 8u;
        let other = unpack_sample(samples[i32(slot & ~1u) + 2 * (row - 1) * grid.pitch + i - 6 * row - 2]);
        covered += select(0.0, other.cover, abs(other.q - own.q) < reach);
    }
    if radius >= SPECK_PIXELS || covered * grid.cell * grid.cell > LONE_AREA * max(3.14 * radius * radius, 1.0) {
        tasks[atomicAdd(&counters.tasks, 1u)] = packed;
        return;
    }
    nodes[slot] = Node(own.q, 0u, pack_edge(vec4f(0.0, 0.0, 1.0, 0.0), samples[slot | 1u].y != 0u));
    if COLORED {
        node_colors[slot] = sample_colors[slot];
    }
}
