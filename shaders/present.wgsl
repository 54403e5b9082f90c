// Draws the listed tiles into the host's images. It only copies, so targets need no storage usage, and a GPU with a
// weak rasteriser loses little.

import package::common::job::{argument, job, pixel_index};
import package::common::keys::key_depth;
import package::common::presented::{Fragment, area_pixel, at_depth, at_written_depth};
import package::common::presented::{shaded, shaded_depth, tile_vertex};

// Whether this draws one of the host's outputs, which the argument chooses, instead of the colour.
override OUTPUT: bool;
const SHOW_DEPTH: u32 = 1u;
const SHOW_NORMAL: u32 = 2u;
const SHOW_THICKNESS: u32 = 3u;
const SHOW_TINT: u32 = 4u;

@group(0) @binding(15) var shaded_surface: texture_2d<f32>;
@group(0) @binding(16) var<storage> keys: array<u32>;
@group(0) @binding(38) var shaded_tint: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return tile_vertex(index);
}

fn channel(pixel: vec2i) -> vec4f {
    let color = textureLoad(shaded, pixel, 0);
    if color.a < 0.0 {
        discard;
    }
    if OUTPUT {
        let surface = textureLoad(shaded_surface, pixel, 0);
        let distance = textureLoad(shaded_depth, pixel, 0).x + job.z_offset;
        switch argument {
            case SHOW_DEPTH: { return vec4f(vec3f(distance), 1.0); }
            case SHOW_NORMAL: { return vec4f(surface.xyz, 1.0); }
            case SHOW_TINT: { return textureLoad(shaded_tint, pixel, 0); }
            case SHOW_THICKNESS, default: { return vec4f(surface.www, 1.0); }
        }
    }
    return color;
}

@fragment
fn untested(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return channel(area_pixel(position));
}

@fragment
fn tested(@builtin(position) position: vec4f) -> Fragment {
    let pixel = area_pixel(position);
    let value = channel(pixel);
    let z = textureLoad(shaded_depth, pixel, 0).x;
    if OUTPUT {
        return at_written_depth(value, pixel, z);
    }
    return at_depth(value, pixel, z);
}

// `tested` for a host with no colour target.
@fragment
fn depth_alone(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    let pixel = area_pixel(position);
    return at_depth(channel(pixel), pixel, textureLoad(shaded_depth, pixel, 0).x).depth;
}

// The particles' own depth, before any shading, and white.
fn unshaded(position: vec4f) -> Fragment {
    let pixel = area_pixel(position);
    let key = keys[pixel_index(pixel / job.downsample)];
    if key == 0u {
        discard;
    }
    return at_depth(vec4f(1.0), pixel, key_depth(key));
}

@fragment
fn mask(@builtin(position) position: vec4f) -> Fragment {
    return unshaded(position);
}

@fragment
fn shadow(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    return unshaded(position).depth;
}
