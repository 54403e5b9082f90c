// The sun through the shadow map, and the lamps.

layout(binding = 1) uniform sampler2D shadow_map;

// The map does not tell what cast a shadow, so every fluid passes this much of the sun.
const vec3 THROUGH_FLUID = vec3(0.08, 0.26, 0.34);

// The lit share of a square three texels wide.
float lit_share(vec3 place, vec2 texel) {
    vec2 position = place.xy / texel - 0.5, within = fract(position);
    float sum = 0.0;
    [[unroll]] for (int index = 0; index < 4; index++) {
        vec2 second = vec2(index & 1, index >> 1);
        vec4 depths = textureGather(shadow_map, (floor(position) + 2.0 * second) * texel).wzxy;
        vec2 before = max(1.0 - within, second), after = max(within, 1.0 - second);
        sum += dot(vec4(before.x, after.x, before.x, after.x) * vec4(before.yy, after.yy), step(place.z, depths));
    }
    return sum / 9.0;
}

vec3 sunlight(vec3 point, vec3 normal) {
    if (!SHADOWED) return world.sun_color;
    vec2 texel = 1.0 / vec2(textureSize(shadow_map, 0));
    vec4 lifted = vec4(from_eye(point + (normal + world.sun_direction) * (4.0 * texel.y)), 1.0);
    vec4 found = vec4(0.0);
    [[unroll]] for (int cascade = CASCADE_COUNT - 1; cascade >= 0; cascade--) {
        vec3 place = (world.cascades[cascade] * lifted).xyz;
        vec2 in_tile = abs(vec2(place.x * CASCADE_COUNT - cascade, place.y) - 0.5);
        if (max(in_tile.x, in_tile.y) < 0.5 - 2.0 * texel.y) found = vec4(place.xy, min(place.z, 1.0), 1.0);
    }
    float shade = found.w * (1.0 - lit_share(found.xyz, texel));
    return world.sun_color * mix(vec3(1.0), THROUGH_FLUID * world.shadow_transmission, shade);
}

// On a white surface, by the law that mizzle.h gives.
vec3 lamplight(vec3 point, vec3 normal) {
    vec3 sum = vec3(0.0);
    [[unroll]] for (uint index = 0; index < LAMP_COUNT; index++) {
        Lamp lamp = world.lamps[index];
        vec3 offset = lamp.position - from_eye(point), direction = normalize(offset);
        float squared = dot(offset, offset), reached = min(squared / (lamp.range * lamp.range), 1.0);
        float penumbra = max(lamp.inner_cosine - lamp.outer_cosine, 1e-6);
        float cone = (-dot(direction, lamp.direction) - lamp.outer_cosine) / penumbra;
        float window = (1.0 - reached * reached) * clamp(cone, 0.0, 1.0);
        sum += lamp.color * min(window * window / squared, 1e4) * max(dot(normal, direction), 0.0);
    }
    return sum;
}

// The light of the point lamps that fog scatters into a ray: the integral of the inverse square along it.
vec3 halos(Ray ray, float travelled) {
    const float SCATTERED = 0.05;
    vec3 sum = vec3(0.0);
    [[unroll]] for (uint index = 0; FOGGED && index < LAMP_COUNT; index++) {
        Lamp lamp = world.lamps[index];
        vec3 offset = lamp.position - from_eye(ray.origin);
        float along = dot(offset, ray.direction), aside = length(offset - along * ray.direction) + 0.004 * world.unit;
        float angle = atan((travelled * world.unit - along) / aside) + atan(along / aside);
        if (lamp.outer_cosine < -1.0) sum += lamp.color * (angle / aside * exp(-world.fog_density * length(offset)));
    }
    return sum * (SCATTERED * world.fog_density);
}
