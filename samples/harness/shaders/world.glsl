// What stands in the scene and lights it, and its fog.

// Set in scene.c.
layout(constant_id = 0) const bool SHADOWED = false;
layout(constant_id = 1) const uint LAMP_COUNT = 0;
layout(constant_id = 2) const bool FOGGED = false;
layout(constant_id = 3) const bool LIVE = false;

const int PROP_COUNT = 6, CASCADE_COUNT = 2, MOST_LAMPS = 4;

struct Prop {
    vec3 centre;
    float cosine;
    vec3 half_size;
    float sine;
    vec3 albedo;
};

struct Lamp {
    vec3 position;
    float inner_cosine;
    vec3 direction;
    float outer_cosine;
    vec3 color;
    float range;
};

// SceneUniforms in scene.c. The fog, the cascades and the lamps are as Mizzle has them: in world units, from the eye.
layout(binding = 2) uniform World {
    vec3 sun_direction;
    float unit; // of the shaders' space, in world units
    vec3 sun_color;
    float phase; // of the live scene's loop, in radians
    vec3 sky_light;
    float shadow_transmission; // 1 if what casts shadows is fluid
    vec3 bounce;
    float padding;
    vec3 fog_color;
    float fog_density;
    vec3 container_centre;
    uint container_shape;
    vec3 container_half_size;
    Prop props[PROP_COUNT];
    mat4 cascades[CASCADE_COUNT];
    Lamp lamps[MOST_LAMPS];
} world;

vec3 from_eye(vec3 point) { return (point - scene.eye) * world.unit; }

float fog_clearness(Ray ray, float travelled) {
    return FOGGED ? exp(-world.fog_density * length(from_eye(ray.origin + travelled * ray.direction))) : 1.0;
}

vec3 fogged(vec3 color, Ray ray, float travelled) {
    return FOGGED ? mix(world.fog_color, color, fog_clearness(ray, travelled)) : color;
}
