// Blends each tile's sprites.
//
// At a fraction of the size, `sparse` first blends every second or fourth pixel each way. `between` interpolates those
// where the depths among them are smooth, and blends the other pixels in full, so no edge has a halo.

import package::common::job::job;
import package::common::particles::{pack_color, unpack_color};
import package::soft::cells::{is_empty, list_at};
import package::soft::pile::{Layer, blend};
import package::soft::scene::{behind_sprites, under_sprites};
import package::soft::view::{SOFT_CLIPPED, SOFT_TILE, SOFT_TINTED, soft_view};
import package::soft::window::{SOFT_PARTED, Window, keep_partings, window_at};

// Whether soft_layer is the host's target itself, so that nothing is left to present.
override SOFT_DIRECT: bool;

struct SoftSample {
    color: vec2u,
    tint: vec2u,
    // The scene, the far cut, and the two partings.
    depths: vec4f,
}

@group(0) @binding(65) var soft_layer: texture_storage_2d<rgba16float, write>;
@group(0) @binding(66) var soft_tint: texture_storage_2d<rgba16float, write>;
@group(0) @binding(67) var<storage, read_write> soft_samples: array<SoftSample>;

// Eight threads in a row take a square, which fewer sprites touch than a strip.
fn corner_of(tile: vec2u, lane: u32) -> vec2i {
    let place = vec2u((lane & 1u) | ((lane >> 2u) & 2u), ((lane >> 1u) & 3u) | ((lane >> 2u) & 4u));
    return vec2i(tile * SOFT_TILE + vec2u(4u, 2u) * place);
}

fn windows_at(corner: vec2i, spacing: i32) -> array<Window, 2> {
    return array(window_at(corner, spacing), window_at(corner + vec2i(2 * spacing, 0), spacing));
}

fn store_pixel(pixel: vec2i, color: vec4f, tint: vec4f) {
    if all(pixel < job.area_size) {
        if !SOFT_DIRECT {
            textureStore(soft_layer, pixel, min(color, vec4f(65000.0)));
            if SOFT_TINTED {
                textureStore(soft_tint, pixel, tint);
            }
        } else if any(color != vec4f(0.0)) || (SOFT_TINTED && any(tint.rgb != vec3f(1.0))) {
            textureStore(soft_layer, job.area_origin + pixel, under_sprites(behind_sprites(pixel), color, tint));
        }
    }
}

fn store(corner: vec2i, layer: Layer, window: Window) {
    keep_partings(corner, window);
    store_pixel(corner, layer.color[0], layer.tint[0]);
    store_pixel(corner + vec2i(1, 0), layer.color[1], layer.tint[1]);
    store_pixel(corner + vec2i(0, 1), layer.color[2], layer.tint[2]);
    store_pixel(corner + 1, layer.color[3], layer.tint[3]);
}

@compute @workgroup_size(32)
fn full(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) lane: u32) {
    let list = list_at(tile.xy);
    if !is_empty(list) {
        let corner = corner_of(tile.xy, lane);
        let windows = windows_at(corner, 1);
        let layers = blend(list, corner, 1.0, windows);
        store(corner, layers[0], windows[0]);
        store(corner + vec2i(2, 0), layers[1], windows[1]);
    }
}

// The samples in a row, for whole workgroups.
fn sample_pitch() -> i32 {
    let spacing = u32(soft_view.spacing);
    return i32((soft_view.tiles.x + spacing - 1u) / spacing * SOFT_TILE);
}

fn sample_indices(first: vec2i) -> vec4i {
    return first.y * sample_pitch() + first.x + vec4i(0, 1, sample_pitch(), sample_pitch() + 1);
}

fn store_samples(first: vec2i, layer: Layer, window: Window) {
    let depths = transpose(mat4x4f(window.scene, window.far, window.drawn, window.parting));
    let at = sample_indices(first);
    soft_samples[at.x] = SoftSample(pack_color(layer.color[0]), pack_color(layer.tint[0]), depths[0]);
    soft_samples[at.y] = SoftSample(pack_color(layer.color[1]), pack_color(layer.tint[1]), depths[1]);
    soft_samples[at.z] = SoftSample(pack_color(layer.color[2]), pack_color(layer.tint[2]), depths[2]);
    soft_samples[at.w] = SoftSample(pack_color(layer.color[3]), pack_color(layer.tint[3]), depths[3]);
}

@compute @workgroup_size(32)
fn sparse(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let spacing = soft_view.spacing;
    let first = corner_of(group.xy, lane);
    let windows = windows_at(first * spacing, spacing);
    let layers = blend(list_at(group.xy * u32(spacing)), first * spacing, f32(spacing), windows);
    store_samples(first, layers[0], windows[0]);
    store_samples(first + vec2i(2, 0), layers[1], windows[1]);
}

fn sample_weights(at: vec2f) -> vec4f {
    return vec4f(1.0 - at.x, at.x, 1.0 - at.x, at.x) * vec4f(1.0 - at.y, 1.0 - at.y, at.y, at.y);
}

// Whether interpolating the samples changes no fade of this length by much.
fn is_smooth(samples: vec4f, weights: mat4x4f, pixels: vec4f, length: f32) -> bool {
    let rises = samples - samples.x;
    let errors = abs(rises * weights - (pixels - samples.x));
    return all(abs(rises) <= vec4f(0.5 * length)) && all(errors <= vec4f(0.005 * length));
}

struct Interpolated {
    layer: Layer,
    usable: bool,
}

fn interpolate(corner: vec2i, window: Window) -> Interpolated {
    let spacing = soft_view.spacing;
    let at = sample_indices(min(corner, job.area_size - 1) >> vec2u(firstLeadingBit(u32(spacing))));
    let a = soft_samples[at.x];
    let b = soft_samples[at.y];
    let c = soft_samples[at.z];
    let d = soft_samples[at.w];
    let offset = corner & vec2i(spacing - 1);
    let within = vec4f(vec4i(offset, offset + 1)) / f32(spacing);
    let weights = mat4x4f(
        sample_weights(within.xy),
        sample_weights(within.zy),
        sample_weights(within.xw),
        sample_weights(within.zw),
    );
    let depths = transpose(mat4x4f(a.depths, b.depths, c.depths, d.depths));
    var usable = is_smooth(depths[0], weights, window.scene, soft_view.least_softness);
    if SOFT_CLIPPED {
        usable &= is_smooth(depths[1], weights, window.far, 0.0) && job.near.x == job.near.y;
    }
    if SOFT_PARTED {
        usable &= is_smooth(depths[2], weights, window.drawn, 0.0) & is_smooth(depths[3], weights, window.parting, 0.0);
    }
    let colors = mat4x4f(unpack_color(a.color), unpack_color(b.color), unpack_color(c.color), unpack_color(d.color));
    let tints = mat4x4f(unpack_color(a.tint), unpack_color(b.tint), unpack_color(c.tint), unpack_color(d.tint));
    return Interpolated(Layer(colors * weights, tints * weights), usable);
}

@compute @workgroup_size(32)
fn between(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) lane: u32) {
    let list = list_at(tile.xy);
    if !is_empty(list) {
        let corner = corner_of(tile.xy, lane);
        let windows = windows_at(corner, 1);
        let left = interpolate(corner, windows[0]);
        let right = interpolate(corner + vec2i(2, 0), windows[1]);
        var layers = array(left.layer, right.layer);
        if !(left.usable && right.usable) {
            layers = blend(list, corner, 1.0, windows);
        }
        store(corner, layers[0], windows[0]);
        store(corner + vec2i(2, 0), layers[1], windows[1]);
    }
}
