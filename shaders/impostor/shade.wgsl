// Lights each pixel's nearest particle, once.

import package::common::ellipsoid::{ray_at, to_unit_sphere};
import package::common::fog::{fog_clearness, fogged};
import package::common::job::{group_index, job, near_z, on_raster, pixel_index, view_point, view_ray};
@if(CUSTOM) import package::common::job::viewport_fraction;
import package::common::keys::key_depth;
import package::common::lamps::lamp_light;
import package::common::lighting::{ambient_light, direct_light, light, to_world};
import package::common::particles::{actor_of, load_particle, particle_color};
import package::common::ray::intersect;
import package::common::scene::scene_z;
import package::common::shaded::{NO_SURFACE, Shaded, is_my_turn, store_shaded};
import package::common::shadows::sunlit;
import package::common::tiles::listed_pixel;
@if(CUSTOM) import package::common::hook::shade_custom;
@if(CUSTOM) import package::custom::scene_at;

@group(0) @binding(16) var<storage> keys: array<u32>;
@group(0) @binding(17) var<storage> winners: array<u32>;

fn shade_pixel(pixel: vec2i) -> Shaded {
    let key = keys[pixel_index(pixel)];
    let z = key_depth(key);
    if key == 0u || z > scene_z(pixel) {
        return NO_SURFACE;
    }
    let index = winners[pixel_index(pixel)];
    let actor = actor_of(index);
    let particle = load_particle(actor, index);
    let to_unit = to_unit_sphere(particle);
    let centre = vec2f(pixel) + 0.5;
    let ray = ray_at(particle, to_unit, centre);
    let hit = intersect(ray);

    var normal = ray.origin + hit.front * ray.direction;
    if !particle.circle {
        // Past the near plane, the inside shows.
        let inside = particle.centre.z + hit.front * particle.drawn_radius < near_z(centre);
        normal = select(normal, -(ray.origin + hit.back * ray.direction), inside) * to_unit;
    }
    normal = normalize(light.to_world * normal);
    let ambient = select(ambient_light(normal), light.ambient[0], particle.circle);
    let color = particle_color(actor, index);
    let chord = (hit.back - hit.front) * particle.drawn_radius * length(view_ray(centre));
    let point = view_point(centre, z);
    // A circle casts the shadow of its whole sphere.
    let sun = sunlit(to_world(point), normal, select(0.0, particle.drawn_radius, particle.circle));
    let lit = color.rgb * (ambient + sun * direct_light(normal) + lamp_light(to_world(point), normal));
    var result = Shaded(vec4f(lit, 1.0), z, normal, chord, color);
    @if(CUSTOM) {
        result.color = shade_custom(pixel, result, scene_at(viewport_fraction(centre)));
    }
    @if(!CUSTOM) {
        result.color = vec4f(fogged(lit, vec3f(1.0), fog_clearness(point)), 1.0);
    }
    return result;
}

@compute @workgroup_size(8, 8)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_id) thread: vec3u,
) {
    let pixel = listed_pixel(group_index(group, groups), thread.xy);
    if on_raster(pixel) && is_my_turn(keys[pixel_index(pixel)] != 0u, winners[pixel_index(pixel)]) {
        store_shaded(pixel, shade_pixel(pixel));
    }
}
