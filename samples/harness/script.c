#include "script.h"

#include "shaders/tank.h"
#include "support.h"

enum { SWINGS = 3 }; /* to and fro, in one loop */

typedef struct {
    Vector eye, target;
} Shot;

/* One a second: along the front, over the rim, under water, and up and away again. */
static const Shot FLIGHT[SCRIPT_SECONDS] = {
    {{0.90, 1.00, 1.75}, {0.06, 0.36, 0}},     {{0.55, 0.80, 1.85}, {0.06, 0.42, 0}},
    {{-0.30, 0.78, 1.85}, {-0.05, 0.43, 0}},   {{-1.10, 1.10, 1.30}, {0.05, 0.36, -0.05}},
    {{-0.82, 0.90, 0.22}, {0.15, 0.25, -0.1}}, {{-0.72, -0.10, 0.33}, {0.3, 0.24, -0.15}},
    {{-0.62, 0.14, 0.34}, {0.3, 0.32, -0.2}},  {{-0.05, 1.00, 1.45}, {0.15, 0.34, -0.1}},
};

/* A closed cubic B-spline. */
static Shot shot_at(double time) {
    double t = fraction(time), u = 1 - t;
    const double weights[] = {u * u * u, 4 - 3 * t * t * (1 + u), 4 - 3 * u * u * (1 + t), t * t * t};
    Shot shot = {splat(0), splat(0)};
    for (int index = 0; index < 4; index++) {
        const Shot *key = &FLIGHT[((uint64_t)time + index + SCRIPT_SECONDS - 1) % SCRIPT_SECONDS];
        shot.eye = add_scaled(shot.eye, key->eye, weights[index] / 6);
        shot.target = add_scaled(shot.target, key->target, weights[index] / 6);
    }
    return shot;
}

void script_fly(Camera *camera, double time) {
    if (camera->steered) return;
    Shot shot = shot_at(time);
    camera->eye = shot.eye;
    camera->target = shot.target;
}

void script_complete_options(Options *options) {
    const Vector spout = {SPOUT};
    const Lamp glow = {{spout.x - 0.04, 0.5, spout.z + 0.16}, {0.05, 0.014, 0.002}, 0};
    const Lamp spot = {{0.5, 2.1, 1.3}, {1.9, 2.3, 2.8}, 56};
    options->auto_anisotropy = options->shadows = true;
    if (!options->has_sky) options->sky = SKY_DUSK;
    if (!options->has_fog) options->fog = 0.05;
    if (!options->near) options->near = 0.02;
    if (!options->fov_degrees && !options->ortho_height) options->fov_degrees = 42;
    if (!options->lamp_count) {
        options->lamps[options->lamp_count++] = glow;
        options->lamps[options->lamp_count++] = spot;
    }
}

void script_measure(Sequence *sequence) {
    const Vector half_size = {TANK_HALF_LENGTH, TANK_HEIGHT / 2, TANK_HALF_WIDTH};
    sequence->container = (Vessel){VESSEL_BOX, {0, half_size.y, 0}, half_size};
    sequence->subject = (Box){{-half_size.x, 0, -half_size.z}, {half_size.x, 0.9, half_size.z}};
    sequence->everything = (Box){{-2, 0, -2}, {2, 2, 2}};
    sequence->typical_reach = SPACING / 2 * sequence->radius_scale;
}

Vector script_ball(double time) {
    double swing = -cos(2 * PI * SWINGS * fraction(time / SCRIPT_SECONDS));
    return (Vector){0.47 * swing - 0.2, 0.22 + 0.43 * swing * swing, -0.08};
}

double script_sway(double time) { return 0.4 * cos(2 * PI * SWINGS * fraction(time / SCRIPT_SECONDS) - 0.6); }

void script_place_props(Prop props[PROP_COUNT], double time) {
    const Vector spout = {SPOUT}, ball = script_ball(time), iron = {0.07, 0.065, 0.065};
    const double post = -TANK_HALF_WIDTH - 0.14, arm = spout.y + 0.04;
    props[0] = prop_at(ball, splat(BALL_RADIUS), 0, (Vector){0.72, 0.72, 0.7});
    props[1] = prop_at((Vector){spout.x, arm, spout.z}, splat(0.1), 0, iron);
    props[2] = prop_at((Vector){-0.4, 0.17, -0.95}, splat(0.17), 0, (Vector){0.6, 0.05, 0.02});
    props[3] = prop_at((Vector){ball.x, ball.y + 2, ball.z}, (Vector){0.004, 2, 0.004}, 0.6, iron);
    props[4] = prop_at((Vector){spout.x, arm / 2 + 0.04, post}, (Vector){0.05, arm / 2 + 0.04, 0.05}, 0, iron);
    props[5] =
        prop_at((Vector){spout.x, arm, (spout.z + post) / 2}, (Vector){0.035, 0.035, (spout.z - post) / 2}, 0, iron);
}
