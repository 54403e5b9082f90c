// Shades the fluid at the picture's full size, and joins it to the scene behind.

import package::common::job::{flip_depth, group_index, job, on_raster, pixel_index, pixels_per_unit};
import package::common::job::{unproject, view_point, view_ray};
import package::common::keys::{key_depth, key_size, size_radius};
import package::common::lighting::light;
import package::common::particles::{actor_of, actors};
import package::common::scene::{DOWNSAMPLED, downsample, scene_z, to_raster};
import package::common::shaded::{NO_SURFACE, Shaded, store_shaded};
import package::common::tiles::{first_shaded, listed_pixel};
import package::fluid::optics::{FluidBlock, Optics, Point, optics_of};
import package::fluid::point::{keys, raw_slope, spot_at, winners};
import package::fluid::refraction::{Window, refracted_scene, scene_color};
import package::fluid::spot::{Spot, with_own_shape};
import package::fluid::surface::{COLORED, q_per_unit, surface};
import package::fluid::upsample::{load_quad, spot_in};

// Whether the job's actors have more than one look.
override MANY_LOOKS: bool;
// Whether results go straight into the host's target, so that nothing is left to present.
override DIRECT: bool;

// The values of Blend in src/scene/look.rs.
const REFRACT: u32 = 0u;
const ADDITIVE: u32 = 2u;
const MULTIPLY: u32 = 3u;

// How far past the fluid a bent ray is followed, in drawn radii. Thin water would bend nothing without it.
const ONWARD_PATH: f32 = 12.0;

@group(0) @binding(31) var<storage> fluids: array<FluidBlock>;
@group(0) @binding(38) var color_target: texture_storage_2d<rgba16float, write>;

fn store(pixel: vec2i, result: Shaded) {
    if !DIRECT {
        store_shaded(pixel, result);
    } else if result.color.a >= 0.0 {
        textureStore(color_target, job.viewport_origin + pixel, min(result.color, vec4f(65000.0)));
    }
}

fn look_at(index: u32) -> FluidBlock {
    if MANY_LOOKS {
        return fluids[actors[actor_of(winners[index])].look];
    }
    return fluids[0];
}

// `end` is where the ray ends up once the surface has bent it.
fn compose(pixel: vec2i, window: Window, end: vec3f, fluid: Optics, alpha: f32) -> vec4f {
    let opacity = 1.0 - dot(fluid.passed, vec3f(1.0 / 3.0));
    switch surface.blend {
        case REFRACT: {
            let behind = refracted_scene(pixel, window, end);
            let whole = vec4f(fluid.added + fluid.passed * behind.rgb, mix(saturate(behind.a), 1.0, opacity));
            if alpha < 1.0 {
                return mix(max(scene_color(pixel), vec4f(0.0)), whole, alpha);
            }
            return whole;
        }
        case ADDITIVE: {
            return vec4f(fluid.added * alpha, 0.0);
        }
        case MULTIPLY: {
            return vec4f(mix(vec3f(1.0), fluid.passed, alpha), opacity * alpha);
        }
        default: {
            return vec4f(fluid.added, opacity) * alpha;
        }
    }
}

fn shade(pixel: vec2i, spot: Spot, radius: f32, look: FluidBlock, scene: f32) -> Shaded {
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
    let blur = spot.edge.z * min(2.5 / (radius * scale_to_pixels * f32(downsample())), 0.5);
    let point = Point(light.to_world * normal, light.to_world * -ray, color.rgb, thickness, radius, spot.edge.z, blur);
    let bent = mix(ray, refract(ray, normal, 1.0 / look.refractive_index), look.refraction);
    let end = view_point(position, z) + bent * min(thickness + ONWARD_PATH * radius, to_scene);
    let window = Window(position, flip_depth(z), slope * (q_per_unit(z) / scale_to_pixels));
    let value = compose(pixel, window, vec3f(end.xy, max(end.z, z)), optics_of(look, point), saturate(color.a) * cover);
    return Shaded(value, z, point.normal, thickness);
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
    return shade(pixel, spot, size_radius(key_size(key)), look_at(pixel_index(pixel)), scene);
}

fn shade_quad(last: vec2i) {
    let quad = load_quad(last);
    let empty = all(quad.present == vec4f(0.0));
    if empty && DIRECT {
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
                    result = shade(pixel, spot, quad.radius, look, scene_z(pixel));
                }
            }
            store(pixel, result);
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
    } else if on_raster(pixel) {
        store(pixel, shade_at_full_size(pixel));
    }
}
