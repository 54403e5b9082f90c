// Blurs the small copy of the picture, and puts the level of the mist in its alpha.

import package::common::convert::{floor_int, unpack_fractions};
import package::rain::glass::{glass_hash, haze_step, rain, sample_haze, to_glass};

// The glass repeats after this many picture heights.
const RAIN_GLASS_WIDTH: u32 = 4u;
// The rows of `rain_wiped`, from the bottom of the picture to its top. Its squares are as wide as they are high.
const RAIN_MIST_ROWS: u32 = 128u;

// A byte for each square: how much of the mist drops have wiped away.
@group(0) @binding(87) var<storage> rain_wiped: array<u32>;
@group(0) @binding(88) var rain_small: texture_2d<f32>;
@group(0) @binding(89) var rain_haze: texture_storage_2d<rgba16float, write>;

fn bilinear(corners: vec4f, part: vec2f) -> f32 {
    let column = mix(corners.xz, corners.yw, part.x);
    return mix(column.x, column.y, part.y);
}

fn wiped_square(square: vec2i) -> f32 {
    let columns = RAIN_GLASS_WIDTH * RAIN_MIST_ROWS;
    let index = u32(clamp(square.y, 0, i32(RAIN_MIST_ROWS) - 1)) * columns + (bitcast<u32>(square.x) & (columns - 1u));
    return unpack_fractions(rain_wiped[index >> 2u] >> (8u * (index & 3u))).x;
}

fn wiped(point: vec2f) -> f32 {
    let at = (point + 0.5 * vec2f(f32(RAIN_GLASS_WIDTH), 1.0)) * f32(RAIN_MIST_ROWS) - 0.5;
    let first = floor_int(at);
    let below = vec2f(wiped_square(first), wiped_square(first + vec2i(1, 0)));
    return bilinear(vec4f(below, wiped_square(first + vec2i(0, 1)), wiped_square(first + 1)), fract(at));
}

fn patches(at: vec2f) -> f32 {
    let first = floor_int(at);
    let below = vec2u(glass_hash(first, 0u), glass_hash(first + vec2i(1, 0), 0u));
    let corners = vec4u(below, glass_hash(first + vec2i(0, 1), 0u), glass_hash(first + 1, 0u));
    return bilinear(vec4f(vec4i(corners >> vec4u(24u))) / 255.0, smoothstep(vec2f(0.0), vec2f(1.0), fract(at)));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(vec2i(id.xy) >= rain.haze_size) {
        return;
    }
    let centre = vec2f(id.xy) + 0.5;
    var sum = vec3f(0.0);
    for (var tap = 0; tap < 4; tap++) {
        sum += sample_haze(rain_small, (centre - 0.75 + 1.5 * vec2f(vec2i(tap & 1, tap >> 1u))) * haze_step()).rgb;
    }
    // The middle of the picture, where the player looks, mists last.
    let point = to_glass(centre * haze_step());
    let spread = 0.3 + 0.35 * smoothstep(0.1, 0.8, length(point))
        + 0.25 * patches(3.0 * point) + 0.1 * patches(8.0 * point);
    textureStore(rain_haze, id.xy, vec4f(0.25 * sum, rain.mist * spread * (1.0 - wiped(point))));
}
