// The second layer, which is shaded first and then seen through the nearest surface.

import package::common::job::job;
import package::common::shaded::Shaded;
import package::fluid::optics::Optics;

// Whether this shades the second layer.
override SECOND_LAYER: bool;
// Whether there is one behind the surface that this shades.
override LAYERED: bool;

// The light that it adds, and its thickness in typical drawn radii, which is negative where there is no layer.
@group(0) @binding(105) var behind_light: texture_2d<f32>;
// What it lets through, and its z.
@group(0) @binding(106) var behind_shade: texture_2d<f32>;

struct Behind {
    optics: Optics,
    thickness: f32,
    z: f32,
    // From 0, where there is no layer or it is the nearest surface itself, to 1.
    apart: f32,
}

// `shaded` and `shaded_surface` stand for the two images.
fn as_second_layer(optics: Optics, alpha: f32, z: f32, thickness: f32) -> Shaded {
    let light = vec4f(optics.added * alpha, thickness / job.typical_radius);
    return Shaded(light, z, mix(vec3f(1.0), optics.passed, alpha), z, vec4f(0.0));
}

// For a surface at z with this drawn radius.
fn behind_at(pixel: vec2i, z: f32, radius: f32) -> Behind {
    let inside = clamp(pixel, vec2i(0), job.area_size - 1);
    let light = textureLoad(behind_light, inside, 0);
    if light.a < 0.0 {
        return Behind();
    }
    let shade = textureLoad(behind_shade, inside, 0);
    let apart = smoothstep(1.0, 2.2, (shade.a - z) / radius);
    return Behind(Optics(light.rgb, shade.rgb), light.a * job.typical_radius, shade.a, apart);
}

fn seen_through(front: Optics, back: Optics, share: f32) -> Optics {
    return Optics(front.added + front.passed * back.added * share, front.passed * mix(vec3f(1.0), back.passed, share));
}
