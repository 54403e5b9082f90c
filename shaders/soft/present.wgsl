// Joins what blend.wgsl leaves to the host's target, in the tiles that have sprites.

import package::common::job::{job, to_device_depth};
import package::common::quads::{quad_corner, to_clip};
import package::soft::cells::{is_empty, list_at, soft_values};
import package::soft::sprite::soft_places;
import package::soft::view::{SOFT_TILE, soft_view};

@group(0) @binding(65) var soft_layer: texture_2d<f32>;
@group(0) @binding(66) var soft_tint: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let tile = vec2u((index / 6u) % soft_view.tiles.x, (index / 6u) / soft_view.tiles.x);
    let list = list_at(tile);
    if is_empty(list) {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    let corner = vec2f(min(vec2i((tile + quad_corner(index)) * SOFT_TILE), job.area_size));
    // A multisampled target tests the tile at the depth of its nearest sprite.
    let nearest = soft_places[soft_values[list.x]].z + min(soft_view.least_offset, 0.0);
    return to_clip(corner, to_device_depth(corner, max(nearest, job.near.x)));
}

@fragment
fn layer(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let color = textureLoad(soft_layer, vec2i(position.xy) - job.area_origin, 0);
    if all(color == vec4f(0.0)) {
        discard;
    }
    return color;
}

@fragment
fn tint(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let color = textureLoad(soft_tint, vec2i(position.xy) - job.area_origin, 0).rgb;
    if all(color == vec3f(1.0)) {
        discard;
    }
    return vec4f(color, 0.0);
}
