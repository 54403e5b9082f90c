// Lists the sorted sprites in the cells that they touch. The cells are the finest whose lists fit, so no sprite is ever
// left out for want of room. The argument is the half of the sort's buffers that holds the last sort's result.

import package::common::job::{GROUP_SIZE, argument, group_index};
import package::common::queue::Counts;
import package::soft::sprite::{soft_places, tiles_of};
import package::soft::tally::{SOFT_LANES, SOFT_LIST_BLOCK, SOFT_TOO_MANY, blocks_of, put, row_before, row_total};
import package::soft::tally::{soft_keys, soft_values, sum_before, tally, tally_key};
import package::soft::view::{SOFT_LAYERS, SoftState, cell_index, cells_across, soft_view};

// Larger cells are taken where sprites touch more than this many on average, or any one more than the next.
const SOFT_MEAN_CELLS: u32 = 48u;
const SOFT_MOST_CELLS: u32 = 8192u;
// The budget of overlap: a longer list is thinned to this.
const SOFT_LONGEST_LIST: u32 = 60000u;
// So are all but short lists, if tiles would read more entries than SOFT_LAYERS each and two for each sprite.
const SOFT_SHORT_LIST: u32 = 1024u;
// A picture with fewer tiles has the budget of this many.
const SOFT_LEAST_TILES: u32 = 1024u;

@group(0) @binding(17) var<storage, read_write> counts: Counts;
@group(0) @binding(59) var<storage, read_write> soft_state: SoftState;
// Each list's start, end and step.
@group(0) @binding(62) var<storage, read_write> soft_lists: array<vec4u>;

// One thread's sprites.
struct Run {
    sprites: vec4u,
    // 1 or 0.
    seen: vec4u,
    // The first and last column and row of tiles.
    left: vec4u,
    top: vec4u,
    right: vec4u,
    bottom: vec4u,
}

fn load_run(block: u32, lane: u32) -> Run {
    var run: Run;
    for (var i = 0u; i < 4u; i++) {
        let rank = block * SOFT_LIST_BLOCK + 4u * lane + i;
        let sprite = soft_values[argument * soft_view.capacity + min(rank, soft_view.sprite_count - 1u)];
        let place = soft_places[sprite];
        let tiles = tiles_of(place);
        run = Run(
            vec4u(run.sprites.yzw, sprite),
            vec4u(run.seen.yzw, u32(rank < soft_view.sprite_count && place.extent != 0u)),
            vec4u(run.left.yzw, tiles.x),
            vec4u(run.top.yzw, tiles.y),
            vec4u(run.right.yzw, tiles.z),
            vec4u(run.bottom.yzw, tiles.w),
        );
    }
    return run;
}

fn cell_counts(run: Run, level: u32) -> vec4u {
    let shift = vec4u(level);
    let columns = (run.right >> shift) - (run.left >> shift) + 1u;
    return run.seen * columns * ((run.bottom >> shift) - (run.top >> shift) + 1u);
}

// Counts each block's entries at every level. The last level has one cell, so its count is of the sprites themselves.
@compute @workgroup_size(SOFT_LANES)
fn measure(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let block = group_index(group, groups);
    let blocks = blocks_of(soft_view.sprite_count, SOFT_LIST_BLOCK);
    if block >= blocks {
        return;
    }
    let run = load_run(block, lane);
    for (var level = soft_view.finest_level; level < soft_view.level_count; level++) {
        let cells = cell_counts(run, level);
        tally(level, block, blocks, select(dot(cells, vec4u(1u)), SOFT_TOO_MANY, any(cells > vec4u(SOFT_MOST_CELLS))));
    }
}

@compute @workgroup_size(SOFT_LANES)
fn emit(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    let block = group_index(group, groups);
    let blocks = blocks_of(soft_view.sprite_count, SOFT_LIST_BLOCK);
    if block >= blocks {
        return;
    }
    let seen = row_total(soft_view.level_count - 1u);
    var level = soft_view.finest_level;
    while level + 1u < soft_view.level_count && row_total(level) > min(soft_view.capacity, SOFT_MEAN_CELLS * seen) {
        level++;
    }
    let entries = row_total(level);
    if block == 0u && lane == 0u {
        soft_state.level = level;
        soft_state.entries = entries;
        atomicAdd(&counts.drawn, seen);
    }

    let run = load_run(block, lane);
    let cells = cell_counts(run, level);
    var place = row_before(level, block, blocks) + sum_before(block * SOFT_LANES, lane, dot(cells, vec4u(1u)));
    for (var i = 0u; i < 4u; i++) {
        let box = vec3u(run.left[i], run.top[i], run.right[i]) >> vec3u(level);
        var cell = box.xy;
        for (let end = place + cells[i]; place < end; place++) {
            let key = cell_index(cell, level);
            put(1u - argument, place, key, run.sprites[i]);
            tally_key(place, entries, key, 0u);
            cell = select(vec2u(cell.x + 1u, cell.y), vec2u(box.x, cell.y + 1u), cell.x == box.z);
        }
    }
}

fn first_entry(cell: u32) -> u32 {
    var range = argument * soft_view.capacity + vec2u(0u, soft_state.entries);
    while range.x < range.y {
        let middle = (range.x + range.y) / 2u;
        range = select(vec2u(range.x, middle), vec2u(middle + 1u, range.y), soft_keys[middle] < cell);
    }
    return range.x;
}

// How many times the budget of overlap the lists would take, rounded up.
fn overload() -> u32 {
    let cell = min(vec2u(1u << soft_state.level), soft_view.tiles);
    let budget = SOFT_LAYERS * max(soft_view.tiles.x * soft_view.tiles.y, SOFT_LEAST_TILES) / 2u
        + soft_view.sprite_count;
    return u32(ceil(0.5 * f32(soft_state.entries) * f32(cell.x * cell.y) / f32(budget)));
}

// Finds each cell's list among the sorted entries.
@compute @workgroup_size(GROUP_SIZE)
fn find(@builtin(global_invocation_id) thread: vec3u) {
    let across = cells_across(soft_state.level);
    if thread.x < across.x * across.y {
        let first = first_entry(thread.x);
        let count = first_entry(thread.x + 1u) - first;
        let overloaded = min(overload(), blocks_of(count, SOFT_SHORT_LIST));
        let step = max(max(blocks_of(count, SOFT_LONGEST_LIST), overloaded), 1u);
        soft_lists[thread.x] = vec4u(first, first + count, step, 0u);
        if step > 1u {
            atomicAdd(&counts.thinned, count - blocks_of(count, step));
        }
    }
}
