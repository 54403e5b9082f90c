// The grid in which particles find their neighbours. It has no bounds: cells share the slots of a table, and the
// particles are sorted by slot.
//
// A cell's slot and its row's tag are both linear in its coordinates. So the cells of a row along X are one run of the
// sorted particles, and any neighbouring cell is found without knowing where it is. The tag tells apart the cells that
// share a slot.

import package::common::job::{GROUP_SIZE, group_index};

// In rest spacings of a typical particle.
const CELL_SPACINGS: f32 = 2.5;
// Positions are kept to this many steps a cell.
const CELL_STEPS: f32 = 256.0;
// Sizes are kept to this many steps an octave, from this code for a typical particle.
const SIZE_STEPS: f32 = 32.0;
const TYPICAL_SIZE: f32 = 128.0;

struct SearchBlock {
    first_chunk: u32,
    chunk_count: u32,
    // A power of two.
    slots: u32,
    particles: u32,
    // How far apart the slots of neighbours along Y and Z are.
    strides: vec2u,
}

struct SearchedActor {
    // The rows of the transform into cells, which keeps spheres round.
    to_cells: array<vec4f, 3>,
    // Added to every cell's coordinates, it keeps bodies apart.
    origin: vec3u,
    // One past the actor's last particle; 0 if it takes no part.
    end: u32,
    // Cells for a unit of length.
    scale: f32,
}

struct Neighbour {
    // 24 bits of X, then 8 of size.
    along: u32,
    // The row's tag in 15 bits, which half of the cell it is in along X, and 8 bits each of Y and Z within the cell.
    across: u32,
    index: u32,
}

struct SearchCounts {
    exposed: atomic<u32>,
    sparse: atomic<u32>,
}

@group(0) @binding(0) var<uniform> search: SearchBlock;
@group(0) @binding(1) var<storage> searched_actors: array<SearchedActor>;
@group(0) @binding(6) var<storage, read_write> search_counts: SearchCounts;

const TAG_BITS: u32 = 0xfffe0000u;

// Both of these also take a difference between cells, and give the difference that it makes.
fn slot_step(cell: vec3u) -> u32 {
    return cell.x + cell.y * search.strides.x + cell.z * search.strides.y;
}

fn row_tag(row: vec2u) -> u32 {
    return row.x * 0x9e360000u + row.y * 0x6a0a0000u;
}

fn wrap_slot(slot: u32) -> u32 {
    return slot & (search.slots - 1u);
}

// A radius over the typical one.
fn relative_size(actor: u32, radius: f32) -> f32 {
    return radius * searched_actors[actor].scale * (2.0 * CELL_SPACINGS);
}

struct Thread {
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) local: u32,
}

fn thread_index(thread: Thread) -> u32 {
    return group_index(thread.group, thread.groups) * GROUP_SIZE + thread.local;
}
