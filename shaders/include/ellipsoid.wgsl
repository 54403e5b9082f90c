// Exact ellipsoids. The bounds follow Sigg, Weyrich, Botsch and Gross, "GPU-Based Ray-Casting of Quadratic Surfaces".

import package::common::diffuse::{harmonics, lambert};
import package::common::ray::{Ray, intersect};
import package::include::camera::{MizzleCamera, MizzleSurface, mizzle_surface};

// The unit sphere under three perpendicular semi-axes, moved to its centre.
struct MizzleEllipsoid {
    centre: vec3f,
    axes: mat3x3f,
}

// From a vertex's position, t0, t1 and t2.
fn mizzle_ellipsoid(position: vec3f, first: vec4f, second: vec4f, third: vec4f) -> MizzleEllipsoid {
    return MizzleEllipsoid(position, mat3x3f(first.xyz * first.w, second.xyz * second.w, third.xyz * third.w));
}

// A plane in the space where the ellipsoid is the unit sphere.
fn mizzle_local_plane(ellipsoid: MizzleEllipsoid, plane: vec4f) -> vec4f {
    return vec4f(plane.xyz * ellipsoid.axes, dot(plane, vec4f(ellipsoid.centre, 1.0)));
}

// Positive if any of the unit sphere is on the positive side of a plane.
fn mizzle_reach(plane: vec4f) -> f32 {
    return plane.w + length(plane.xyz);
}

// The clip position for a vertex's corner. The quad bounds the outline, and has no area if the ellipsoid is out of
// view. Its w is 1, so its x and y interpolate to the screen position that mizzle_ellipsoid_surface takes.
fn mizzle_ellipsoid_corner(camera: MizzleCamera, ellipsoid: MizzleEllipsoid, corner: vec2f) -> vec4f {
    let rows = transpose(camera.to_clip);
    let x = mizzle_local_plane(ellipsoid, rows[0]);
    let y = mizzle_local_plane(ellipsoid, rows[1]);
    let w = mizzle_local_plane(ellipsoid, rows[3]);
    let sides = vec4f(mizzle_reach(w + x), mizzle_reach(w - x), mizzle_reach(w + y), mizzle_reach(w - y));
    if any(min(sides, vec4f(mizzle_reach(mizzle_local_plane(ellipsoid, camera.near_plane)))) < vec4f(0.0)) {
        return vec4f(0.0, 0.0, 0.0, 1.0);
    }
    // An ellipsoid that reaches the eye's plane has no closed outline.
    if w.w <= 1.01 * length(w.xyz) {
        return vec4f(corner, 0.5, 1.0);
    }
    // The two tangent planes for each axis, solved about the centre so that small particles stay exact.
    let middle = vec3f(x.w, y.w, dot(rows[2], vec4f(ellipsoid.centre, 1.0))) / w.w;
    let ahead = w.xyz / w.w;
    let across = x.xyz / w.w - middle.x * ahead;
    let along = y.xyz / w.w - middle.y * ahead;
    let opening = 1.0 - dot(ahead, ahead);
    let lean = vec2f(dot(across, ahead), dot(along, ahead));
    let spread = sqrt(lean * lean + opening * vec2f(dot(across, across), dot(along, along)));
    let bound = middle.xy + (corner * spread - lean) / opening;
    return vec4f(clamp(bound, vec2f(-1.0), vec2f(1.0)), saturate(middle.z), 1.0);
}

// Where the ray through a screen position, from -1 to 1, meets the ellipsoid. Past the near plane, the inside shows.
fn mizzle_ellipsoid_surface(camera: MizzleCamera, ellipsoid: MizzleEllipsoid, screen: vec2f) -> MizzleSurface {
    // The ray is where the planes of the pixel's column and row cross.
    let rows = transpose(camera.to_clip);
    let column_plane = mizzle_local_plane(ellipsoid, rows[0] - screen.x * rows[3]);
    let row_plane = mizzle_local_plane(ellipsoid, rows[1] - screen.y * rows[3]);
    let first = column_plane / length(column_plane.xyz);
    let second = row_plane / length(row_plane.xyz);
    let crossing = cross(first.xyz, second.xyz);
    let closest = cross(crossing, first.w * second.xyz - second.w * first.xyz) / dot(crossing, crossing);
    let near_plane = mizzle_local_plane(ellipsoid, camera.near_plane);
    let ray = Ray(closest, crossing * sign(dot(crossing, near_plane.xyz)));

    let hit = intersect(ray);
    let inside = dot(near_plane, vec4f(ray.origin + hit.front * ray.direction, 1.0)) < 0.0;
    let on_sphere = ray.origin + select(hit.front, hit.back, inside) * ray.direction;
    let found = all(vec2(hit.found, dot(near_plane, vec4f(on_sphere, 1.0)) >= 0.0));
    let axes = ellipsoid.axes;
    let squares = vec3f(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]));
    let normal = normalize(axes * (on_sphere / squares)) * select(1.0, -1.0, inside);
    return mizzle_surface(camera, found, ellipsoid.centre + axes * on_sphere, normal);
}

// What the built-in ellipsoids multiply their colour by. The light's direction is a unit vector toward it.
fn mizzle_ellipsoid_light(normal: vec3f, direction: vec3f, color: vec3f, ambient: array<vec3f, 9>) -> vec3f {
    return harmonics(ambient, normal) + lambert(direction, color, normal);
}
