#include "exhibit.h"

#include "noise.h"
#include "support.h"

/* A particle's nth random number. */
static double chance(uint32_t index, uint32_t seed, uint32_t nth) { return lattice_value(index, 16 * seed + nth + 1); }

static double fraction(double value) { return value - floor(value); }

enum { PLUME_COUNT = 420, SKIRT_COUNT = 260 };

/* A column that rises from a fire and leans with the wind, and a skirt that creeps over the floor to the props. */
static Pose pose_smoke(uint32_t index, uint32_t seed, double time) {
    const Vector fire = {-0.12, 0, -0.2};
    double age = fraction(chance(index, seed, 0) + time / 9), heading = 2 * PI * chance(index, seed, 1);
    double size = 0.65 + 0.7 * chance(index, seed, 2), tone = 0.8 + 0.3 * chance(index, seed, 3);
    Vector outward = {cos(heading), 0, sin(heading)};
    Pose pose = {.rotation = 2 * PI * chance(index, seed, 4) + 3 * age * outward.x,
                 .frame = 16 * (chance(index, seed, 5) + 2 * age)};
    if (index >= PLUME_COUNT) {
        pose.radius = (0.07 + 0.10 * age) * size;
        pose.position = add_scaled(fire, outward, 0.2 + 0.7 * age);
        pose.position.y = 0.25 * pose.radius * chance(index, seed, 6);
        pose.velocity = scale(outward, 0.08);
        pose.color = scale((Vector){0.85, 0.85, 0.88}, tone);
        pose.alpha = 0.3 * smooth_step(0, 0.25, age) * smooth_step(1, 0.55, age);
        return pose;
    }
    double rise = pow(age, 1.25), width = (0.035 + 0.2 * rise) * (1 + 0.35 * sin(17 * rise - time));
    Vector axis = {0.75 * rise * rise + 0.05 * rise * sin(9 * rise), 0.02 + 1.0 * rise, -0.15 * rise};
    pose.position = add_scaled(add(fire, axis), outward, width * sqrt(chance(index, seed, 6)));
    pose.velocity = (Vector){0.17 * rise, 0.11, -0.02};
    pose.radius = (0.05 + 0.13 * rise) * size;
    double heat = smooth_step(0.34, 0.02, rise + 0.16 * chance(index, seed, 7));
    Vector soot = mix((Vector){0.16, 0.14, 0.13}, (Vector){0.9, 0.88, 0.86}, smooth_step(0.15, 0.8, rise));
    pose.color = add_scaled(scale(soot, tone), (Vector){1, 0.08 + 0.26 * heat * heat, 0.03 * heat}, 9 * heat * heat);
    pose.alpha = 0.85 * smooth_step(0, 0.03, age) * smooth_step(1, 0.75, age);
    return pose;
}

enum { STRAND_COUNT = 12, BEADS_PER_STRAND = 150 };

static Vector trefoil(double angle) {
    double reach = 0.42 + 0.17 * cos(3 * angle);
    return (Vector){reach * sin(2 * angle), 0.6 + reach * cos(2 * angle), 0.2 * sin(3 * angle)};
}

/* Where a strand of the rope is, which twists four times around the knot. */
static Vector strand_point(uint32_t strand, double angle) {
    Vector middle = trefoil(angle), tangent = subtract(trefoil(angle + 1e-4), middle);
    Vector side = normalize(cross(tangent, (Vector){0, 0, 1})), up = normalize(cross(side, tangent));
    double twist = 2 * PI * strand / STRAND_COUNT + 4 * angle;
    return add_scaled(add_scaled(middle, side, 0.075 * cos(twist)), up, 0.075 * sin(twist));
}

/* Long beads that run along the strands of a knotted rope. */
static Pose pose_knot(uint32_t index, uint32_t seed, double time) {
    static const Vector PALETTE[] = {{0.9, 0.1, 0.05}, {1, 0.42, 0.04}, {0.95, 0.8, 0.55}, {0.03, 0.5, 0.5}};
    uint32_t strand = index / BEADS_PER_STRAND;
    double angle = 2 * PI * (index % BEADS_PER_STRAND + 0.5 * strand) / BEADS_PER_STRAND + 0.1 * time;
    Vector position = strand_point(strand, angle);
    return (Pose){.position = position,
                  .velocity = scale(subtract(strand_point(strand, angle + 1e-4), position), 1e3),
                  .color =
                      scale(PALETTE[strand * COUNT_OF(PALETTE) / STRAND_COUNT], 0.8 + 0.2 * chance(index, seed, 0)),
                  .alpha = 1,
                  .radius = 0.022,
                  .elongation = 1.6};
}

enum { POOL_COLUMNS = 110, POOL_ROWS = 16, POOL_COUNT = POOL_COLUMNS * POOL_ROWS, JET_COUNT = 420, SPRAY_COUNT = 70 };

/* In the plane z = 0: two jets of different colours that arc into a pool, and their spray. */
static Pose pose_flat(uint32_t index, uint32_t seed, double time) {
    static const Vector COLORS[] = {{0.05, 0.55, 1}, {0.25, 0.95, 0.3}};
    static const Vector NOZZLES[] = {{-1.08, 0.18, 0}, {1.08, 0.02, 0}}, THROWS[] = {{0.78, 0.95, 0}, {-0.62, 0.8, 0}};
    const Vector fall = {0, -3, 0};
    Pose pose = {.radius = 0.011, .alpha = 1};
    if (index < POOL_COUNT) {
        double x = 2.2 * (index % POOL_COLUMNS + 0.5) / POOL_COLUMNS - 1.1;
        double level = 0.34 + 0.035 * sin(5 * x - 2 * time + 1) + 0.015 * sin(13 * x + 3 * time);
        double height = (index / POOL_COLUMNS + 0.5) / POOL_ROWS, eddy = 0.12 * sin(9 * height + 2 * time);
        pose.position = (Vector){x, level * height - 0.6, 0};
        pose.color = mix(COLORS[0], COLORS[1], smooth_step(-0.2, 0.4, x + eddy));
        return pose;
    }
    uint32_t side = index % 2;
    double age = fraction(index * 0.6180339887498949 + time / 2), across = chance(index, seed, 0) - 0.5;
    Vector start = NOZZLES[side], speed = THROWS[side];
    if (index < POOL_COUNT + JET_COUNT) {
        age *= side ? 0.8 : 0.96;
        start.y += 0.055 * across * (1 + 0.5 * sin(24 * age - 12 * time));
        speed.x *= 1 + 0.05 * across;
    } else {
        start = (Vector){side ? 0.6 : -0.35, -0.28, 0};
        speed = (Vector){1.1 * across, 0.6 + 0.75 * chance(index, seed, 1), 0};
        age *= -2 * speed.y / fall.y;
        pose.radius *= 0.8 + 0.9 * chance(index, seed, 2);
    }
    pose.position = add_scaled(add_scaled(start, speed, age), fall, age * age / 2);
    pose.velocity = add_scaled(speed, fall, age);
    pose.color = COLORS[side];
    return pose;
}

static const Exhibit EXHIBITS[] = {
    [SCENE_SMOKE] = {.count = PLUME_COUNT + SKIRT_COUNT,
                     .pose = pose_smoke,
                     .subject = {{-0.85, 0, -0.2}, {0.85, 1, 0.2}},
                     .draw = DRAW_SOFT,
                     .eye = {-0.75, 0.55, 1.5},
                     .target = {0.1, 0.42, -0.3}},
    [SCENE_KNOT] = {.count = STRAND_COUNT * BEADS_PER_STRAND,
                    .pose = pose_knot,
                    .anisotropic = true,
                    .subject = {{-0.8, 0, -0.3}, {0.8, 1.2, 0.3}},
                    .draw = DRAW_ELLIPSOIDS,
                    .eye = {-0.8, 1.15, 1.9},
                    .target = {0, 0.58, 0}},
    [SCENE_FLAT] = {.count = POOL_COUNT + JET_COUNT + SPRAY_COUNT,
                    .pose = pose_flat,
                    .subject = {{-1.1, -0.6, -0.1}, {1.1, 0.6, 0.1}},
                    .draw = DRAW_SIMPLE_FLUID,
                    .eye = {0, 0, 2},
                    .ortho_height = 1.125},
};

const Exhibit *exhibit_of(const Options *options) {
    return !options->file_count && EXHIBITS[options->scene].count ? &EXHIBITS[options->scene] : NULL;
}

void exhibit_complete_options(Options *options) {
    const Exhibit *exhibit = exhibit_of(options);
    if (!exhibit) return;
    if (!options->has_draw) {
        options->draw = exhibit->draw;
        if (exhibit->draw == DRAW_SOFT) options->lit = options->flipbook = true;
    }
    if (options->draw == DRAW_SIMPLE_FLUID && !options->has_color) {
        options->color[0] = options->color[1] = options->color[2] = options->color[3] = 1;
        options->has_color = true;
    }
    if (!options->has_eye && !options->has_target) {
        options->eye = exhibit->eye;
        options->target = exhibit->target;
        options->has_eye = options->has_target = true;
    }
    if (!options->fov_degrees && !options->ortho_height) options->ortho_height = exhibit->ortho_height;
}

Particles exhibit_create(const Exhibit *exhibit, const Options *options) {
    Particles particles = {.count = exhibit->count};
    particles.positions = allocate(particles.count, sizeof *particles.positions);
    particles.radii = allocate(particles.count, sizeof *particles.radii);
    particles.colors = allocate(particles.count, sizeof *particles.colors);
    particles.velocities = allocate(particles.count, sizeof *particles.velocities);
    particles.rotations = allocate(particles.count, sizeof *particles.rotations);
    particles.frames = allocate(particles.count, sizeof *particles.frames);
    if (exhibit->anisotropic) particles.anisotropy = allocate(particles.count, sizeof *particles.anisotropy);
    exhibit_pose(exhibit, &particles, options->seed, 0);
    return particles;
}

/* A spheroid along the velocity, with the volume of the particle's sphere. */
static void store_anisotropy(float axes[3][4], const Pose *pose) {
    Vector along = normalize(pose->velocity);
    Vector side = normalize(cross(along, fabs(along.z) < 0.9 ? (Vector){0, 0, 1} : (Vector){1, 0, 0}));
    store_floats(axes[0], along);
    store_floats(axes[1], side);
    store_floats(axes[2], cross(along, side));
    axes[0][3] = (float)(pose->radius * pose->elongation);
    axes[1][3] = axes[2][3] = (float)(pose->radius / sqrt(pose->elongation));
}

void exhibit_pose(const Exhibit *exhibit, Particles *particles, uint32_t seed, double time) {
    for (uint32_t index = 0; index < particles->count; index++) {
        Pose pose = exhibit->pose(index, seed, time);
        store_floats(particles->positions[index], pose.position);
        store_floats(particles->velocities[index], pose.velocity);
        store_floats(particles->colors[index], pose.color);
        particles->colors[index][3] = (float)pose.alpha;
        particles->rotations[index] = (float)pose.rotation;
        particles->frames[index] = (float)pose.frame;
        if (particles->radii) particles->radii[index] = (float)pose.radius;
        if (particles->anisotropy) store_anisotropy(particles->anisotropy[index], &pose);
    }
}
