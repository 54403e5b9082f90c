// Thresholds the field at the picture's full size, and tints, outlines and refracts. A thread takes the pixels between
// four of the raster's.

import package::common::backdrop::scene_color;
import package::common::grid::tent_weights;
import package::common::job::{INFINITY, flip_depth, group_index, job, pixels_per_unit, view_point};
import package::common::keys::key_depth;
import package::common::lighting::light;
import package::common::particles::unpack_color;
import package::common::scene::{scene_q, scene_quad, to_raster};
import package::common::shaded::{DIRECT, KEEP_SURFACE, NO_SURFACE, Shaded, store_shaded};
import package::common::tiles::{first_shaded, listed_pixel, quad_indices};
import package::fluid::compose::{REFRACT, compose, faded, in_fog};
import package::fluid::optics::Optics;
import package::fluid::refraction::{Window, refracted_scene};
import package::fluid::surface::COLORED;
import package::simple::look::{DEEP, simple};

@group(0) @binding(16) var<storage> keys: array<u32>;
@group(0) @binding(20) var<storage> field: array<vec2u>;
@group(0) @binding(21) var<storage> field_colors: array<vec2u>;

fn load_field(index: u32) -> vec3f {
    return vec3f(unpack2x16float(field[index].y), bitcast<f32>(field[index].x));
}

fn paint(color: vec4f, outline: f32) -> Optics {
    let tint = simple.tint * color.rgb;
    let added = mix(tint * simple.opacity, simple.outline_color.rgb, outline) * light.pre_exposure;
    return Optics(added, min(tint, vec3f(1.0)) * ((1.0 - simple.opacity) * (1.0 - outline)));
}

// `value` is the field's gradient and the field, and `radius` is the drawn radius on the raster.
fn shade(pixel: vec2i, value: vec3f, color: vec4f, z: f32, radius: f32, in_the_clear: bool) -> Shaded {
    // In the picture's pixels.
    let inside = value.z * f32(job.downsample) * inverseSqrt(dot(value.xy, value.xy) + 1e-6);
    if inside <= -0.5 || (!in_the_clear && flip_depth(z) > scene_q(pixel)) {
        return NO_SURFACE;
    }
    let width = max(simple.outline_width * radius * f32(job.downsample), 1.0);
    let outline = simple.outline_color.a * saturate(width - inside + 0.5) * f32(simple.outline_width > 0.0);
    let optics = in_fog(paint(color, outline), view_point(to_raster(pixel), z));

    // The rim is a lens, and deep fluid is flat. At a lone particle's outline, the gradient is 2 over its radius.
    let slope = -value.xy * (0.5 * radius * saturate(1.0 - value.z * (1.0 / log(DEEP))));
    var behind = vec4f(0.0);
    if job.blend == REFRACT {
        let shift = -slope * (simple.refraction * radius);
        if dot(shift, shift) > 1e-4 {
            let position = to_raster(pixel);
            let window = Window(position, flip_depth(z), vec2f(0.0));
            behind = refracted_scene(pixel, window, view_point(position + shift, z));
        } else {
            behind = scene_color(pixel);
        }
    }
    let result = faded(pixel, compose(optics, behind), saturate(color.a) * saturate(inside + 0.5));

    // Each disc stands for a particle's volume.
    let scale = simple.radius_scale;
    let thickness = simple.threshold * exp(value.z) * 2.546 * job.typical_radius / (scale * scale * scale);
    return Shaded(result, z, light.to_world * normalize(vec3f(slope, -1.0)), thickness, color);
}

// The scene's least q in a thread's pixels, if they are all in the viewport.
fn nearest_scene_q(first: vec2i) -> f32 {
    if any(first < vec2i(0)) || any(first + job.downsample > job.area_size) {
        return -INFINITY;
    }
    var q = scene_quad(first);
    if job.downsample > 2 {
        q = min(min(q, scene_quad(first + 2)), min(scene_quad(first + vec2i(2, 0)), scene_quad(first + vec2i(0, 2))));
    }
    return min(min(q.x, q.y), min(q.z, q.w));
}

@compute @workgroup_size(8, 8)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_id) thread: vec3u,
) {
    let last = listed_pixel(group_index(group, groups), thread.xy);
    if last.x < 0 {
        return;
    }
    let index = quad_indices(last);
    let values = mat4x3f(load_field(index.x), load_field(index.y), load_field(index.z), load_field(index.w));
    let empty = max(max(values[0].z, values[1].z), max(values[2].z, values[3].z)) < -0.5;
    if empty && DIRECT {
        return;
    }
    let z = key_depth(max(max(keys[index.x], keys[index.y]), max(keys[index.z], keys[index.w])));
    let radius = max(job.typical_radius * pixels_per_unit(z), 0.95);
    var colors = mat4x4f();
    if COLORED {
        colors = mat4x4f(
            unpack_color(field_colors[index.x]),
            unpack_color(field_colors[index.y]),
            unpack_color(field_colors[index.z]),
            unpack_color(field_colors[index.w]),
        );
    }

    let in_the_clear = !empty && flip_depth(z) <= nearest_scene_q(first_shaded(last));
    // Most pixels of a body have no outline and no slope.
    let least = min(min(values[0].z, values[1].z), min(values[2].z, values[3].z));
    let plain = !COLORED && !KEEP_SURFACE && job.blend == REFRACT && simple.color.a >= 1.0;
    let deep = plain && in_the_clear && least >= log(DEEP) && simple.outline_width <= 0.5;
    let inner = in_fog(paint(simple.color, 0.0), view_point(vec2f(last), z));
    let shift = firstLeadingBit(u32(job.downsample));
    for (var i = 0; i < job.downsample * job.downsample; i++) {
        let offset = vec2i(i & (job.downsample - 1), i >> shift);
        let pixel = first_shaded(last) + offset;
        if all(vec2u(pixel) < vec2u(job.area_size)) {
            var result = NO_SURFACE;
            if deep {
                result = Shaded(compose(inner, scene_color(pixel)), z, vec3f(0.0), 0.0, vec4f(0.0));
            } else if !empty {
                let within = to_raster(offset);
                let weights = tent_weights(within);
                // Half of each corner's tangent makes up for the curve that a plain blend cuts.
                let bow = vec4f(
                    dot(values[0].xy, within),
                    dot(values[1].xy, within - vec2f(1.0, 0.0)),
                    dot(values[2].xy, within - vec2f(0.0, 1.0)),
                    dot(values[3].xy, within - 1.0),
                );
                let value = values * weights + vec3f(0.0, 0.0, 0.5 * dot(bow, weights));
                result = shade(pixel, value, select(simple.color, colors * weights, COLORED), z, radius, in_the_clear);
            }
            store_shaded(pixel, result);
        }
    }
}
