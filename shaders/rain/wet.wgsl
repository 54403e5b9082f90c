// Which thread shades which pixel of a tile. Each has eight pixels, and a word of `rain_wet` with a bit for each.

import package::rain::glass::rain;

// A tile's side, in pixels.
const RAIN_TILE: u32 = 16u;
const RAIN_THREADS: u32 = 32u;

// Eight threads take a quarter of the tile, 4 by 2 pixels at a time, so that they mostly branch alike.
fn first_wet_pixel(thread: u32) -> vec2u {
    return vec2u((thread & 3u) | (thread & 8u), ((thread >> 2u) & 1u) | ((thread >> 1u) & 8u));
}

fn wet_word(pixel: vec2u) -> u32 {
    let columns = (u32(rain.viewport_size.x) + RAIN_TILE - 1u) >> 4u;
    let thread = (pixel.x & 11u) | ((pixel.y & 1u) << 2u) | ((pixel.y & 8u) << 1u);
    return ((pixel.y >> 4u) * columns + (pixel.x >> 4u)) * RAIN_THREADS + thread;
}

fn wet_bit(pixel: vec2u) -> u32 {
    return 1u << (((pixel.x >> 2u) & 1u) | (pixel.y & 6u));
}
