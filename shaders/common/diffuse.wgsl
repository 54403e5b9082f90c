// The light on a white diffuse surface. Hosts get all of this file through shaders/include/, so it has no bindings.

// Ambient light for a unit normal, from the nine colours of MizzleLighting.ambient.
fn harmonics(ambient: array<vec3f, 9>, n: vec3f) -> vec3f {
    let first_order = ambient[0] + ambient[1] * n.y + ambient[2] * n.z + ambient[3] * n.x;
    let second_order = ambient[4] * (n.x * n.y) + ambient[5] * (n.y * n.z) + ambient[7] * (n.x * n.z)
        + ambient[6] * (3.0 * n.z * n.z - 1.0) + ambient[8] * (n.x * n.x - n.y * n.y);
    return max(first_order + second_order, vec3f(0.0));
}

// Directional light for a unit normal and a unit direction toward the light.
fn lambert(direction: vec3f, color: vec3f, n: vec3f) -> vec3f {
    return color * max(dot(n, direction), 0.0);
}
