// Blends a list of sprites from front to back, until nothing more can show.
//
// A thread has two quads side by side, each two rows of two pixels, so that it reads a sprite once for eight pixels.

import package::common::fog::{FOGGED, fog_clearness};
import package::common::job::view_point;
import package::common::lighting::light;
import package::common::particles::unpack_color;
import package::soft::cells::{soft_state, soft_values};
import package::soft::paint::{puff, sphere_light, textured};
import package::soft::sprite::{SoftPlace, extent_of, soft_axes, soft_details, soft_paints, soft_places};
import package::soft::view::{SOFT_HAS_TEXTURE, SOFT_IS_LIT, SOFT_LIT, SOFT_MULTIPLIES, SOFT_TEXTURED, SOFT_TINTED};
import package::soft::view::{largest, smallest, soft_actors};
import package::soft::window::{SOFT_PARTED, Window, last_depths, share_within};

// A pixel is done when this little of the brightest sprite would show through.
const SOFT_OPAQUE: f32 = 1.0 / 1024.0;

// A quad so far. The columns are red, green, blue and alpha.
struct Pile {
    sum: mat4x4f,
    tint: mat4x4f,
    // What shows through.
    clear: vec4f,
}

// A finished quad. The columns are its pixels, which become color.rgb + (1 - color.a) * tint.rgb * what is behind.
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
        found = times(found, sphere_light(place, dx, dy, u, v));
    }
    var color = unpack_color(paint.color);
    color *= min(gain, 1.0 / max(color.a, 1e-9));
    var fade = saturate((window.scene - paint.gone) * paint.steepness);
    fade *= share_within(window, place.z, fade * found[3] * color.a);
    found = times(found, grey(fade));
    found = mat4x4f(found[0] * color.r, found[1] * color.g, found[2] * color.b, found[3] * color.a);
    if FOGGED {
        // A factor fades toward 1, and all else toward the fog's colour, as far as it covers.
        let clearness = fog_clearness(view_point(place.centre, place.z));
        let covers = !(SOFT_TINTED && (flags_of(sprite) & SOFT_MULTIPLIES) != 0u);
        let fog = vec4f(light.fog.color, 1.0) * select(0.0, 1.0 - clearness, covers);
        found = found * clearness + mat4x4f(found[3] * fog.r, found[3] * fog.g, found[3] * fog.b, found[3] * fog.a);
    }
    return found;
}

fn beneath(pile: Pile, sprite: u32, color: mat4x4f) -> Pile {
    if SOFT_TINTED && (flags_of(sprite) & SOFT_MULTIPLIES) != 0u {
        let tint = times(pile.tint, color + grey(1.0 - color[3]));
        let most = vec4f(65000.0);
        return Pile(pile.sum, mat4x4f(min(tint[0], most), min(tint[1], most), min(tint[2], most), tint[3]), pile.clear);
    }
    var shown = times(color, grey(pile.clear));
    if SOFT_TINTED {
        shown = times(shown, pile.tint);
    }
    return Pile(pile.sum + shown, pile.tint, pile.clear - shown[3]);
}

// No sprite beyond this adds to the quad.
fn last_depth(pile: Pile, window: Window, opaque: f32) -> f32 {
    return select(largest(last_depths(window)), -1.0, largest(pile.clear) <= opaque);
}

fn finished(pile: Pile, opaque: f32) -> Layer {
    // What is behind goes out smoothly, however bright it is, before the list may be cut short.
    let clear = min(pile.clear, max(2.0 * (pile.clear - opaque), vec4f(0.0)));
    return Layer(transpose(mat4x4f(pile.sum[0], pile.sum[1], pile.sum[2], 1.0 - clear)), transpose(pile.tint));
}

fn blend(list: vec3u, corner: vec2i, spacing: f32, windows: array<Window, 2>) -> array<Layer, 2> {
    let first = vec2f(corner) + 0.5;
    let x = first.x + vec4f(0.0, spacing, 0.0, spacing);
    let y = first.y + vec4f(0.0, 0.0, spacing, spacing);
    let reach = vec2f(1.5, 0.5) * spacing;
    let opaque = SOFT_OPAQUE / max(bitcast<f32>(soft_state.brightest), 1.0);
    let nearest = smallest(min(abs(windows[0].parting), abs(windows[1].parting)));
    let gain = f32(i32(list.z));
    var left = Pile(mat4x4f(), grey(vec4f(1.0)), vec4f(1.0));
    var right = left;
    var last = max(last_depth(left, windows[0], opaque), last_depth(right, windows[1], opaque));
    var z = 0.0;
    for (var entry = list.x; (entry < list.y) & (z <= last); entry += list.z) {
        let sprite = soft_values[entry];
        let place = soft_places[sprite];
        let apart = abs(first + reach - place.centre) - extent_of(place) - reach;
        z = place.z;
        if (max(apart.x, apart.y) < 0.0) & (!SOFT_PARTED | (z >= nearest)) {
            left = beneath(left, sprite, shade(sprite, place, x, y, windows[0], gain));
            right = beneath(right, sprite, shade(sprite, place, x + 2.0 * spacing, y, windows[1], gain));
            last = max(last_depth(left, windows[0], opaque), last_depth(right, windows[1], opaque));
        }
    }
    return array(finished(left, opaque), finished(right, opaque));
}
