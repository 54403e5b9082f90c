// What a sprite looks like at four pixels. The columns of a matrix are their red, green, blue and alpha.

import package::common::job::view_point;
import package::common::lamps::lamp_light;
import package::common::lighting::{ambient_light, direct_light, light, to_world};
import package::common::samplers::linear_sampler;
import package::common::shadows::sunlit;
import package::soft::sprite::{SoftDetail, SoftPlace};
import package::soft::view::{SOFT_BLENDS_FRAMES, SOFT_PREMULTIPLIED, soft_actors, soft_view};

// Whether sprites have more than one texture among them.
override SOFT_MANY_TEXTURES: bool;

@group(0) @binding(70) var soft_texture_0: texture_2d<f32>;
@group(0) @binding(71) var soft_texture_1: texture_2d<f32>;
@group(0) @binding(72) var soft_texture_2: texture_2d<f32>;
@group(0) @binding(73) var soft_texture_3: texture_2d<f32>;
@group(0) @binding(74) var soft_texture_4: texture_2d<f32>;
@group(0) @binding(75) var soft_texture_5: texture_2d<f32>;
@group(0) @binding(76) var soft_texture_6: texture_2d<f32>;
@group(0) @binding(77) var soft_texture_7: texture_2d<f32>;

// Whole at the centre, and level there and at the rim.
fn puff(u: vec4f, v: vec4f) -> vec4f {
    let inside = max(1.0 - u * u - v * v, vec4f(0.0));
    return inside * inside * (3.0 - 2.0 * inside);
}

fn texels_of(image: texture_2d<f32>, x: vec4f, y: vec4f, mip: f32) -> mat4x4f {
    return transpose(mat4x4f(
        textureSampleLevel(image, linear_sampler, vec2f(x.x, y.x), mip),
        textureSampleLevel(image, linear_sampler, vec2f(x.y, y.y), mip),
        textureSampleLevel(image, linear_sampler, vec2f(x.z, y.z), mip),
        textureSampleLevel(image, linear_sampler, vec2f(x.w, y.w), mip),
    ));
}

fn texels(texture: u32, x: vec4f, y: vec4f, mip: f32) -> mat4x4f {
    if SOFT_MANY_TEXTURES {
        switch texture {
            case 1u: { return texels_of(soft_texture_1, x, y, mip); }
            case 2u: { return texels_of(soft_texture_2, x, y, mip); }
            case 3u: { return texels_of(soft_texture_3, x, y, mip); }
            case 4u: { return texels_of(soft_texture_4, x, y, mip); }
            case 5u: { return texels_of(soft_texture_5, x, y, mip); }
            case 6u: { return texels_of(soft_texture_6, x, y, mip); }
            case 7u: { return texels_of(soft_texture_7, x, y, mip); }
            default: {}
        }
    }
    return texels_of(soft_texture_0, x, y, mip);
}

// x and y run from 0 to 1 over the frame. The result is premultiplied.
fn frame_texels(actor: u32, frame: f32, x: vec4f, y: vec4f, mip: f32) -> mat4x4f {
    let grid = soft_actors[actor].grid;
    let row = floor((frame + 0.5) / grid.x);
    let cell = vec2f(frame - row * grid.x, row - grid.y * floor((row + 0.5) / grid.y));
    let found = texels(soft_actors[actor].texture, (cell.x + x) / grid.x, (cell.y + y) / grid.y, mip);
    let weight = select(found[3], vec4f(1.0), (soft_actors[actor].flags & SOFT_PREMULTIPLIED) != 0u);
    return mat4x4f(found[0] * weight, found[1] * weight, found[2] * weight, saturate(found[3]));
}

fn textured(detail: SoftDetail, axes: vec4f, u: vec4f, v: vec4f) -> mat4x4f {
    let size = soft_actors[detail.actor].frame_size;
    let rates = axes * size.xxyy * (0.5 * f32(soft_view.spacing));
    var mip = max(0.5 * log2(max(dot(rates.xz, rates.xz), dot(rates.yw, rates.yw))), 0.0);
    // Two mips cost twice one, so they are blended only about half way between them.
    mip = floor(mip) + saturate(4.0 * fract(mip) - 1.5);
    // Filtering must not reach the next frame.
    var inset = vec2f(0.0);
    if any(soft_actors[detail.actor].grid > vec2f(1.0)) {
        mip = min(mip, max(floor(log2(min(size.x, size.y)) + 1e-3), 0.0));
        inset = min(0.5 * exp2(ceil(mip)) / size, vec2f(0.5));
    }
    let x = clamp(0.5 + 0.5 * u, vec4f(inset.x), vec4f(1.0 - inset.x));
    let y = clamp(0.5 + 0.5 * v, vec4f(inset.y), vec4f(1.0 - inset.y));

    let frame = floor(detail.frame);
    var found = frame_texels(detail.actor, frame, x, y, mip);
    if (soft_actors[detail.actor].flags & SOFT_BLENDS_FRAMES) != 0u && detail.frame > frame {
        found += (frame_texels(detail.actor, frame + 1.0, x, y, mip) - found) * (detail.frame - frame);
    }
    let inside = step(max(abs(u), abs(v)), vec4f(1.0));
    return mat4x4f(found[0] * inside, found[1] * inside, found[2] * inside, found[3] * inside);
}

// `rest` is the light of the lamps, and the share of the directional light.
fn light_at(normal: vec3f, rest: vec4f) -> vec4f {
    let n = light.to_world * normal;
    return vec4f(ambient_light(n) + rest.a * direct_light(n) + rest.rgb, 1.0);
}

// The light on a sphere that fills the sprite, at these pixels from its centre. The four share their shadow and lamps.
fn sphere_light(place: SoftPlace, dx: vec4f, dy: vec4f, u: vec4f, v: vec4f) -> mat4x4f {
    let outward = min(u * u + v * v, vec4f(1.0));
    let scale = sqrt(outward / max(dx * dx + dy * dy, vec4f(1e-12)));
    let n = transpose(mat3x4f(dx * scale, dy * scale, -sqrt(1.0 - outward)));
    let position = to_world(view_point(place.centre + 0.5 * vec2f(dx.x + dx.w, dy.x + dy.w), place.z));
    let normal = light.to_world * (0.5 * (n[0] + n[3]));
    let rest = vec4f(lamp_light(position, normal), sunlit(position, light.direction, 0.0));
    return transpose(mat4x4f(light_at(n[0], rest), light_at(n[1], rest), light_at(n[2], rest), light_at(n[3], rest)));
}
