// Rows of counts, one for each block of some work, that sort.wgsl scans into the place where each block writes.
//
// The buffer holds each row's total, then the counts, then their scan. Scanning leaves the counts zero.

import package::soft::view::soft_view;

const SOFT_LANES: u32 = 32u;
const SOFT_DIGIT_BITS: u32 = 9u;
const SOFT_DIGITS: u32 = 1u << SOFT_DIGIT_BITS;
// A workgroup sorts a block of keys, a round of lanes at a time. Few keys are spread over up to SOFT_SPREAD blocks, so
// that a GPU does not wait for the rounds of one.
const SOFT_SHORTEST_BLOCK: u32 = 128u;
const SOFT_LONGEST_BLOCK: u32 = 2048u;
const SOFT_SPREAD: u32 = 64u;
// The sprites that one workgroup lists.
const SOFT_LIST_BLOCK: u32 = 4u * SOFT_LANES;
// Sums stop here, which is more than any buffer holds.
const SOFT_TOO_MANY: u32 = 1u << 25u;

@group(0) @binding(56) var<storage, read_write> soft_tallies: array<atomic<u32>>;
@group(0) @binding(57) var<storage, read_write> soft_keys: array<u32>;
@group(0) @binding(58) var<storage, read_write> soft_values: array<u32>;
// In place of workgroup memory, whose arrays naga declares in a way that Vulkan's validation refuses.
@group(0) @binding(69) var<storage, read_write> soft_scratch: array<atomic<u32>>;

fn blocks_of(count: u32, block: u32) -> u32 {
    return (count + block - 1u) / block;
}

fn sort_block(count: u32) -> u32 {
    return clamp((2u << firstLeadingBit(count | 1u)) / SOFT_SPREAD, SOFT_SHORTEST_BLOCK, SOFT_LONGEST_BLOCK);
}

fn digit_of(key: u32, shift: u32) -> u32 {
    return (key >> shift) & (SOFT_DIGITS - 1u);
}

fn tally(row: u32, block: u32, blocks: u32, amount: u32) {
    atomicAdd(&soft_tallies[SOFT_DIGITS + row * blocks + block], amount);
}

fn row_total(row: u32) -> u32 {
    return atomicLoad(&soft_tallies[row]);
}

fn row_before(row: u32, block: u32, blocks: u32) -> u32 {
    return atomicLoad(&soft_tallies[soft_view.offsets_start + row * blocks + block]);
}

// Writes an entry into one half of the buffers.
fn put(half: u32, place: u32, key: u32, value: u32) {
    soft_keys[half * soft_view.capacity + place] = key;
    soft_values[half * soft_view.capacity + place] = value;
}

// Counts one of `count` keys for the pass that sorts by the digit at `shift`.
fn tally_key(place: u32, count: u32, key: u32, shift: u32) {
    let block = sort_block(count);
    tally(digit_of(key, shift), place >> firstLeadingBit(block), blocks_of(count, block), 1u);
}

// The sum over the lanes before this one. The whole workgroup calls it, with a word of scratch for each lane.
fn sum_before(scratch: u32, lane: u32, value: u32) -> u32 {
    atomicStore(&soft_scratch[scratch + lane], min(value, SOFT_TOO_MANY));
    storageBarrier();
    var sum = 0u;
    for (var other = 0u; other < SOFT_LANES; other++) {
        sum += atomicLoad(&soft_scratch[scratch + other]) * u32(other < lane);
    }
    return sum;
}
