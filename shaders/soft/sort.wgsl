// One pass of a stable radix sort: of sprites by depth, and then of their list entries by cell.

import package::common::job::argument;
import package::soft::tally::{SOFT_DIGITS, SOFT_DIGIT_BITS, SOFT_LANES, SOFT_LIST_BLOCK, sort_block};
import package::soft::tally::{SOFT_TOO_MANY, blocks_of, digit_of, put, row_before, row_total, soft_keys};
import package::soft::tally::{soft_scratch, soft_tallies, soft_values, sum_before, tally_key};
import package::soft::view::{SoftState, soft_view};

// The argument is the digit's shift, and these.
const SOFT_SHIFT_MASK: u32 = 31u;
const SOFT_FROM_SECOND_HALF: u32 = 32u;
// The keys are list entries, not sprites.
const SOFT_OF_ENTRIES: u32 = 128u;
// The rows are those of list.wgsl, not digits.
const SOFT_OF_LEVELS: u32 = 256u;

@group(0) @binding(59) var<storage> soft_state: SoftState;

// A block's scratch. For each digit it has the next place, and the lanes that hold the digit in this round; rounds take
// turns on two sets of those, which saves a barrier. Then come the lanes' sums.
const SOFT_SORT_SCRATCH: u32 = 3u * SOFT_DIGITS + SOFT_LANES;

fn key_count() -> u32 {
    return select(soft_view.sprite_count, soft_state.entries, (argument & SOFT_OF_ENTRIES) != 0u);
}

// A workgroup for each block. The first pass's keys are counted as they are written. Counting in `scatter` too would
// make all workgroups contend for the same few words.
@compute @workgroup_size(SOFT_LANES)
fn count_digits(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let count = key_count();
    let start = u32((argument & SOFT_FROM_SECOND_HALF) != 0u) * soft_view.capacity;
    let end = min((group.x + 1u) * sort_block(count), count);
    for (var place = group.x * sort_block(count) + lane; place < end; place += SOFT_LANES) {
        tally_key(place, count, soft_keys[start + place], argument & SOFT_SHIFT_MASK);
    }
}

// A workgroup for each row.
@compute @workgroup_size(SOFT_LANES)
fn scan(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let block = select(sort_block(key_count()), SOFT_LIST_BLOCK, (argument & SOFT_OF_LEVELS) != 0u);
    let blocks = blocks_of(key_count(), block);
    let share = blocks_of(blocks, SOFT_LANES);
    let first = group.x * blocks + min(lane * share, blocks);
    let end = group.x * blocks + min(lane * share + share, blocks);
    var sum = 0u;
    for (var i = first; i < end; i++) {
        sum = min(sum + atomicLoad(&soft_tallies[SOFT_DIGITS + i]), SOFT_TOO_MANY);
    }
    sum = sum_before(group.x * SOFT_LANES, lane, sum);
    for (var i = first; i < end; i++) {
        atomicStore(&soft_tallies[soft_view.offsets_start + i], sum);
        sum = min(sum + atomicLoad(&soft_tallies[SOFT_DIGITS + i]), SOFT_TOO_MANY);
        atomicStore(&soft_tallies[SOFT_DIGITS + i], 0u);
    }
    if lane == SOFT_LANES - 1u {
        atomicStore(&soft_tallies[group.x], sum);
    }
}

fn find_first_places(block: u32, blocks: u32, lane: u32) {
    let first = lane * (SOFT_DIGITS / SOFT_LANES);
    let end = first + SOFT_DIGITS / SOFT_LANES;
    var sum = 0u;
    for (var digit = first; digit < end; digit++) {
        sum += row_total(digit);
    }
    let scratch = block * SOFT_SORT_SCRATCH;
    sum = sum_before(scratch + 3u * SOFT_DIGITS, lane, sum);
    for (var digit = first; digit < end; digit++) {
        atomicStore(&soft_scratch[scratch + digit], sum + row_before(digit, block, blocks));
        sum += row_total(digit);
        atomicStore(&soft_scratch[scratch + SOFT_DIGITS + digit], 0u);
        atomicStore(&soft_scratch[scratch + 2u * SOFT_DIGITS + digit], 0u);
    }
    storageBarrier();
}

// A workgroup for each block.
@compute @workgroup_size(SOFT_LANES)
fn scatter(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let count = key_count();
    let first = group.x * sort_block(count);
    if first >= count {
        return;
    }
    find_first_places(group.x, blocks_of(count, sort_block(count)), lane);

    let shift = argument & SOFT_SHIFT_MASK;
    let half = u32((argument & SOFT_FROM_SECOND_HALF) != 0u);
    for (var round = first; round < min(first + sort_block(count), count); round += SOFT_LANES) {
        let live = round + lane < count;
        let source = half * soft_view.capacity + min(round + lane, count - 1u);
        let key = soft_keys[source];
        let value = soft_values[source];
        let next = group.x * SOFT_SORT_SCRATCH + digit_of(key, shift);
        let holders = next + (1u + ((round / SOFT_LANES) & 1u)) * SOFT_DIGITS;
        atomicOr(&soft_scratch[holders], u32(live) << lane);
        storageBarrier();
        let peers = atomicLoad(&soft_scratch[holders]);
        let place = atomicLoad(&soft_scratch[next]) + countOneBits(peers & ((1u << lane) - 1u));
        storageBarrier();
        if peers >> lane == 1u {
            atomicStore(&soft_scratch[next], place + 1u);
            atomicStore(&soft_scratch[holders], 0u);
        }
        if live {
            put(1u - half, place, key, value);
        }
    }
}
