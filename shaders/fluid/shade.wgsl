// Shades the fluid at the picture's full size, and joins it to the scene behind.

import package::common::container::{CONTAINED, Held, held};
import package::common::job::{flip_depth, group_index, job, on_raster, pixel_index, pixels_per_unit};
import package::common::job::{project, view_point, view_ray};
import package::common::keys::{SUBMERGED, key_depth, key_size, size_radius};
import package::common::lighting::{light, to_world};
import package::common::particles::{actor_of, load_particle};
import package::common::scene::{DOWNSAMPLED, downsample, scene_z, to_raster};
import package::common::shaded::{DIRECT, NO_SURFACE, Shaded, is_my_turn, store_shaded};
import package::common::tiles::{first_shaded, listed_pixel};
import package::fluid::behind::{Behind, LAYERED, SECOND_LAYER, as_second_layer, behind_at, seen_through};
import package::fluid::compose::{REFRACT, compose, faded, in_fog};
import package::fluid::face::face_of;
import package::fluid::look::{FluidBlock, MANY_LOOKS, blended_look, fluids, look_index};
import package::fluid::optics::{Optics, Point, optics_of};
import package::fluid::point::{keys, raw_slope, spot_at, winners};
import package::fluid::refraction::{Window, refracted_scene};
import package::fluid::spot::{Spot, with_own_shape};
import package::fluid::surface::{COLORED, q_per_unit, surface};
import package::fluid::upsample::{load_quad, spot_in};
@if(CUSTOM) import package::common::hook::shade_custom;

// How far past the fluid a bent ray is followed, in drawn radii. Thin water would bend nothing without it.
const ONWARD_PATH: f32 = 12.0;
// In drawn radii.
const DEEP_BEHIND: f32 = 10.0;
const RIM_PIXELS: f32 = 2.0;

// What a pixel takes from its nearest particle.
struct Owner {
    look: u32,
    settings: FluidBlock,
    walls: Held,
}

fn owner_at(index: u32) -> Owner {
    var owner = Owner();
    if MANY_LOOKS {
        owner.look = look_index(winners[index]);
    }
    owner.settings = fluids[owner.look];
    if CONTAINED {
        let actor = actor_of(winners[index]);
        owner.walls = held(actor, load_particle(actor, winners[index]));
    }
    return owner;
}

fn shade_spot(pixel: vec2i, spot: Spot, radius: f32, owner: Owner, scene: f32) -> Shaded {
    let position = to_raster(pixel);
    let face = face_of(position, spot, radius, owner.walls);
    let z = face.z;
    let stretch = length(view_ray(position));
    let ray = view_ray(position) * (1.0 / stretch);
    var look = owner.settings;
    if MANY_LOOKS {
        look = blended_look(owner.look, spot.paint[1]);
    }

    // The grid spreads a lone droplet's volume past its outline; this puts the same volume inside.
    let scale = look.radius_scale;
    let droplet = 3.82 / (scale * scale * scale) * radius * saturate(-dot(face.normal, ray));
    let to_scene = (scene - z) * stretch;
    var thickness = min(max(spot.geometry.w * stretch, droplet * spot.edge.y), to_scene);
    if CONTAINED {
        // The grid blurs a full container's walls, but the chord between them is known.
        let chord = min(min(face.exit, scene) - z, 1e30) * stretch;
        let full = face.pressed * smoothstep(0.65, 0.9, thickness / max(chord, 1e-30));
        thickness = mix(min(thickness, chord), chord, full);
    }
    let scale_to_pixels = pixels_per_unit(z);
    let radius_in_pixels = radius * scale_to_pixels * f32(downsample());
    let cover = saturate(max(spot.edge.w * radius_in_pixels + 1.0, face.pressed));
    if cover == 0.0 || z > min(scene, face.exit) || thickness < look.thickness_cutoff {
        return NO_SURFACE;
    }

    let color = select(surface.color, spot.paint[0], COLORED);
    let alpha = saturate(color.a) * cover;
    // A ridge with deep fluid behind it is part of that fluid, not a lens in the air.
    // The second layer's edges are mostly where it was cut out.
    let shallow = max(spot.edge.y, saturate(1.3 - thickness / (DEEP_BEHIND * radius)) * f32(!SECOND_LAYER));
    // Where a particle is as large as the picture, the picture cannot tell an edge.
    let told = saturate(2.0 - 4.0 * radius_in_pixels / f32(min(job.viewport_size.x, job.viewport_size.y)));
    let edge = spot.edge.z * shallow * told * (1.0 - face.pressed);
    let blur = edge * min(2.5 / radius_in_pixels, 0.5);
    let here = view_point(position, z);
    let normal = light.to_world * face.normal;
    var steady = face.normal;
    if spot.edge.z > 0.0 {
        // A rim that turns away within a pixel would sparkle, so it is lit as that pixel's mean.
        let facing = saturate(-dot(face.normal, ray));
        let lift = sqrt(facing * facing + spot.edge.z * min(RIM_PIXELS / radius_in_pixels, 0.6)) - facing;
        steady = normalize(face.normal - lift * ray);
    }
    let to_eye = light.to_world * -ray;
    var point = Point(to_world(here), light.to_world * steady, to_eye, color.rgb, thickness, radius, edge, blur);
    let bent = mix(ray, refract(ray, steady, 1.0 / look.refractive_index), look.refraction);

    var back = Behind();
    if LAYERED {
        back = behind_at(pixel, z, radius);
        let own = clamp(thickness - back.thickness, min(droplet, thickness), max((back.z - z) * stretch, droplet));
        point.thickness = mix(thickness, own, back.apart);
        if back.apart > 0.0 {
            let end = here + bent * min(own + ONWARD_PATH * radius, (back.z - z) * stretch);
            let seen = project(vec3f(end.xy, max(end.z, z))) * f32(downsample());
            let refracted = behind_at(vec2i(clamp(seen, vec2f(0.0), vec2f(job.area_size))), z, radius);
            back.optics.added = mix(back.optics.added, refracted.optics.added, refracted.apart);
            back.optics.passed = mix(back.optics.passed, refracted.optics.passed, refracted.apart);
        }
    }
    var optics = optics_of(look, point);
    @if(!CUSTOM) {
        optics = in_fog(optics, here);
    }

    var behind = vec4f(0.0);
    if job.blend == REFRACT && !SECOND_LAYER {
        let end = here + bent * min(thickness + ONWARD_PATH * radius, to_scene);
        let window = Window(position, flip_depth(z), spot.geometry.yz * (q_per_unit(z) / scale_to_pixels));
        behind = refracted_scene(pixel, window, vec3f(end.xy, max(end.z, z)));
    }
    if LAYERED {
        optics = seen_through(optics, back.optics, back.apart);
    }
    var result = Shaded(compose(optics, behind), z, normal, thickness, color);
    @if(CUSTOM) {
        result.color = shade_custom(pixel, result, behind);
        optics = Optics(result.color.rgb, vec3f(saturate(1.0 - result.color.a)));
    }
    if SECOND_LAYER {
        return as_second_layer(optics, alpha, z, thickness);
    }
    result.color = faded(pixel, result.color, alpha);
    return result;
}

fn shade_at_full_size(pixel: vec2i) -> Shaded {
    let key = keys[pixel_index(pixel)];
    if key == 0u || key == SUBMERGED {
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
    return shade_spot(pixel, spot, size_radius(key_size(key)), owner_at(pixel_index(pixel)), scene);
}

fn shade_quad(last: vec2i) {
    let quad = load_quad(last);
    let empty = all(quad.present == vec4f(0.0));
    if (empty && DIRECT) || !is_my_turn(!empty, winners[quad.front]) {
        return;
    }
    let owner = owner_at(quad.front);
    let shift = firstLeadingBit(u32(job.downsample));
    for (var i = 0; i < job.downsample * job.downsample; i++) {
        let offset = vec2i(i & (job.downsample - 1), i >> shift);
        let pixel = first_shaded(last) + offset;
        if all(vec2u(pixel) < vec2u(job.area_size)) {
            var result = NO_SURFACE;
            if !empty {
                let spot = spot_in(quad, to_raster(pixel), to_raster(offset));
                if spot.geometry.x > 0.0 {
                    result = shade_spot(pixel, spot, quad.radius, owner, scene_z(pixel));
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
