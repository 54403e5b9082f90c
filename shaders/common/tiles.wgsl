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

// The raster's pixel for a thread of a dispatch of 8 x 8 threads that covers the listed tiles, or (-1, -1).
fn listed_pixel(group: u32, thread: vec2u) -> vec2i {
    if group / 4u >= batch.tile_count {
        return vec2i(-1);
    }
    return tile_corner(group / 4u) + vec2i((vec2u(group, group >> 1u) & vec2u(1u)) * 8u + thread);
}

// The first of the picture's pixels that a pixel of the raster shades. On a smaller raster, those are the ones between
// its centre and the centres of the three pixels before it, so tiles reach one pixel past the raster.
fn first_shaded(pixel: vec2i) -> vec2i {
    return pixel * job.downsample - (job.downsample >> 1u);
}

// The indices of those four pixels, in reading order.
fn quad_indices(last: vec2i) -> vec4u {
    let low = clamp(last - 1, vec2i(0), job.size - 1);
    let high = min(last, job.size - 1);
    return vec4u(vec4i(low.yy, high.yy) * job.size.x + vec4i(low.x, high.x, low.x, high.x));
}
