// The host's colour.

import package::common::job::job;
import package::common::samplers::linear_sampler;

@group(0) @binding(29) var color_source: texture_2d<f32>;

// At a pixel of the picture.
fn scene_color(pixel: vec2i) -> vec4f {
    return textureLoad(color_source, job.area_origin + pixel, 0);
}

// The position must be half a pixel inside the viewport.
fn sample_scene(position: vec2f) -> vec4f {
    let place = (vec2f(job.area_origin) + position) * job.color_source_texel;
    return textureSampleLevel(color_source, linear_sampler, place, 0.0);
}
