// The exact outline of an ellipsoid on the raster, and where a pixel's ray meets it.
// The bounds follow Sigg, Weyrich, Botsch and Gross, "GPU-Based Ray-Casting of Quadratic Surfaces", 2006.

import package::common::convert::floor_int;
import package::common::job::{divisor, job, pixels_per_unit, project, unproject, view_ray};
import package::common::particles::{ANISOTROPIC, Particle};
import package::common::ray::Ray;

// A direction in the ellipsoid's own axes; its length is how far the ellipsoid reaches that way, in drawn radii.
fn support(particle: Particle, direction: vec3f) -> vec3f {
    if ANISOTROPIC {
        return direction * particle.axes;
    }
    return direction;
}

// The pixels whose centres a particle may cover.
struct Footprint {
    low: vec2i,
    // One past the last.
    high: vec2i,
    // The least z of the particle.
    nearest: f32,
}

fn is_empty(footprint: Footprint) -> bool {
    return any(footprint.low >= footprint.high);
}

fn footprint_of(particle: Particle) -> Footprint {
    let centre = particle.centre;
    let radius = particle.drawn_radius;
    let row_x = vec3f(job.focal.xy, 0.0);
    let row_y = vec3f(0.0, job.focal.z, 0.0);
    let along = support(particle, vec3f(0.0, 0.0, 1.0));
    var depth = radius * length(along);

    // The two tangent planes for each axis, solved about the centre's own pixel so that small particles stay exact.
    let inverse = 1.0 / divisor(centre.z);
    let lateral = vec2f(dot(row_x, centre), dot(row_y, centre));
    let middle = lateral * inverse;
    let size = radius * inverse;
    let w = along * (size * job.unfocal.w);
    let x = support(particle, row_x) * size - middle.x * w;
    let y = support(particle, row_y) * size - middle.y * w;
    let a = 1.0 - dot(w, w);
    let b = vec2f(dot(x, w), dot(y, w));
    let root = sqrt(b * b + a * vec2f(dot(x, x), dot(y, y)));
    var low = middle - (b + root) * (1.0 / a);
    var high = middle - (b - root) * (1.0 / a);

    if particle.circle {
        depth = 0.0;
        low = middle - radius * pixels_per_unit(centre.z);
        high = middle + radius * pixels_per_unit(centre.z);
    } else if divisor(centre.z - 1.01 * depth) <= 0.0 {
        // It reaches the eye's plane, so it has no closed outline: bound the part of its box beyond the near plane.
        let reach = radius * vec2f(length(support(particle, row_x)), length(support(particle, row_y)));
        low = min((lateral - reach) / job.near.x, (lateral - reach) / (centre.z + depth));
        high = max((lateral + reach) / job.near.x, (lateral + reach) / (centre.z + depth));
    }

    let limit = vec2f(job.size);
    var footprint = Footprint(vec2i(0), vec2i(0), centre.z - depth);
    // A NaN fails this test too.
    if centre.z + depth >= job.near.x && all(low <= high) {
        footprint.low = floor_int(clamp(low + job.principal + 0.49, vec2f(0.0), limit));
        footprint.high = floor_int(clamp(high + job.principal + 0.51, vec2f(0.0), limit));
    }
    return footprint;
}

fn to_unit_sphere(particle: Particle) -> mat3x3f {
    if ANISOTROPIC {
        let axes = particle.axes;
        let rows = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
        return transpose(rows) * (1.0 / dot(axes[0], rows[0]));
    }
    return mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
}

// A pixel's ray in the space where the particle is the unit sphere. It starts at the depth of the particle's centre,
// and a unit of its parameter is one drawn radius of z. Both parts are linear across the raster.
fn ray_at(particle: Particle, to_unit: mat3x3f, pixel: vec2f) -> Ray {
    if particle.circle {
        let radius = particle.drawn_radius * pixels_per_unit(particle.centre.z);
        return Ray(vec3f((pixel - project(particle.centre)) / radius, 0.0), vec3f(0.0, 0.0, 1.0));
    }
    let offset = (unproject(pixel) * divisor(particle.centre.z) - particle.centre.xy) / particle.drawn_radius;
    return Ray(to_unit * vec3f(offset, 0.0), to_unit * view_ray(pixel));
}

// How the ray changes for a step of one pixel along the raster's axis.
fn ray_step(particle: Particle, to_unit: mat3x3f, axis: vec2f) -> Ray {
    let scale = divisor(particle.centre.z) / particle.drawn_radius;
    if particle.circle {
        return Ray(vec3f(axis * scale / job.focal.w, 0.0), vec3f(0.0));
    }
    let turn = to_unit * vec3f(dot(job.unfocal.xy, axis), job.unfocal.z * axis.y, 0.0);
    return Ray(turn * scale, turn * job.unfocal.w);
}

fn advance(ray: Ray, change: Ray, steps: f32) -> Ray {
    return Ray(ray.origin + steps * change.origin, ray.direction + steps * change.direction);
}
