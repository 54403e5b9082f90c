// Shaded circles at the depth of their centres.

import package::common::diffuse::lambert;
import package::include::camera::{MizzleCamera, MizzleSurface, mizzle_surface};

// A point of the square that faces the camera.
fn mizzle_sphere_point(camera: MizzleCamera, centre: vec3f, radius: f32, corner: vec2f) -> vec3f {
    return centre + (camera.right * corner.x + camera.up * corner.y) * radius;
}

// The clip position for a vertex's corner. The quad has the circle's depth, so the fragment shader need not write it.
fn mizzle_sphere_corner(camera: MizzleCamera, centre: vec3f, radius: f32, corner: vec2f) -> vec4f {
    return camera.to_clip * vec4f(mizzle_sphere_point(camera, centre, radius, corner), 1.0);
}

// The circle at the interpolated corner: flat, but with a sphere's normal.
fn mizzle_sphere_surface(camera: MizzleCamera, centre: vec3f, radius: f32, corner: vec2f) -> MizzleSurface {
    let rest = 1.0 - dot(corner, corner);
    let normal = camera.right * corner.x + camera.up * corner.y - camera.eye_plane.xyz * sqrt(max(rest, 0.0));
    return mizzle_surface(camera, rest >= 0.0, mizzle_sphere_point(camera, centre, radius, corner), normal);
}

// What the built-in spheres multiply their colour by. Their ambient light is the first of the nine colours.
fn mizzle_sphere_light(normal: vec3f, direction: vec3f, color: vec3f, ambient: vec3f) -> vec3f {
    return ambient + lambert(direction, color, normal);
}
