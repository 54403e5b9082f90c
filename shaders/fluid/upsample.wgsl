// Brings the surface from a smaller raster to the picture. The pixels between four of the raster's share its four
// spots. Where those are not all of one layer, each pixel casts its own ray at their four particles, so outlines and
// droplets are as sharp as at full size.

import package::common::ellipsoid::{ray_at, to_unit_sphere};
import package::common::grid::tent_weights;
import package::common::job::{INFINITY, job, near_z, pixels_per_unit, view_ray};
import package::common::keys::{key_size, size_radius};
import package::common::particles::{Particle, actor_of, load_particle};
import package::common::ray::intersect;
import package::common::scene::scene_farthest;
import package::common::tiles::quad_indices;
import package::fluid::look::{PackedPaint, unpack_paint};
import package::fluid::point::{keys, winners};
import package::fluid::spot::{HIDDEN, Spot, unpack_spot, with_own_shape};
import package::fluid::surface::COLORED;

@group(0) @binding(35) var<storage> spots: array<vec4u>;
@group(0) @binding(36) var<storage> spot_colors: array<PackedPaint>;

// Four spots, in reading order, as columns.
struct Quad {
    geometry: mat4x4f,
    edge: mat4x4f,
    color: mat4x4f,
    shares: mat4x4f,
    // 1 where there is a spot.
    present: vec4f,
    z: vec4f,
    // How far apart in z two spots of one layer can be.
    gap: vec4f,
    radius: f32,
    // The index of the nearest spot, whose particle gives the look.
    front: u32,
    // Whether the background shows at none of the four.
    solid: bool,
    // Whether rays must be cast; then these are the four particles.
    casts: bool,
    a: Particle,
    b: Particle,
    c: Particle,
    d: Particle,
}

fn load_spot(index: u32, key: u32) -> Spot {
    var spot = Spot();
    if key != 0u {
        spot = unpack_spot(spots[index], job.typical_radius);
        if COLORED && spots[index].w != HIDDEN.w {
            spot.paint = unpack_paint(spot_colors[index]);
        }
    }
    return spot;
}

fn load_winner(index: u32) -> Particle {
    return load_particle(actor_of(winners[index]), winners[index]);
}

// The quad whose last pixel is this one.
fn load_quad(last: vec2i) -> Quad {
    let index = quad_indices(last);
    let key = vec4u(keys[index.x], keys[index.y], keys[index.z], keys[index.w]);
    var quad = Quad();
    if all(key == vec4u(0u)) {
        return quad;
    }
    let a = load_spot(index.x, key.x);
    let b = load_spot(index.y, key.y);
    let c = load_spot(index.z, key.z);
    let d = load_spot(index.w, key.w);
    quad.geometry = mat4x4f(a.geometry, b.geometry, c.geometry, d.geometry);
    quad.edge = mat4x4f(a.edge, b.edge, c.edge, d.edge);
    quad.color = mat4x4f(a.paint[0], b.paint[0], c.paint[0], d.paint[0]);
    quad.shares = mat4x4f(a.paint[1], b.paint[1], c.paint[1], d.paint[1]);
    let rows = transpose(quad.geometry);
    let present = rows[0] > vec4f(0.0);
    quad.present = vec4f(present);
    quad.z = rows[0];

    let shown = select(vec4u(0u), key, present);
    let nearest = max(max(shown.x, shown.y), max(shown.z, shown.w));
    let farthest = max(max(quad.z.x, quad.z.y), max(quad.z.z, quad.z.w));
    let row = select(vec4u(index.zw, shown.zw), vec4u(index.xy, shown.xy), max(shown.x, shown.y) == nearest);
    let front = select(row.y, row.x, row.z == nearest);
    quad.front = front;
    quad.radius = size_radius(key_size(nearest));
    quad.gap = 1.2 * quad.radius + 1.5 * (abs(rows[1]) + abs(rows[2])) / pixels_per_unit(farthest);
    quad.solid = true;
    if !all(present) {
        // Culling may have emptied what the scene hides, so the scene says whether that is background.
        let top = vec2f(scene_farthest[index.x], scene_farthest[index.y]);
        let scene = vec4f(top, scene_farthest[index.z], scene_farthest[index.w]);
        quad.solid = all(present | (scene < vec4f(farthest)));
    }
    let spread = (farthest - quad.z) * quad.present;
    quad.casts = nearest != 0u && (!quad.solid || any(spread > quad.gap) || any(transpose(quad.edge)[0] > vec4f(0.0)));
    if quad.casts {
        let source = select(vec4u(front), index, present);
        quad.a = load_winner(source.x);
        quad.b = load_winner(source.y);
        quad.c = load_winner(source.z);
        quad.d = load_winner(source.w);
    }
    return quad;
}

// The nearest of the particles that a ray has been cast at.
struct Cast {
    z: f32,
    // Outward, of any length.
    normal: vec3f,
    // Its spot's z and gap.
    layer: vec2f,
    // How far inside the outline of any of them it is, in drawn radii.
    inside: f32,
}

fn cast_at(nearest: Cast, particle: Particle, position: vec2f, layer: vec2f) -> Cast {
    let to_unit = to_unit_sphere(particle);
    let ray = ray_at(particle, to_unit, position);
    let hit = intersect(ray);
    let z = particle.centre.z + hit.front * particle.drawn_radius;
    let back = particle.centre.z + hit.back * particle.drawn_radius;
    let meets = hit.found && layer.x > 0.0 && back >= job.near.x;
    let wins = meets && z < nearest.z;
    let normal = (ray.origin + hit.front * ray.direction) * to_unit;
    // The chord tells how near the outline is, as it would for a sphere.
    let chord = hit.back - hit.front;
    let inside = 0.125 * chord * chord * dot(ray.direction, ray.direction);
    return Cast(
        select(nearest.z, z, wins),
        select(nearest.normal, normal, wins),
        select(nearest.layer, layer, wins),
        max(nearest.inside, select(0.0, inside, meets)),
    );
}

// The spot at a position in a quad, `within` it from 0 to 1. It has a z of 0 if there is none.
fn spot_in(quad: Quad, position: vec2f, within: vec2f) -> Spot {
    var weights = quad.present * tent_weights(within);
    var nearest = Cast(INFINITY, vec3f(0.0, 0.0, -1.0), vec2f(0.0), 0.0);
    if quad.casts {
        nearest = cast_at(nearest, quad.a, position, vec2f(quad.z.x, quad.gap.x));
        nearest = cast_at(nearest, quad.b, position, vec2f(quad.z.y, quad.gap.y));
        nearest = cast_at(nearest, quad.c, position, vec2f(quad.z.z, quad.gap.z));
        nearest = cast_at(nearest, quad.d, position, vec2f(quad.z.w, quad.gap.w));
        if nearest.z == INFINITY && quad.solid {
            // The ray passed between the four, and meets the farthest layer.
            nearest.layer = vec2f(max(max(quad.z.x, quad.z.y), max(quad.z.z, quad.z.w)), 1.2 * quad.radius);
        }
        weights *= vec4f(abs(quad.z - nearest.layer.x) <= min(quad.gap, vec4f(nearest.layer.y)));
    }
    weights *= 1.0 / max(dot(weights, vec4f(1.0)), 1e-20);
    var spot = Spot(quad.geometry * weights, quad.edge * weights, mat2x4f(quad.color * weights, quad.shares * weights));
    if quad.casts && nearest.z < INFINITY {
        let facing = max(-dot(nearest.normal, view_ray(position)), 0.02 * length(nearest.normal));
        let near = near_z(position);
        let own = vec3f(nearest.z, nearest.normal.xy / facing);
        spot = with_own_shape(spot, select(own, vec3f(near, 0.0, 0.0), nearest.z < near));
        if !quad.solid {
            // The last pixel before the outline fades, as the trimmed edge does, so that the outline has no stairs.
            let pixel = 1.0 / (pixels_per_unit(nearest.z) * f32(job.downsample));
            spot.edge.w = min(spot.edge.w, nearest.inside - 0.98 * pixel / quad.radius);
        }
    }
    return spot;
}
