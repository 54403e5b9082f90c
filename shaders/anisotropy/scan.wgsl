// Turns each slot's count into its first place among the sorted particles. A thread takes a run of slots. The runs'
// sums form a tree, so that what comes before a run is the sum of a few earlier siblings on each level.

import package::anisotropy::cells::{Thread, search, thread_index};
import package::common::job::GROUP_SIZE;

// A run has 2^this slots, and a node of the tree as many children.
const RUN_BITS: u32 = 5u;
const RUN_SLOTS: u32 = 1u << RUN_BITS;

@group(0) @binding(7) var<storage> slot_counts: array<u32>;
// After the last slot's comes the total.
@group(0) @binding(8) var<storage, read_write> slot_starts: array<u32>;
// A level of n nodes begins at n.
@group(0) @binding(9) var<storage, read_write> slot_sums: array<atomic<u32>>;

@compute @workgroup_size(GROUP_SIZE)
fn up(thread: Thread) {
    let run = thread_index(thread);
    let runs = search.slots >> RUN_BITS;
    if run >= runs {
        return;
    }
    var sum = 0u;
    for (var i = 0u; i < RUN_SLOTS; i++) {
        sum += slot_counts[run * RUN_SLOTS + i];
    }
    for (var node = runs + run; node > 1u && sum != 0u; node >>= RUN_BITS) {
        atomicAdd(&slot_sums[node], sum);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn down(thread: Thread) {
    let run = thread_index(thread);
    let runs = search.slots >> RUN_BITS;
    if run >= runs {
        return;
    }
    var start = 0u;
    for (var node = runs + run; node > 1u; node >>= RUN_BITS) {
        for (var sibling = node & ~(RUN_SLOTS - 1u); sibling < node; sibling++) {
            start += atomicLoad(&slot_sums[sibling]);
        }
    }
    for (var i = 0u; i < RUN_SLOTS; i++) {
        slot_starts[run * RUN_SLOTS + i] = start;
        start += slot_counts[run * RUN_SLOTS + i];
    }
    if run == runs - 1u {
        slot_starts[search.slots] = start;
    }
}
