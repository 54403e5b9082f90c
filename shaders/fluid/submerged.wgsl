// Shades the pixels whose rays begin under water. A ray is absorbed until it meets the scene or leaves the fluid,
// which it does at the end of the thickness. There it is refracted, or past the critical angle, mirrored.

import package::common::backdrop::sample_scene;
import package::common::job::{INFINITY, flip_depth, job, near_z, pixels_per_unit, project, view_point, view_ray};
import package::common::lighting::{light, to_world};
import package::common::particles::{actor_of, particle_color};
import package::common::scene::{downsample, scene_z, to_raster};
import package::common::shaded::{Shaded, store_shaded};
import package::common::surroundings::surroundings;
import package::fluid::compose::{REFRACT, compose, faded};
import package::fluid::look::{fluids, look_index};
import package::fluid::optics::{Optics, Point, body_of, fresnel, incoming};
import package::fluid::point::{read_base_level, read_thickness};
import package::fluid::refraction::{Window, refracted_scene};
import package::fluid::volume::PIGMENT;
import package::fluid::wetness::{NEAR_INDEX_BITS, WET};

// In drawn radii: how far apart the points are that give the surface's slope, and how near to the scene the fluid
// must end to count as touching it.
const SLOPE_STEP: f32 = 2.5;
const CONTACT: f32 = 2.5;
const TRACE_STEPS: i32 = 10;

@group(0) @binding(107) var wetness: texture_2d<f32>;
@group(0) @binding(108) var<storage> near_particle: u32;

// Where a pixel's ray leaves the fluid.
fn exit_at(position: vec2f) -> vec3f {
    let inside = clamp(position, vec2f(0.5), vec2f(job.size) - 0.5);
    return view_point(inside, near_z(inside) + read_thickness(inside).a);
}

// It ignores the scene, whose outlines would else show again a step away.
fn tangent(position: vec2f, step: vec2f) -> vec3f {
    return exit_at(position + step) - exit_at(position - step) + vec3f(step, 0.0) * (1e-6 * job.typical_radius);
}

// The scene that a mirrored ray meets, and in w how far away. Toward the picture's edge it turns into `missed`.
fn trace(start: vec3f, direction: vec3f, first_step: f32, missed: vec4f) -> vec4f {
    let size = vec2f(job.area_size);
    var span = vec2f(0.0, INFINITY);
    var distance = first_step;
    var found = vec2f(0.0);
    // It doubles its steps until it is behind the scene, and then halves the last.
    for (var i = 0; i < TRACE_STEPS; i++) {
        let point = start + direction * distance;
        let place = project(point) * f32(downsample());
        let seen = point.z > job.near.y && all(place > vec2f(0.5)) && all(place < size - 0.5);
        var past = !seen;
        if seen {
            let scene = scene_z(vec2i(place));
            past = point.z > scene && scene > start.z * 0.5;
            found = select(found, place, past);
        }
        span = select(vec2f(distance, span.y), vec2f(span.x, distance), past);
        distance = select(0.5 * (span.x + span.y), 2.0 * distance, span.y == INFINITY);
    }
    let room = min(found, size - found) / size;
    let met = vec4f(sample_scene(max(found, vec2f(0.5))).rgb, distance);
    return mix(missed, met, smoothstep(0.0, 0.08, min(room.x, room.y)));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if near_particle == 0u || any(pixel >= job.area_size) {
        return;
    }
    let position = to_raster(pixel);
    let wet = read_base_level(wetness, position).x;
    if wet < WET {
        return;
    }
    let index = near_particle & ((1u << NEAR_INDEX_BITS) - 1u);
    let look = fluids[look_index(index)];
    var color = particle_color(actor_of(index), index);
    if PIGMENT {
        color = vec4f(read_thickness(position).rgb, color.a);
    }

    let near = near_z(position);
    let scene = scene_z(pixel);
    let stretch = length(view_ray(position));
    let ray = view_ray(position) / stretch;
    let exit = exit_at(position);
    // From 0 where the fluid ends at the scene to 1 where it has a surface.
    let open = smoothstep(0.5, 1.5, min((scene - exit.z) / (CONTACT * job.typical_radius + 0.05 * exit.z), 2.0));
    let end = mix(min(scene, 2.0 * exit.z + 4.0 * CONTACT * job.typical_radius), exit.z, open);
    let thickness = (end - near) * stretch;
    // The eye is in the fluid too.
    let path = thickness + near * stretch * job.unfocal.w;
    let radius = job.typical_radius;
    var point = Point(to_world(view_point(position, near)), light.up, light.up, color.rgb, path, radius, 0.0, 0.0);
    let lit = incoming(look, point);
    var optics = body_of(look, point, lit);

    var bent = ray;
    var normal = -ray;
    if open > 0.0 {
        let step = clamp(SLOPE_STEP * radius * pixels_per_unit(exit.z), 4.0, 0.25 * f32(job.size.y));
        let down = tangent(position, vec2f(0.0, step));
        let across = cross(down, tangent(position, vec2f(step, 0.0)));
        normal = normalize(across / max(max(abs(across.x), abs(across.y)), max(abs(across.z), 1e-30)) - 1e-4 * ray);
        let ratio = mix(1.0, look.refractive_index, min(look.refraction, 1.0) * open);
        let cosine = saturate(-dot(normal, ray));
        let beyond = sqrt(saturate(1.0 - ratio * ratio * (1.0 - cosine * cosine)));
        let bare = (ratio - 1.0) / (ratio + 1.0);
        let mirrored = fresnel(vec3f(bare * bare), 1.0, beyond) * (look.reflection * open);
        bent = ratio * ray + (ratio * cosine - beyond) * normal;

        // What the surface mirrors is the scene if the picture holds it, and else more of the same fluid.
        let back = reflect(ray, normal);
        let onward = exit_at(project(vec3f(back.xy, max(back.z, 0.1)) * path)).z;
        var seen = vec4f(surroundings(light.to_world * back, 0.5), 3.0 * max(path, onward));
        if job.blend == REFRACT && mirrored.g > 0.04 {
            seen = trace(exit, back, 0.5 * path, seen);
        }
        point.thickness = seen.w;
        let depths = body_of(look, point, lit);
        let image = depths.added + depths.passed * seen.rgb;
        optics = Optics(optics.added + optics.passed * mirrored * image, optics.passed * (1.0 - mirrored));
    }
    // The water climbs the lens at the waterline, and darkens it.
    optics.passed *= mix(0.55, 1.0, smoothstep(WET, WET + 0.01, wet));

    var behind = vec4f(0.0);
    if job.blend == REFRACT {
        let last = view_point(position, min(end, scene));
        let seen = last + bent * (open * min(path, (scene - last.z) * stretch));
        let window = Window(position, flip_depth(max(0.9 * last.z, near)), vec2f(0.0));
        behind = refracted_scene(pixel, window, vec3f(seen.xy, max(seen.z, last.z)));
    }
    let result = faded(pixel, compose(optics, behind), saturate(color.a));
    store_shaded(pixel, Shaded(result, max(near, 1e-6 * radius), light.to_world * normal, thickness, color));
}
