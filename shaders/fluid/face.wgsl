// Turns a spot into a point with a normal, and presses it flat against a container's wall.

import package::common::container::{CONTAINED, Held, OPEN_PASSAGE, passage_through};
import package::common::job::{job, near_z, unproject, view_ray};
import package::fluid::spot::Spot;

// In view space.
struct Face {
    z: f32,
    normal: vec3f,
    // From 0 in the open to 1 against a container's wall.
    pressed: f32,
    // Where its ray leaves the container.
    exit: f32,
}

fn face_of(position: vec2f, spot: Spot, radius: f32, walls: Held) -> Face {
    let slope = spot.geometry.yz;
    let tilt = vec2f(job.focal.x * slope.x, dot(job.focal.yz, slope)) * (1.0 / job.focal.w);
    let normal = normalize(vec3f(tilt, -1.0 - dot(tilt, unproject(position)) * job.unfocal.w));
    let z = spot.geometry.x;
    if !CONTAINED || !walls.clipped {
        return Face(z, normal, 0.0, OPEN_PASSAGE.exit);
    }
    let passage = passage_through(walls.vessel, position);
    if passage.enter < near_z(position) {
        return Face(min(z, passage.exit), normal, 0.0, passage.exit);
    }
    let wall = normalize(passage.normal);
    let gap = (z - passage.enter) * max(-dot(wall, view_ray(position)), 0.2);
    // Smoothing has cut the corner between two walls.
    let corner = saturate(1.0 - (passage.enter - passage.earlier) / (8.0 * radius));
    let pressed = 1.0 - smoothstep(0.3, 0.75, gap / radius - 1.3 * corner);
    let inside = max(mix(min(z, passage.exit), passage.enter, pressed), passage.enter);
    return Face(inside, normalize(mix(normal, wall, pressed)), pressed, passage.exit);
}
