// A sprite on the picture, as project.wgsl leaves it. It is split over buffers so that 8 million fit in each.

import package::common::convert::floor_int;
import package::soft::view::{SOFT_SHARES, SOFT_TILE, soft_view};

struct SoftPlace {
    // In pixels.
    centre: vec2f,
    z: f32,
    // Half its bounds' width and height, as the upper halves of two floats. Zero if it is not seen.
    extent: u32,
}

struct SoftPaint {
    // Premultiplied.
    color: vec2u,
    // It is gone where the scene is at `gone`, and gains `steepness` for each unit beyond.
    gone: f32,
    steepness: f32,
}

// Only for views with textures, lighting or multiplying.
struct SoftDetail {
    actor: u32,
    frame: f32,
}

@group(0) @binding(52) var<storage> soft_places: array<SoftPlace>;
// Two rows that turn pixels from the centre into the sprite's right and down, from -1 to 1.
@group(0) @binding(53) var<storage> soft_axes: array<vec4f>;
@group(0) @binding(54) var<storage> soft_paints: array<SoftPaint>;
@group(0) @binding(55) var<storage> soft_details: array<SoftDetail>;

// Rounds up.
fn pack_extent(extent: vec2f) -> u32 {
    let bits = bitcast<vec2u>(extent) + 0xffffu;
    return (bits.x & 0xffff0000u) | (bits.y >> 16u);
}

fn extent_of(place: SoftPlace) -> vec2f {
    return bitcast<vec2f>(vec2u(place.extent & 0xffff0000u, place.extent << 16u));
}

// The first and last tile with a pixel's centre in the sprite's bounds.
fn tiles_of(place: SoftPlace) -> vec4u {
    let last = vec2f(soft_view.tiles - 1u);
    let reach = max(extent_of(place) - 0.5, vec2f(0.0));
    let low = clamp((place.centre - reach) / f32(SOFT_TILE), vec2f(0.0), last);
    let high = clamp((place.centre + reach) / f32(SOFT_TILE), vec2f(0.0), last);
    return vec4u(vec4i(floor_int(low), floor_int(high)));
}

// How many whole shares of the picture the sprite's bounds cover.
fn shares_of(place: SoftPlace) -> u32 {
    let tiles = tiles_of(place);
    let across = tiles.zw - tiles.xy;
    return SOFT_SHARES * across.x * across.y / (soft_view.tiles.x * soft_view.tiles.y);
}
