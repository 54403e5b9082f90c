// Rays against spheres and boxes. The soft shadows and occlusion follow Inigo Quilez's articles on both shapes.

const float MISS = 1e9;

// A sphere has its radius in all three half-sizes. A box is turned about +Y by an angle given as cosine and sine.
struct Shape {
    vec3 centre;
    vec3 half_size;
    vec2 turn;
};

vec3 turned(vec3 vector, vec2 turn) {
    return vec3(turn.x * vector.x - turn.y * vector.z, vector.y, turn.y * vector.x + turn.x * vector.z);
}

float hit_sphere(Shape sphere, Ray ray) {
    vec3 to_centre = sphere.centre - ray.origin;
    float along = dot(to_centre, ray.direction);
    vec3 aside = to_centre - along * ray.direction;
    float inside = sphere.half_size.x * sphere.half_size.x - dot(aside, aside);
    float entry = along - sqrt(max(inside, 0.0));
    return inside > 0.0 && entry > 0.0 ? entry : MISS;
}

// Where a ray enters and leaves a box. It misses if the entry is the greater.
vec2 box_span(Shape box, Ray ray) {
    vec3 inverse = 1.0 / (turned(ray.direction, box.turn) + 1e-12);
    vec3 middle = turned(box.centre - ray.origin, box.turn) * inverse;
    vec3 entries = middle - abs(inverse) * box.half_size, exits = middle + abs(inverse) * box.half_size;
    return vec2(max(entries.x, max(entries.y, entries.z)), min(exits.x, min(exits.y, exits.z)));
}

float hit_box(Shape box, Ray ray) {
    vec2 span = box_span(box, ray);
    return span.x < span.y && span.x > 0.0 ? span.x : MISS;
}

// The normal of a box with bevelled edges.
vec3 box_normal(Shape box, vec3 point) {
    const float BEVEL = 0.007;
    vec3 local = turned(point - box.centre, box.turn);
    vec3 outward = sign(local) * max(abs(local) - box.half_size + BEVEL, 1e-6);
    return turned(normalize(outward), vec2(box.turn.x, -box.turn.y));
}

float box_distance(Shape box, vec3 point) {
    vec3 outside = abs(turned(point - box.centre, box.turn)) - box.half_size;
    return length(max(outside, 0.0)) + min(max(outside.x, max(outside.y, outside.z)), 0.0);
}

// The light left to a ray that passes an object at `clearance` after going `travelled`.
float penumbra(float clearance, float travelled) {
    return travelled > 0.0 ? smoothstep(-0.4, 1.0, clearance / (0.07 * travelled + 0.002)) : 1.0;
}

float sphere_shadow(Shape sphere, Ray to_light) {
    vec3 to_centre = sphere.centre - to_light.origin;
    float along = dot(to_centre, to_light.direction);
    return penumbra(length(to_centre - along * to_light.direction) - sphere.half_size.x, along);
}

float box_shadow(Shape box, Ray to_light) {
    vec2 span = box_span(box, to_light);
    float along = 0.5 * (span.x + span.y);
    return penumbra(box_distance(box, to_light.origin + along * to_light.direction), along);
}

// The share of ambient light that a shape leaves to a point.
float sphere_openness(Shape sphere, vec3 point, vec3 normal) {
    vec3 to_centre = sphere.centre - point;
    float nearness = sphere.half_size.x * inversesqrt(dot(to_centre, to_centre));
    return 1.0 - 0.9 * max(dot(normal, to_centre), 0.0) / sphere.half_size.x * nearness * nearness * nearness;
}

float box_openness(Shape box, vec3 point) {
    float nearness = 1.0 / (1.0 + max(box_distance(box, point), 0.0) / box.half_size.x);
    return 1.0 - 0.55 * nearness * nearness;
}
