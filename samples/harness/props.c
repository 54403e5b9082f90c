#include "props.h"

Prop prop_at(Vector centre, Vector half_size, double angle, Vector albedo) {
    Prop prop = {.cosine = (float)cos(angle), .sine = (float)sin(angle)};
    store_floats(prop.centre, centre);
    store_floats(prop.half_size, half_size);
    store_floats(prop.albedo, albedo);
    return prop;
}

static Prop standing(double x, double z, Vector half_size, double angle, Vector albedo) {
    return prop_at((Vector){x, half_size.y, z}, half_size, angle, albedo);
}

void props_place_around(Prop props[PROP_COUNT], Vector subject_half_size) {
    const Vector stone = {0.62, 0.52, 0.42};
    double side = subject_half_size.x, back = -subject_half_size.z;
    props[0] = standing(0.45 * side + 0.1, back - 0.30, splat(0.13), 0, (Vector){0.68, 0.07, 0.025});
    props[1] = standing(side + 0.16, 0.5 * back, splat(0.06), 0, (Vector){0.80, 0.26, 0.03});
    props[2] = standing(-0.6 * side - 0.12, back - 0.18, splat(0.06), 0, (Vector){0.10, 0.34, 0.10});
    props[3] = standing(0, back - 0.34, splat(0.08), 0.9, (Vector){0.78, 0.42, 0.06});
    props[4] = standing(-0.45 * side - 0.15, back - 0.62, (Vector){0.06, 0.33, 0.06}, 0.2, stone);
    props[5] = standing(-0.45 * side - 0.15, back - 0.62, (Vector){0.09, 0.028, 0.09}, 0.2, stone);
}
