// Shades the fluid at the picture's full size, and joins it to the scene behind.

import package::common::job::{flip_depth, group_index, job, on_raster, pixel_index, pixels_per_unit};
import package::common::job::{unproject, view_point, view_ray};
import package::common::keys::{key_depth, key_size, size_radius};
import package::common::lighting::light;
import package::common::particles::{actor_of, actors};
import package::common::scene::{DOWNSAMPLED, downsample, scene_z, to_raster};
import package::common::shaded::{DIRECT, NO_SURFACE, Shaded, is_my_turn, store_shaded};
import package::common::tiles::{first_shaded, listed_pixel};
import package::fluid::compose::{REFRACT, compose, faded};
import package::fluid::optics::{FluidBlock, Point, optics_of};
import package::fluid::point::{keys, raw_slope, spot_at, winners};
import package::fluid::refraction::{Window, refracted_scene};
import package::fluid::spot::{Spot, with_own_shape};
import package::fluid::surface::{COLORED, q_per_unit, surface};
import package::fluid::upsample::{load_quad, spot_in};
@if(CUSTOM) import package::common::hook::shade_custom;

// Whether the job's actors have more than one look.
override MANY_LOOKS: bool;

// How far past the fluid a bent ray is followed, in drawn radii. Thin water would bend nothing without it.
const ONWARD_PATH: f32 = 12.0;
// In drawn radii.
const DEEP_BEHIND: f32 = 10.0;

@group(0) @binding(31) var<storage> fluids: array<FluidBlock>;

fn look_at(index: u32) -> FluidBlock {
    if MANY_LOOKS {
        return fluids[actors[actor_of(winners[index])].look];
    }
    return fluids[0];
}

fn shade_spot(pixel: vec2i, spot: Spot, radius: f32, look: FluidBlock, scene: f32) -> Shaded {
    let position = to_raster(pixel);
    let z = spot.geometry.x;
    let slope = spot.geometry.yz;
    let tilt = vec2f(job.focal.x * slope.x, dot(job.focal.yz, slope)) * (1.0 / job.focal.w);
    let normal = normalize(vec3f(tilt, -1.0 - dot(tilt, unproject(position)) * job.unfocal.w));
    let stretch = length(view_ray(position));
    let ray = view_ray(position) * (1.0 / stretch);

    // The grid spreads a lone droplet's volume past its outline; this puts the same volume inside.
    let scale = look.radius_scale;
    let droplet = 3.82 / (scale * scale * scale) * radius * saturate(-dot(normal, ray));
    let to_scene = (scene - z) * stretch;
    let thickness = min(max(spot.geometry.w * stretch, droplet * spot.edge.y), to_scene);
    let scale_to_pixels = pixels_per_unit(z);
    let cover = saturate(spot.edge.w * radius * scale_to_pixels * (1.4 * f32(downsample())) + 1.0);
    if cover == 0.0 || z > scene || thickness < look.thickness_cutoff {
        return NO_SURFACE;
    }

    let color = select(surface.color, spot.color, COLORED);
    // A ridge with deep fluid behind it is part of that fluid, not a lens in the air.
    let edge = spot.edge.z * max(spot.edge.y, saturate(1.3 - thickness / (DEEP_BEHIND * radius)));
    let blur = edge * min(2.5 / (radius * scale_to_pixels * f32(downsample())), 0.5);
    let point = Point(light.to_world * normal, light.to_world * -ray, color.rgb, thickness, radius, edge, blur);
    var behind = vec4f(0.0);
    if job.blend == REFRACT {
        let bent = mix(ray, refract(ray, normal, 1.0 / look.refractive_index), look.refraction);
        let end = view_point(position, z) + bent * min(thickness + ONWARD_PATH * radius, to_scene);
        let window = Window(position, flip_depth(z), slope * (q_per_unit(z) / scale_to_pixels));
        behind = refracted_scene(pixel, window, vec3f(end.xy, max(end.z, z)));
    }
    var result = Shaded(compose(optics_of(look, point), behind), z, point.normal, thickness, color);
    @if(CUSTOM) {
        result.color = shade_custom(pixel, result, behind);
    }
    result.color = faded(pixel, result.color, saturate(color.a) * cover);
    return result;
}

fn shade_at_full_size(pixel: vec2i) -> Shaded {
    let key = keys[pixel_index(pixel)];
    if key == 0u {
        return NO_SURFACE;
    }
    let scene = scene_z(pixel);
    if key_depth(key) > scene + job.scene_margin {
        return NO_SURFACE;
    }
    var spot = spot_at(pixel, key);
    if spot.edge.x > 0.0 {
        let own = vec3f(key_depth(key), raw_slope(pixel, key, vec2i(1, 0)), raw_slope(pixel, key, vec2i(0, 1)));
        spot = with_own_shape(spot, own);
    }
    return shade_spot(pixel, spot, size_radius(key_size(key)), look_at(pixel_index(pixel)), scene);
}

fn shade_quad(last: vec2i) {
    let quad = load_quad(last);
    let empty = all(quad.present == vec4f(0.0));
    if (empty && DIRECT) || !is_my_turn(!empty, winners[quad.front]) {
        return;
    }
    let look = look_at(quad.front);
    let shift = firstLeadingBit(u32(job.downsample));
    for (var i = 0; i < job.downsample * job.downsample; i++) {
        let offset = vec2i(i & (job.downsample - 1), i >> shift);
        let pixel = first_shaded(last) + offset;
        if all(vec2u(pixel) < vec2u(job.viewport_size)) {
            var result = NO_SURFACE;
            if !empty {
                let spot = spot_in(quad, to_raster(pixel), to_raster(offset));
                if spot.geometry.x > 0.0 {
                    result = shade_spot(pixel, spot, quad.radius, look, scene_z(pixel));
                }
            }
            store_shaded(pixel, result);
        }
    }
}

@compute @workgroup_size(8, 8)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_id) thread: vec3u,
) {
    let pixel = listed_pixel(group_index(group, groups), thread.xy);
    if DOWNSAMPLED {
        if pixel.x >= 0 {
            shade_quad(pixel);
        }
    } else if on_raster(pixel) && is_my_turn(keys[pixel_index(pixel)] != 0u, winners[pixel_index(pixel)]) {
        store_shaded(pixel, shade_at_full_size(pixel));
    }
}
