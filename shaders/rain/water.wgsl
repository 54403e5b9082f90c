// Sums the drops of a tile into one surface, so that those that overlap merge.

import package::common::samplers::linear_sampler;
import package::rain::glass::rain;

// Whether the host's drops have a normal map.
override RAIN_MAPPED: bool;

// How far a drop draws its neighbours' outlines toward itself, in radii.
const RAIN_REACH: f32 = 1.25;

struct RainDrop {
    centre: vec2f,
    // From the centre to the end of the tail.
    tail: vec2f,
    // Bends the outline toward three lobes, by its length in radii. With a normal map: the map's unit X axis.
    lobes: vec2f,
    radius: f32,
    // The share of the radius that is gone at the end of the tail. Zero for a plain round drop, and negative for one
    // with a normal map.
    taper: f32,
    opacity: f32,
    // It has no effect this far from its centre and tail, along either axis.
    reach: f32,
}

// A square of tiles that holds rain.
struct RainCell {
    // The column, and the row in the high half.
    place: u32,
    // The first of its links, or zero.
    head: u32,
}

struct RainLink {
    drop: u32,
    next: u32,
}

@group(0) @binding(82) var<storage> rain_drops: array<RainDrop>;
@group(0) @binding(83) var<storage> rain_cells: array<RainCell>;
@group(0) @binding(84) var<storage> rain_links: array<RainLink>;
@group(0) @binding(85) var rain_normal_map: texture_2d<f32>;

// A workgroup's X is its cell, and Y its tile in the cell.
fn rain_tile(group: vec2u) -> vec2u {
    let place = rain_cells[group.x].place;
    let within = vec2u(group.y & ((1u << rain.cell_shift) - 1u), group.y >> rain.cell_shift);
    return (vec2u(place & 0xffffu, place >> 16u) << vec2u(rain.cell_shift)) + within;
}

// The surface at four points.
struct Water {
    // The normal's part along the glass: zero in the middle of a drop, and of length one at its outline.
    right: vec4f,
    up: vec4f,
    // The distance from the outline, in pixels. At -0.5 a pixel is dry.
    inside: vec4f,
    opacity: vec4f,
}

fn water_point(water: Water, index: u32) -> vec4f {
    return vec4f(water.right[index], water.up[index], water.inside[index], water.opacity[index]);
}

// The normal's right and up, and the alpha.
fn sample_map(drop: RainDrop, offset: vec2f, level: f32) -> vec3f {
    let across = vec2f(-drop.lobes.y, drop.lobes.x);
    let local = vec2f(dot(offset, drop.lobes), -dot(offset, across)) / drop.radius;
    if max(abs(local.x), abs(local.y)) >= 1.0 {
        return vec3f(0.0);
    }
    let texel = textureSampleLevel(rain_normal_map, linear_sampler, 0.5 * local + 0.5, max(level, 0.0));
    let normal = (texel.xy * 255.0 - 128.0) * (1.0 / 127.0);
    return vec3f(normal.x * drop.lobes + normal.y * across, saturate(texel.a));
}

// `x` and `y` are positions in the viewport, in pixels.
fn water_at(cell: u32, x: vec4f, y: vec4f) -> Water {
    let middle = 0.5 * vec2f(rain.viewport_size);
    let right = (x - middle.x) * (1.0 / rain.pixels.x);
    let up = (y - middle.y) * (1.0 / rain.pixels.y);
    var field = vec4f(0.0);
    var mapped = vec4f(0.0);
    var weight = vec4f(1e-12);
    var radius = vec4f(0.0);
    var sum = Water();
    for (var next = rain_cells[cell].head; next != 0u;) {
        let link = rain_links[next];
        let drop = rain_drops[link.drop];
        next = link.next;
        var u = right - drop.centre.x;
        var v = up - drop.centre.y;
        let half = 0.5 * drop.tail;
        if all(max(abs(u - half.x) - abs(half.x), abs(v - half.y) - abs(half.y)) > vec4f(drop.reach)) {
            continue;
        }
        var share: vec4f;
        if RAIN_MAPPED && drop.taper < 0.0 {
            let size = vec2f(textureDimensions(rain_normal_map));
            let level = log2(max(size.x, size.y) * f32(rain.downsample) / (2.0 * drop.radius * rain.pixels.x));
            let texels = transpose(mat4x3f(
                sample_map(drop, vec2f(u.x, v.x), level),
                sample_map(drop, vec2f(u.y, v.y), level),
                sample_map(drop, vec2f(u.z, v.z), level),
                sample_map(drop, vec2f(u.w, v.w), level),
            ));
            u = texels[0];
            v = texels[1];
            share = texels[2];
            mapped = max(mapped, share);
        } else {
            var t = vec4f(0.0);
            var width = vec4f(drop.radius);
            var slope = vec2f(0.0);
            if drop.taper == 0.0 {
                u *= 1.0 / drop.radius;
                v *= 1.0 / drop.radius;
            } else {
                let per_length = inverseSqrt(max(dot(drop.tail, drop.tail), 1e-12));
                let along = drop.tail * (per_length * per_length);
                t = saturate(u * along.x + v * along.y);
                width -= drop.radius * drop.taper * t * t * (3.0 - 2.0 * t);
                // The tail slopes down to the glass.
                slope = drop.tail * (1.3 * drop.taper * per_length);
                // Past the clamp, the lobes would fold the plane back into the drop.
                let scale = 1.0 / width;
                let a = clamp((u - t * drop.tail.x) * scale, vec4f(-2.0), vec4f(2.0));
                let b = clamp((v - t * drop.tail.y) * scale, vec4f(-2.0), vec4f(2.0));
                let real = a * a - b * b;
                let imaginary = 2.0 * a * b;
                u = a + real * drop.lobes.x + imaginary * drop.lobes.y;
                v = b + real * drop.lobes.y - imaginary * drop.lobes.x;
            }
            share = max(1.0 - (u * u + v * v) * (1.0 / (RAIN_REACH * RAIN_REACH)), vec4f(0.0));
            field += share * share;
            radius += share * width;
            u += t * slope.x;
            v += t * slope.y;
        }
        weight += share;
        sum.right += share * u;
        sum.up += share * v;
        sum.opacity += share * drop.opacity;
    }

    let mean = 1.0 / weight;
    // For a lone drop, this is the distance from its centre in radii.
    let out = RAIN_REACH * sqrt(max(1.0 - sqrt(field), vec4f(0.0)));
    var inside = (1.0 - out)
        * max(radius * mean * rain.pixels.x, vec4f(0.501 / (RAIN_REACH - 1.0) * f32(rain.downsample)));
    // Where drops join, their mean normal is too flat at the outline.
    let slope = sqrt(sum.right * sum.right + sum.up * sum.up) * mean;
    var steepen = 1.0 + max(out - slope, vec4f(0.0)) * out / (slope + 0.2);
    if RAIN_MAPPED {
        steepen = select(steepen, vec4f(1.0), mapped > vec4f(0.0));
        inside = max(inside, mapped - 0.5);
    }
    return Water(sum.right * mean * steepen, sum.up * mean * steepen, inside, sum.opacity * mean);
}
