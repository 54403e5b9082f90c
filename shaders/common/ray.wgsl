// Rays against the unit sphere. Hosts get all of this file through shaders/include/, so it has no bindings.

// A ray in the space where a particle is the unit sphere.
struct Ray {
    origin: vec3f,
    direction: vec3f,
}

struct Hit {
    found: bool,
    // The ray's parameter where it enters and leaves.
    front: f32,
    back: f32,
}

fn intersect(ray: Ray) -> Hit {
    let a = dot(ray.direction, ray.direction);
    let b = dot(ray.origin, ray.direction);
    // This form of the discriminant does not cancel for thin ellipsoids.
    let moment = cross(ray.origin, ray.direction);
    let discriminant = a - dot(moment, moment);
    let root = sqrt(max(discriminant, 0.0));
    return Hit(discriminant >= 0.0, (-b - root) * (1.0 / a), (-b + root) * (1.0 / a));
}
