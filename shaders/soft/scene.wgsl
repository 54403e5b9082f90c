// The picture behind the sprites, where shaders join them to it themselves.

import package::common::job::job;
import package::soft::view::SOFT_TINTED;

@group(0) @binding(68) var soft_backdrop: texture_2d<f32>;

fn behind_sprites(pixel: vec2i) -> vec4f {
    return textureLoad(soft_backdrop, job.area_origin + pixel, 0);
}

fn under_sprites(behind: vec4f, color: vec4f, tint: vec4f) -> vec4f {
    let tinted = select(behind, behind * vec4f(tint.rgb, 1.0), SOFT_TINTED);
    return min(color + (1.0 - color.a) * tinted, vec4f(65000.0));
}
