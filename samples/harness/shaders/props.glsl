// Rays against the stage: a floor at y = 0, and the props.
#include "shapes.glsl"

const int SPHERE_COUNT = 3, NO_PROP = -1;

Shape shape_of(Prop prop) { return Shape(prop.centre, prop.half_size, vec2(prop.cosine, prop.sine)); }

float hit_floor(Ray ray) {
    return ray.origin.y > 0.0 && ray.direction.y < -1e-6 ? -ray.origin.y / ray.direction.y : MISS;
}

struct Hit {
    float travelled;
    int index;
    Prop prop;
};

// The nearest prop before `limit`, with each grown by `margin`.
Hit trace_props(Ray ray, float margin, float limit) {
    Hit hit = Hit(limit, NO_PROP, world.props[0]);
    [[unroll]] for (int index = 0; index < PROP_COUNT; index++) {
        Shape shape = shape_of(world.props[index]);
        shape.half_size += margin;
        float travelled = index < SPHERE_COUNT ? hit_sphere(shape, ray) : hit_box(shape, ray);
        if (travelled < hit.travelled) hit = Hit(travelled, index, world.props[index]);
    }
    return hit;
}

Hit trace(Ray ray, float margin) { return trace_props(ray, margin, hit_floor(ray)); }
