#include "crown.h"

#include "noise.h"

static const double RADIUS = 0.0065;

static Vector around(double turns, double reach, double height) {
    return (Vector){reach * cos(2 * PI * turns), height, reach * sin(2 * PI * turns)};
}

/* Three layers, each a sunflower's spiral, that close up at the rim. */
static Vector in_puddle(uint32_t index) {
    double out = sqrt((index + 0.5) / CROWN_PUDDLE), turns = index / 3 * GOLDEN_RATIO + index % 3 / 3.0;
    double depth = (0.026 + 0.007 * cos(21 * out)) * sqrt(1 - pow(out, 10));
    return around(turns, out * (0.26 + 0.008 * sin(6 * PI * turns)), RADIUS + depth * (index % 3) / 2);
}

/* `rise` is 1 at the lip between two points. */
static Vector on_wall(double turns, double rise, double outward) {
    return around(turns, 0.125 - 0.04 * rise + 0.075 * rise * rise / (0.6 + 0.4 * rise) + outward, 0.03 + 0.1 * rise);
}

static Vector in_wall(uint32_t index) {
    double turns = index / 2 * GOLDEN_RATIO, share = (index + 0.5) / CROWN_WALL;
    double lip = 1.3 - 0.4 * fabs(sin(PI * CROWN_POINTS * turns));
    return on_wall(turns, share * lip, (index % 2 - 0.5) * RADIUS * (3 - 2 * share));
}

/* One of the points that fill a ball of radius 1 evenly. */
static Vector in_ball(uint32_t index, uint32_t count) {
    double height = 2 * fraction(index * 0.7548776662 + 0.5) - 1;
    return scale(around(index * 0.5698402910, sqrt(1 - height * height), height), cbrt((index + 0.5) / count));
}

static Vector in_jet(uint32_t index) {
    enum { IN_DROP = 300 };
    if (index < IN_DROP) return add_scaled((Vector){0, 0.31, 0}, in_ball(index, IN_DROP), 0.043);
    double rise = pow((index - IN_DROP + 0.5) / (CROWN_JET - IN_DROP), 1.7);
    double girth = 0.008 + 0.04 * pow(1 - rise, 2.5);
    return around(index * GOLDEN_RATIO, girth * sqrt(fraction(index * 0.7548776662)), 0.03 + 0.24 * rise);
}

/* A finger, and the droplet that has left it. */
static Vector in_point(uint32_t index, uint32_t seed) {
    enum { IN_FINGER = 8 };
    uint32_t point = index / CROWN_PER_POINT, part = index % CROWN_PER_POINT;
    double turns = (double)point / CROWN_POINTS;
    if (part < IN_FINGER) return on_wall(turns, 1.2 + 0.04 * part, 0);
    Vector droplet = on_wall(turns, 1.8 + 0.25 * lattice_value(point, seed), 0);
    return add_scaled(droplet, in_ball(part - IN_FINGER, CROWN_PER_POINT - IN_FINGER), 0.005);
}

Pose crown_pose(uint32_t index, uint32_t seed, double time) {
    (void)time;
    Pose pose = {.color = splat(1), .alpha = 1, .radius = RADIUS};
    if (index < CROWN_PUDDLE) pose.position = in_puddle(index);
    else if ((index -= CROWN_PUDDLE) < CROWN_WALL) pose.position = in_wall(index);
    else if ((index -= CROWN_WALL) < CROWN_JET) pose.position = in_jet(index);
    else pose.position = in_point(index - CROWN_JET, seed);
    return pose;
}
