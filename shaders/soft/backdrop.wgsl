// The host's colour source with the sprites over it, for a fluid to refract.

import package::common::job::job;
import package::soft::cells::{is_empty, list_at};
import package::common::quads::{quad_corner, to_clip};
import package::soft::scene::{behind_sprites, under_sprites};
import package::soft::view::{SOFT_TILE, SOFT_TINTED};

@group(0) @binding(65) var soft_layer: texture_2d<f32>;
@group(0) @binding(66) var soft_tint: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return to_clip(vec2f(quad_corner(index)) * vec2f(job.area_size), 0.0);
}

@fragment
fn main(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy) - job.area_origin;
    let behind = behind_sprites(pixel);
    if is_empty(list_at(vec2u(pixel) / SOFT_TILE)) {
        return behind;
    }
    var tint = vec4f(1.0);
    if SOFT_TINTED {
        tint = textureLoad(soft_tint, pixel, 0);
    }
    return under_sprites(behind, textureLoad(soft_layer, pixel, 0), tint);
}
