// Work that one pass finds for the next.
//
// Particles are queued by size: one of class n covers at most 2^n blocks and gets a thread for each. Class 0 has room
// for every particle. The others share the job's budget of blocks in each batch; what passes that is thinned.

import package::common::ellipsoid::Footprint;
import package::common::job::job;

// A block is one thread's work: 2^8 pixels.
const BLOCK_BITS: u32 = 8u;
const CLASSES: u32 = 21u;

struct Counters {
    classes: array<atomic<u32>, CLASSES>,
    tiles: atomic<u32>,
    tasks: atomic<u32>,
}

// The part of one class that a splat draws.
struct Span {
    first: u32,
    end: u32,
    // The workgroups of this class and all before it.
    groups: u32,
}

struct Batch {
    spans: array<Span, CLASSES>,
    tile_count: u32,
    // The tasks that the next dispatch takes, a thread each.
    first_task: u32,
    task_count: u32,
}

// Sums over all jobs of a record call.
struct Counts {
    drawn: atomic<u32>,
    thinned: atomic<u32>,
    // The bad particles in lent buffers.
    skipped: atomic<u32>,
}

@group(0) @binding(6) var<storage, read_write> counters: Counters;
@group(0) @binding(7) var<storage, read_write> queue: array<u32>;

fn class_start(size_class: u32) -> u32 {
    return job.block_budget >> size_class;
}

fn enqueue(index: u32, footprint: Footprint) {
    let size = footprint.high - footprint.low;
    let more_blocks = u32(size.x * size.y - 1) >> BLOCK_BITS;
    if more_blocks == 0u {
        // Drivers merge a subgroup's additions to one fixed address.
        queue[job.block_budget + atomicAdd(&counters.classes[0], 1u)] = index;
    } else {
        let size_class = min(firstLeadingBit(more_blocks) + 1u, CLASSES - 1u);
        let place = atomicAdd(&counters.classes[size_class], 1u);
        if place < class_start(size_class) {
            queue[class_start(size_class) + place] = index;
        }
    }
}
