// The raster's tiles. Only those that hold a surface are smoothed, shaded and drawn.

import package::common::job::job;
import package::common::queue::Batch;

const TILE_LEVEL: u32 = 4u;
const TILE: u32 = 1u << TILE_LEVEL;

@group(0) @binding(8) var<storage> batch: Batch;
@group(0) @binding(9) var<storage> tile_list: array<u32>;

fn tile_index(pixel: vec2i) -> u32 {
    let tile = vec2u(pixel) / TILE;
    return tile.y * job.tiles.x + tile.x;
}

// The first pixel of the n-th listed tile.
fn tile_corner(n: u32) -> vec2i {
    let tile = tile_list[n];
    return vec2i(vec2u(tile & 0xffffu, tile >> 16u) * TILE);
}

// The viewport's pixel for a thread of a dispatch that has 8 x 8 threads in each workgroup and covers the listed tiles
// at full size. Threads with no pixel get (-1, -1).
fn listed_pixel(group: u32, thread: vec2u) -> vec2i {
    let shift = firstLeadingBit(u32(job.downsample)) + 1u;
    let tile = group >> (2u * shift);
    if tile >= batch.tile_count {
        return vec2i(-1);
    }
    let part = vec2u(group, group >> shift) & vec2u((1u << shift) - 1u);
    let pixel = tile_corner(tile) * job.downsample + vec2i(part * 8u + thread);
    return select(vec2i(-1), pixel, all(pixel < job.viewport_size));
}
