// Turns the counters into the sizes of indirect dispatches and draws. The argument says what the next splat draws.

import package::common::job::{GROUP_SIZE, argument, fold, job};
import package::common::queue::{Batch, CLASSES, Counts, Span, class_start, counters};
import package::common::tiles::TILE;

// The particles queued since the last batch, if there was one.
const NEXT_BATCH: u32 = 0u;
// Every particle, once the queue is complete.
const WHOLE_QUEUE: u32 = 1u;
// No splat follows.
const NO_BATCH: u32 = 2u;
// No splat follows, and the job has drawn all its particles without a queue.
const NO_QUEUE: u32 = 3u;

struct Indirect {
    splat: vec4u,
    // A thread for each pixel in the listed tiles.
    pixels: vec4u,
    // A thread for each cell of level 1 in the listed tiles, and for each of level 2.
    cells: array<vec4u, 2>,
    tasks: vec4u,
    // A quad for each listed tile.
    quads: vec4u,
}

@group(0) @binding(8) var<storage, read_write> batch: Batch;
@group(0) @binding(16) var<storage, read_write> indirect: Indirect;
@group(0) @binding(17) var<storage, read_write> counts: Counts;

@compute @workgroup_size(1)
fn main() {
    if argument == NO_QUEUE {
        atomicAdd(&counts.drawn, job.particle_count);
    } else if argument != NO_BATCH {
        var groups = 0u;
        var budget = job.block_budget;
        for (var size_class = 0u; size_class < CLASSES; size_class++) {
            let queued = atomicLoad(&counters.classes[size_class]);
            let drawn = batch.spans[size_class].end;
            let first = select(0u, drawn, argument == NEXT_BATCH);
            var end = select(drawn, queued, argument == NEXT_BATCH);
            if argument == NEXT_BATCH && size_class > 0u {
                end = min(min(queued, class_start(size_class)), first + (budget >> size_class));
                budget -= (end - first) << size_class;
            }
            groups += (((end - first) << size_class) + GROUP_SIZE - 1u) / GROUP_SIZE;
            batch.spans[size_class] = Span(first, end, groups);
            if argument == WHOLE_QUEUE {
                atomicAdd(&counts.drawn, end);
                atomicAdd(&counts.thinned, queued - end);
            }
        }
        indirect.splat = fold(groups);
    }
    let tiles = atomicLoad(&counters.tiles);
    batch.tile_count = tiles;
    batch.first_task += batch.task_count;
    batch.task_count = atomicLoad(&counters.tasks) - batch.first_task;
    indirect.pixels = fold(tiles * (TILE * TILE / GROUP_SIZE));
    indirect.cells = array(fold(tiles), fold((tiles + 3u) / 4u));
    indirect.tasks = fold((batch.task_count + GROUP_SIZE - 1u) / GROUP_SIZE);
    indirect.quads = vec4u(6u * tiles, 1u, 0u, 0u);
}
