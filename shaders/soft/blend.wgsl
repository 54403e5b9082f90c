// Blends each tile's sprites from front to back, until nothing more can show. A thread has two rows of two pixels.
//
// At a fraction of the size, `sparse` first blends every second or fourth pixel each way. `between` interpolates those
// where the depths among them are smooth, and blends the other pixels in full, so no edge has a halo.

import package::common::job::job;
import package::common::particles::{pack_color, unpack_color};
import package::soft::cells::{is_empty, list_at, soft_state, soft_values};
import package::soft::paint::{puff, sphere_light, textured};
import package::soft::sprite::{SoftPlace, extent_of, soft_axes, soft_details, soft_paints, soft_places};
import package::soft::view::{SOFT_CLIPPED, SOFT_HAS_TEXTURE, SOFT_IS_LIT, SOFT_LIT, SOFT_MULTIPLIES, SOFT_TEXTURED};
import package::soft::view::{SOFT_TILE, SOFT_TINTED, largest, smallest, soft_actors, soft_view};
import package::soft::window::{SOFT_PARTED, Window, keep_partings, last_depths, share_within, window_at};

// A pixel is done when this little of the brightest sprite would show through.
const SOFT_OPAQUE: f32 = 1.0 / 1024.0;

struct SoftSample {
    color: vec2u,
    tint: vec2u,
    // The scene, the far cut, and the two partings.
    depths: vec4f,
}

// The target becomes layer.rgb + (1 - layer.a) * tint.rgb * target.
@group(0) @binding(65) var soft_layer: texture_storage_2d<rgba16float, write>;
@group(0) @binding(66) var soft_tint: texture_storage_2d<rgba16float, write>;
@group(0) @binding(67) var<storage, read_write> soft_samples: array<SoftSample>;

// The columns are the four pixels.
struct Layer {
    color: mat4x4f,
    tint: mat4x4f,
}

fn times(a: mat4x4f, b: mat4x4f) -> mat4x4f {
    return mat4x4f(a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]);
}

fn grey(values: vec4f) -> mat4x4f {
    return mat4x4f(values, values, values, values);
}

fn flags_of(sprite: u32) -> u32 {
    if SOFT_TEXTURED || SOFT_LIT || SOFT_TINTED {
        return soft_actors[soft_details[sprite].actor].flags;
    }
    return 0u;
}

// The columns are red, green, blue and alpha, premultiplied. `gain` makes up for the sprites thinned from a list.
fn shade(sprite: u32, place: SoftPlace, x: vec4f, y: vec4f, window: Window, gain: f32) -> mat4x4f {
    let axes = soft_axes[sprite];
    let paint = soft_paints[sprite];
    let dx = x - place.centre.x;
    let dy = y - place.centre.y;
    let u = axes.x * dx + axes.y * dy;
    let v = axes.z * dx + axes.w * dy;
    var found = grey(puff(u, v));
    if SOFT_TEXTURED && (flags_of(sprite) & SOFT_HAS_TEXTURE) != 0u {
        found = textured(soft_details[sprite], axes, u, v);
    }
    if SOFT_LIT && (flags_of(sprite) & SOFT_IS_LIT) != 0u {
        found = times(found, sphere_light(dx, dy, u, v));
    }
    var color = unpack_color(paint.color);
    if gain > 1.0 {
        color *= min(gain, 1.0 / max(color.a, 1e-9));
    }
    var fade = saturate((window.scene - paint.gone) * paint.steepness);
    fade *= share_within(window, place.z, fade * found[3] * color.a);
    found = times(found, grey(fade));
    return mat4x4f(found[0] * color.r, found[1] * color.g, found[2] * color.b, found[3] * color.a);
}

fn blend(list: vec3u, corner: vec2i, spacing: f32, window: Window) -> Layer {
    let first = vec2f(corner) + 0.5;
    let x = first.x + vec4f(0.0, spacing, 0.0, spacing);
    let y = first.y + vec4f(0.0, 0.0, spacing, spacing);
    let opaque = SOFT_OPAQUE / max(bitcast<f32>(soft_state.brightest), 1.0);
    let nearest = smallest(abs(window.parting));
    let lasts = last_depths(window);
    var last = largest(lasts);
    var sum = mat4x4f();
    var tint = grey(vec4f(1.0));
    var clear = vec4f(1.0);
    for (var entry = list.x; entry < list.y; entry += list.z) {
        let sprite = soft_values[entry];
        let place = soft_places[sprite];
        if place.z > last {
            break;
        }
        let apart = abs(first + 0.5 * spacing - place.centre) - extent_of(place);
        if max(apart.x, apart.y) < 0.5 * spacing && (!SOFT_PARTED || place.z >= nearest) {
            let color = shade(sprite, place, x, y, window, f32(i32(list.z)));
            if SOFT_TINTED && (flags_of(sprite) & SOFT_MULTIPLIES) != 0u {
                let factor = color + grey(1.0 - color[3]);
                tint = times(tint, factor);
                let most = vec4f(65000.0);
                tint = mat4x4f(min(tint[0], most), min(tint[1], most), min(tint[2], most), tint[3]);
            } else {
                let shown = times(color, grey(clear));
                if SOFT_TINTED {
                    sum += times(shown, tint);
                } else {
                    sum += shown;
                }
                clear -= shown[3];
            }
            last = largest(select(vec4f(-1.0), lasts, clear > vec4f(opaque)));
        }
    }
    // What is behind goes out smoothly, however bright it is, before the loop may end.
    clear = min(clear, max(2.0 * (clear - opaque), vec4f(0.0)));
    return Layer(transpose(mat4x4f(sum[0], sum[1], sum[2], 1.0 - clear)), transpose(tint));
}

// Neighbouring threads take a compact block, which fewer sprites touch than a row.
fn corner_of(tile: vec2u, lane: u32) -> vec2i {
    let quad = vec2u((lane & 3u) | ((lane >> 2u) & 4u), ((lane >> 2u) & 3u) | ((lane >> 3u) & 4u));
    return vec2i(tile * SOFT_TILE + 2u * quad);
}

fn store_pixel(pixel: vec2i, color: vec4f, tint: vec4f) {
    textureStore(soft_layer, pixel, min(color, vec4f(65000.0)));
    if SOFT_TINTED {
        textureStore(soft_tint, pixel, tint);
    }
}

fn store(corner: vec2i, layer: Layer) {
    store_pixel(corner, layer.color[0], layer.tint[0]);
    store_pixel(corner + vec2i(1, 0), layer.color[1], layer.tint[1]);
    store_pixel(corner + vec2i(0, 1), layer.color[2], layer.tint[2]);
    store_pixel(corner + 1, layer.color[3], layer.tint[3]);
}

@compute @workgroup_size(64)
fn full(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) lane: u32) {
    let list = list_at(tile.xy);
    let corner = corner_of(tile.xy, lane);
    if !is_empty(list) && all(corner < job.viewport_size) {
        let window = window_at(corner, 1);
        keep_partings(corner, window);
        store(corner, blend(list, corner, 1.0, window));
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

@compute @workgroup_size(64)
fn sparse(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let spacing = soft_view.spacing;
    let first = corner_of(group.xy, lane);
    let window = window_at(first * spacing, spacing);
    let layer = blend(list_at(group.xy * u32(spacing)), first * spacing, f32(spacing), window);
    let depths = transpose(mat4x4f(window.scene, window.far, window.drawn, window.parting));
    let at = sample_indices(first);
    soft_samples[at.x] = SoftSample(pack_color(layer.color[0]), pack_color(layer.tint[0]), depths[0]);
    soft_samples[at.y] = SoftSample(pack_color(layer.color[1]), pack_color(layer.tint[1]), depths[1]);
    soft_samples[at.z] = SoftSample(pack_color(layer.color[2]), pack_color(layer.tint[2]), depths[2]);
    soft_samples[at.w] = SoftSample(pack_color(layer.color[3]), pack_color(layer.tint[3]), depths[3]);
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

@compute @workgroup_size(64)
fn between(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) lane: u32) {
    let list = list_at(tile.xy);
    let corner = corner_of(tile.xy, lane);
    if is_empty(list) || any(corner >= job.viewport_size) {
        return;
    }
    let window = window_at(corner, 1);
    keep_partings(corner, window);

    let spacing = soft_view.spacing;
    let at = sample_indices(corner >> vec2u(firstLeadingBit(u32(spacing))));
    let a = soft_samples[at.x];
    let b = soft_samples[at.y];
    let c = soft_samples[at.z];
    let d = soft_samples[at.w];
    let offset = corner & vec2i(spacing - 1);
    let within = vec4f(vec4i(offset, offset + 1)) / f32(spacing);
    let weights =
        mat4x4f(sample_weights(within.xy), sample_weights(within.zy), sample_weights(within.xw), sample_weights(within.zw));
    let depths = transpose(mat4x4f(a.depths, b.depths, c.depths, d.depths));
    var even = is_smooth(depths[0], weights, window.scene, soft_view.least_softness);
    if SOFT_CLIPPED {
        even &= is_smooth(depths[1], weights, window.far, 0.0) && job.near.x == job.near.y;
    }
    if SOFT_PARTED {
        even &= is_smooth(depths[2], weights, window.drawn, 0.0) && is_smooth(depths[3], weights, window.parting, 0.0);
    }
    if even {
        let colors = mat4x4f(unpack_color(a.color), unpack_color(b.color), unpack_color(c.color), unpack_color(d.color));
        let tints = mat4x4f(unpack_color(a.tint), unpack_color(b.tint), unpack_color(c.tint), unpack_color(d.tint));
        store(corner, Layer(colors * weights, tints * weights));
    } else {
        store(corner, blend(list, corner, 1.0, window));
    }
}
