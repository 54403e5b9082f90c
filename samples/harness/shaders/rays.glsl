// The camera as rays, for the scenes' shaders.

// SceneConstants in scene.c.
layout(push_constant) uniform Scene {
    vec3 eye;
    float near;
    vec3 right; // to the picture's edge
    float depth_scale;
    vec3 down;
    float depth_offset;
    vec3 forward;
    bool orthographic;
    float pixel_size; // in perspective, at a distance of 1
    float far_depth;
    bool near_side; // of the glass
} scene;

layout(location = 0) in vec2 screen_position;

// Starts on the near plane. The direction is a unit vector.
struct Ray {
    vec3 origin;
    vec3 direction;
};

// The ray at an offset in pixels from this pixel's centre.
Ray camera_ray(vec2 offset) {
    vec3 aside = scene.right * screen_position.x + scene.down * screen_position.y;
    aside += (normalize(scene.right) * offset.x + normalize(scene.down) * offset.y) * scene.pixel_size;
    if (scene.orthographic) return Ray(scene.eye + aside + scene.forward * scene.near, scene.forward);
    return Ray(scene.eye + (scene.forward + aside) * scene.near, normalize(scene.forward + aside));
}

float depth_at(Ray ray, float travelled) {
    float along_axis = scene.near + travelled * dot(ray.direction, scene.forward);
    float depth = scene.orthographic ? scene.depth_scale * along_axis + scene.depth_offset
                                     : scene.depth_scale + scene.depth_offset / along_axis;
    return clamp(depth, 0.0, 1.0);
}
