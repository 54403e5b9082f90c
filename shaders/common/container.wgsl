// The convex vessels that clip fluid, in view space.

import package::common::job::{INFINITY, view_point, view_ray};
import package::common::particles::{ANISOTROPIC, Particle, actors};
import package::common::ray::{Ray, intersect};

// Whether any actor of the job has a container.
override CONTAINED: bool;

// The values of ContainerShape in src/scene/container.rs.
const BOX: u32 = 1u;
const CYLINDER: u32 = 2u;
const SPHERE: u32 = 3u;

struct ContainerBlock {
    // The rows of the transform to the space where the shape reaches from -1 to 1.
    to_unit: array<vec4f, 3>,
    // With unit normals that point inward.
    planes: array<vec4f, 8>,
    // No half-axis is shorter.
    least_axis: f32,
    shape: u32,
    plane_count: u32,
    spills: u32,
}

@group(0) @binding(104) var<storage> containers: array<ContainerBlock>;

fn unit_rows(vessel: u32) -> mat3x4f {
    let rows = containers[vessel].to_unit;
    return mat3x4f(rows[0], rows[1], rows[2]);
}

// How far inside a point is at least; or if negative, how far outside.
fn clearance(vessel: u32, point: vec3f) -> f32 {
    let unit = abs(vec4f(point, 1.0) * unit_rows(vessel));
    var outward = -1e18;
    switch containers[vessel].shape {
        case BOX: { outward = max(max(unit.x, unit.z), unit.y); }
        case CYLINDER: { outward = max(length(unit.xz), unit.y); }
        case SPHERE: { outward = length(unit); }
        default: {}
    }
    var least = (1.0 - outward) * containers[vessel].least_axis;
    for (var i = 0u; i < containers[vessel].plane_count; i++) {
        least = min(least, dot(containers[vessel].planes[i], vec4f(point, 1.0)));
    }
    return least;
}

// How a particle stands to its actor's container.
struct Held {
    vessel: u32,
    // Whether the container clips it at all, and whether a wall may pass through it.
    clipped: bool,
    cut: bool,
    // Whether its centre is outside, and whether all of it is.
    leaked: bool,
    gone: bool,
}

fn held(actor: u32, particle: Particle) -> Held {
    if !CONTAINED || actors[actor].container == 0u {
        return Held();
    }
    let vessel = actors[actor].container - 1u;
    let inside = clearance(vessel, particle.centre);
    var reach = particle.drawn_radius;
    if ANISOTROPIC {
        reach *= length(vec3f(length(particle.axes[0]), length(particle.axes[1]), length(particle.axes[2])));
    }
    let clipped = inside >= 0.0 || containers[vessel].spills == 0u;
    return Held(vessel, clipped, clipped && inside < reach, clipped && inside < 0.0, clipped && inside < -reach);
}

// The part of a pixel's ray that is inside, as z, and the outward normal where it enters, of any length.
struct Passage {
    enter: f32,
    exit: f32,
    normal: vec3f,
    // Where it crosses the wall before the last.
    earlier: f32,
}

const OPEN_PASSAGE: Passage = Passage(-INFINITY, INFINITY, vec3f(0.0, 0.0, -1.0), -INFINITY);

fn narrowed(passage: Passage, enter: f32, exit: f32, normal: vec3f) -> Passage {
    let later = enter > passage.enter;
    let earlier = max(passage.earlier, min(passage.enter, enter));
    return Passage(max(passage.enter, enter), min(passage.exit, exit), select(passage.normal, normal, later), earlier);
}

fn within_plane(passage: Passage, ray: Ray, plane: vec4f) -> Passage {
    let rate = dot(plane.xyz, ray.direction);
    let z = clamp(-dot(plane, vec4f(ray.origin, 1.0)) / select(rate, 1e-18, abs(rate) < 1e-18), -1e30, 1e30);
    let enters = rate > -1e-18;
    return narrowed(passage, select(-INFINITY, z, enters), select(z, INFINITY, enters), -plane.xyz);
}

fn within_slab(passage: Passage, ray: Ray, row: vec4f) -> Passage {
    let unit = vec4f(0.0, 0.0, 0.0, 1.0);
    return within_plane(within_plane(passage, ray, unit + row), ray, unit - row);
}

fn passage_through(vessel: u32, pixel: vec2f) -> Passage {
    let ray = Ray(view_point(pixel, 0.0), view_ray(pixel));
    let rows = unit_rows(vessel);
    let shape = containers[vessel].shape;
    var passage = OPEN_PASSAGE;
    if shape == CYLINDER || shape == SPHERE {
        let flat = vec3f(1.0, f32(shape == SPHERE), 1.0);
        // A ray along a cylinder's axis is turned a little.
        let unit = Ray(vec4f(ray.origin, 1.0) * rows * flat, vec4f(ray.direction, 0.0) * rows * flat + 1e-12);
        let hit = intersect(unit);
        let normal = rows * (unit.origin + hit.front * unit.direction);
        passage = Passage(hit.front, select(-INFINITY, hit.back, hit.found), normal.xyz, -INFINITY);
    }
    if shape == BOX || shape == CYLINDER {
        passage = within_slab(passage, ray, rows[1]);
    }
    if shape == BOX {
        passage = within_slab(within_slab(passage, ray, rows[0]), ray, rows[2]);
    }
    for (var i = 0u; i < containers[vessel].plane_count; i++) {
        passage = within_plane(passage, ray, containers[vessel].planes[i]);
    }
    return passage;
}
