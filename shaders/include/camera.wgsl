// The host's camera, as the functions for its own shaders take it.

// All in the space of the mesh's positions. A plane times (point, 1) is positive on the side that the camera sees.
struct MizzleCamera {
    to_clip: mat4x4f,
    near_plane: vec4f,
    // Gives the distance along the view axis.
    eye_plane: vec4f,
    // The unit X and Y of the camera's space.
    right: vec3f,
    up: vec3f,
}

// From any view and projection with depth from 0 to 1. reversed_z says whether the near plane has depth 1.
fn mizzle_camera(view: mat4x4f, projection: mat4x4f, reversed_z: bool) -> MizzleCamera {
    let to_clip = projection * view;
    let clip_rows = transpose(to_clip);
    let view_rows = transpose(view);
    let near_plane = select(clip_rows[2], clip_rows[3] - clip_rows[2], reversed_z);
    let handedness = sign(dot(near_plane.xyz, view_rows[2].xyz));
    let eye_plane = view_rows[2] * (handedness / length(view_rows[2].xyz));
    return MizzleCamera(to_clip, near_plane, eye_plane, normalize(view_rows[0].xyz), normalize(view_rows[1].xyz));
}

// What a pixel sees of an impostor. Discard the pixel unless it is found.
struct MizzleSurface {
    found: bool,
    position: vec3f,
    // A unit vector that faces the eye.
    normal: vec3f,
    // For the depth buffer.
    depth: f32,
    // Along the view axis.
    view_distance: f32,
}

// A point of a surface, which is not found beyond the far plane.
fn mizzle_surface(camera: MizzleCamera, found: bool, position: vec3f, normal: vec3f) -> MizzleSurface {
    let clip_position = camera.to_clip * vec4f(position, 1.0);
    let depth = clip_position.z / clip_position.w;
    let in_range = abs(depth - 0.5) <= 0.500001;
    let view_distance = dot(camera.eye_plane, vec4f(position, 1.0));
    return MizzleSurface(all(vec2(found, in_range)), position, normal, saturate(depth), view_distance);
}
