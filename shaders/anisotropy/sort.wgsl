// A counting sort of the particles by slot. It runs twice, around scan.wgsl: first to count, and then to place. Both
// are one shader, so that a particle is rounded into the same cell each time.

import package::anisotropy::cells::{
    CELL_STEPS, Neighbour, SIZE_STEPS, TYPICAL_SIZE, Thread, relative_size, row_tag, search, searched_actors, slot_step,
    thread_index, wrap_slot,
};
import package::common::job::{GROUP_SIZE, argument, group_index};
import package::common::particles::{centres, chunk_actors};

// The argument of the second run.
const PLACE_PARTICLES: u32 = 1u;
// This many cells out, a float is too coarse to say where in a cell a particle is.
const FARTHEST_CELL: f32 = 4194304.0;

@group(0) @binding(7) var<storage, read_write> slot_counts: array<atomic<u32>>;
@group(0) @binding(8) var<storage> slot_starts: array<u32>;
@group(0) @binding(9) var<storage, read_write> slot_ranks: array<u32>;
@group(0) @binding(10) var<storage, read_write> neighbours: array<Neighbour>;

@compute @workgroup_size(GROUP_SIZE)
fn main(thread: Thread) {
    let chunk = group_index(thread.group, thread.groups);
    if chunk >= search.chunk_count {
        return;
    }
    let actor = chunk_actors[search.first_chunk + chunk];
    let n = thread_index(thread);
    let index = search.first_chunk * GROUP_SIZE + n;
    let centre = centres[index];
    let rows = searched_actors[actor].to_cells;
    let position = vec4f(centre.xyz, 1.0) * mat3x4f(rows[0], rows[1], rows[2]);
    if !(index < searched_actors[actor].end && centre.w > 0.0 && all(abs(position) < vec3f(FARTHEST_CELL))) {
        return;
    }
    // A float's low bits, once it is added to 1.5 * 2^23, are its integer.
    let whole = floor(position);
    let cell = bitcast<vec3u>(whole + 12582912.0) + searched_actors[actor].origin;
    let part = bitcast<vec3u>(min(floor((position - whole) * CELL_STEPS), vec3f(CELL_STEPS - 1.0)) + 12582912.0);
    let slot = wrap_slot(slot_step(cell));
    if argument != PLACE_PARTICLES {
        slot_ranks[n] = atomicAdd(&slot_counts[slot], 1u);
        return;
    }
    let size = clamp(SIZE_STEPS * log2(relative_size(actor, centre.w)) + TYPICAL_SIZE, 0.0, 255.0);
    let bytes = vec4u(part, bitcast<u32>(size + 12582912.0)) & vec4u(0xffu);
    let along = (cell.x << 16u) | (bytes.x << 8u) | bytes.w;
    let across = row_tag(cell.yz) | ((bytes.x >> 7u) << 16u) | (bytes.y << 8u) | bytes.z;
    neighbours[min(slot_starts[slot] + slot_ranks[n], search.particles - 1u)] = Neighbour(along, across, index);
}
