// Displaces and lights the picture in the tiles that hold rain.

import package::common::convert::{floor_int, unpack_fractions};
import package::common::samplers::linear_sampler;
import package::rain::glass::{glass_hash, rain, rain_picture, sample_haze, sample_picture, to_glass};
import package::rain::water::{RAIN_MAPPED, Water, rain_tile, water_at, water_point};
import package::rain::wet::{RAIN_THREADS, RAIN_TILE, first_wet_pixel, wet_bit, wet_word};

// Whether the result is the host's target itself. If not, `rain_wet` tells which of its pixels were written.
override RAIN_DIRECT: bool;
// Whether the result is the offset and the coverage instead of the colour.
override RAIN_OUTPUT: bool;
override RAIN_DOWNSAMPLED: bool;
override RAIN_MISTED: bool;

// The squares in a picture height, each of which may hold one droplet of the mist.
const RAIN_DROPLET_ROWS: f32 = 96.0;

@group(0) @binding(86) var rain_offsets: texture_2d<f32>;
@group(0) @binding(88) var rain_small: texture_2d<f32>;
@group(0) @binding(89) var rain_haze: texture_2d<f32>;
@group(0) @binding(90) var rain_result: texture_storage_2d<rgba16float, write>;
@group(0) @binding(92) var<storage, read_write> rain_wet: array<u32>;

// Toward its outline a drop shrinks the scene so much that the whole picture would sparkle, so the small copy is read.
fn refracted(position: vec2f, inside: f32) -> vec4f {
    var sharpness = 1.0;
    if !RAIN_MAPPED {
        sharpness = saturate(8.0 * inside / max(rain.refraction * rain.pixels.x, 1e-6) - 1.0);
    }
    var color = vec4f(0.0);
    if sharpness < 1.0 {
        color = (1.0 - sharpness) * sample_haze(rain_small, position);
    }
    if sharpness > 0.0 {
        color += sharpness * sample_picture(position);
    }
    return color;
}

// The normal's right and up, and the coverage, of the mist's fine droplets. They grow with its level.
fn droplet(point: vec2f, level: f32) -> vec3f {
    // A lattice that lines up with the picture would show.
    let at = RAIN_DROPLET_ROWS * vec2f(0.88 * point.x + 0.475 * point.y, 0.88 * point.y - 0.475 * point.x);
    let random = unpack_fractions(glass_hash(floor_int(at), 1u));
    let full = 0.11 + 0.24 * random.z * random.z;
    let radius = full * saturate(6.0 * (1.15 * level - random.w));
    let local = fract(at) - 0.5 - (random.xy - 0.5) * (0.9 - 2.0 * full);
    let pixels = rain.pixels.x * (1.0 / RAIN_DROPLET_ROWS);
    let distance = length(local);
    let coverage = saturate((radius - distance) * pixels + 0.5) * saturate(radius * pixels);
    let normal = vec2f(0.88 * local.x - 0.475 * local.y, 0.88 * local.y + 0.475 * local.x);
    return vec3f(0.8 * normal / max(max(radius, distance), 1e-6), 0.7 * coverage);
}

// Where a transparent picture is empty, it stays so.
fn unless_empty(light: vec3f, picture: vec4f) -> vec3f {
    return select(light, vec3f(0.0), all(picture == vec4f(0.0)));
}

// A drop is a lens that turns the scene over. Its edge mirrors the dark inside of the camera, most on the light's side.
fn light_drop(seen: vec4f, normal: vec2f) -> vec4f {
    let steep = min(dot(normal, normal), 1.0);
    let facing = dot(normal, rain.to_light);
    let edge = steep * steep;
    let dark = rain.rim * saturate(steep * (0.25 + 0.9 * edge + 0.7 * facing));
    let from_glint = normal - 0.55 * rain.to_light;
    let radial = dot(from_glint, rain.to_light);
    let glint = saturate(1.0 - 11.0 * dot(from_glint, from_glint) - 16.0 * radial * radial);
    let crescent = saturate(-1.6 * facing - 0.6) * 4.0 * edge * (1.0 - edge);
    let light = rain.highlight * (glint * glint + 0.04 * crescent * crescent) + rain.sheen * edge;
    return vec4f(seen.rgb * (1.0 - dark + rain.rim * crescent) + unless_empty(light, seen), seen.a);
}

// `water` is a point of `Water`. Tells whether the pixel has rain.
fn shade_pixel(pixel: vec2i, water: vec4f) -> bool {
    let position = vec2f(pixel) + 0.5;
    var normal = water.xy;
    var coverage = saturate(water.z + 0.5) * water.w;
    var haze = vec4f(0.0);
    if RAIN_MISTED {
        haze = sample_haze(rain_haze, position);
        let fine = droplet(to_glass(position), haze.a * saturate(-2.0 * water.z));
        normal = select(normal, fine.xy, fine.z > coverage);
        coverage = max(coverage, fine.z);
        haze.a = 0.95 * smoothstep(0.24, 0.58, haze.a);
    }
    if max(coverage, haze.a) < 1.0 / 512.0 || any(pixel >= rain.viewport_size) {
        return false;
    }
    let offset = -rain.refraction * (0.7 + 0.3 * min(dot(normal, normal), 1.0)) * normal;
    var result = vec4f(select(vec2f(0.0), offset, coverage > 0.0), mix(haze.a, 1.0, coverage), 1.0);
    if !RAIN_OUTPUT {
        if coverage < 0.999 {
            result = textureLoad(rain_picture, rain.viewport_origin + pixel, 0);
            if RAIN_MISTED {
                result = vec4f(mix(result.rgb, haze.rgb + unless_empty(rain.sheen, result), haze.a), result.a);
            }
        }
        if coverage > 0.0 {
            let drop = light_drop(refracted(position + offset * rain.pixels, max(water.z + 0.5, 0.01)), normal);
            result = select(drop, mix(result, drop, coverage), coverage < 0.999);
        }
    }
    textureStore(rain_result, pixel + select(vec2i(0), rain.viewport_origin, RAIN_DIRECT), min(result, vec4f(65000.0)));
    return true;
}

fn upsampled(tile: vec2u, pixel: vec2i) -> vec4f {
    let within = (vec2f(pixel - vec2i(tile * RAIN_TILE)) + 0.5) / f32(rain.downsample);
    let at = vec2f(vec2i(tile * rain.nodes)) + within + 0.5;
    return textureSampleLevel(rain_offsets, linear_sampler, at / vec2f(textureDimensions(rain_offsets)), 0.0);
}

@compute @workgroup_size(RAIN_THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let tile = rain_tile(group.xy);
    let first = vec2i(tile * RAIN_TILE + first_wet_pixel(thread));
    var wet = 0u;
    for (var half = 0; half < 2; half++) {
        let x = first.x + vec4i(0, 4, 0, 4);
        let y = first.y + vec4i(0, 0, 2, 2) + 4 * half;
        var water: Water;
        if !RAIN_DOWNSAMPLED {
            water = water_at(group.x, vec4f(x) + 0.5, vec4f(y) + 0.5);
            if !RAIN_MISTED && all(water.inside <= vec4f(-0.5)) {
                continue;
            }
        }
        for (var index = 0u; index < 4u; index++) {
            let pixel = vec2i(x[index], y[index]);
            var point = water_point(water, index);
            if RAIN_DOWNSAMPLED {
                point = upsampled(tile, pixel);
            }
            wet |= select(0u, wet_bit(vec2u(pixel)), shade_pixel(pixel, point));
        }
    }
    if !RAIN_DIRECT && all(first < rain.viewport_size) {
        rain_wet[wet_word(vec2u(first))] = wet;
    }
}
