// Calls the host's shading function.

import package::common::fog::{fog_clearness, fogged};
import package::common::job::{job, view_point, view_ray, viewport_fraction};
import package::common::lighting::{light, to_world};
import package::common::scene::to_raster;
import package::common::shaded::Shaded;
import package::custom::{Surface, shade};

fn shade_custom(pixel: vec2i, own: Shaded, behind: vec4f) -> vec4f {
    let position = to_raster(pixel);
    let color = shade(Surface(
        to_world(view_point(position, own.z)),
        own.normal,
        light.to_world * -normalize(view_ray(position)),
        own.z + job.z_offset,
        own.thickness,
        own.tint,
        behind,
        own.color,
        viewport_fraction(vec2f(pixel) + 0.5),
    ));
    // A NaN would spread through the host's bloom, and a negative alpha means no surface.
    let is_number = (bitcast<vec4u>(color) & vec4u(0x7fffffffu)) <= vec4u(0x7f800000u);
    let sound = max(select(vec4f(0.0), color, is_number), vec4f(0.0));
    return vec4f(fogged(sound.rgb, vec3f(saturate(sound.a)), fog_clearness(view_point(position, own.z))), sound.a);
}
