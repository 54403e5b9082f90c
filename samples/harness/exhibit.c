#include "exhibit.h"

#include <mizzle.h>

#include "crown.h"
#include "noise.h"
#include "support.h"

/* A particle's nth random number. */
static double chance(uint32_t index, uint32_t seed, uint32_t nth) { return lattice_value(index, 16 * seed + nth + 1); }

enum { PUFFS_PER_BILLOW = 12, PLUME_COUNT = 56 * PUFFS_PER_BILLOW, SKIRT_COUNT = 100 };

static const Vector FIRE = {-0.2, 0, -0.12};

/* Low smoke that creeps over the floor to the props. */
static Pose pose_skirt(uint32_t index, uint32_t seed, double time) {
    double age = fraction(chance(index, seed, 0) + time / 12), heading = PI * (0.85 + 1.3 * chance(index, seed, 1));
    Vector outward = {cos(heading), 0, 0.6 * sin(heading) - 0.15};
    Pose pose = {.position = add_scaled(FIRE, outward, 0.2 + 0.85 * age),
                 .velocity = scale(outward, 0.07),
                 .color = mix((Vector){1.9, 1.2, 0.5}, (Vector){1.05, 1, 0.95}, smooth_step(0, 0.35, age)),
                 .alpha = 0.3 * smooth_step(0, 0.2, age) * smooth_step(1, 0.5, age),
                 .radius = (0.13 + 0.15 * age) * (0.7 + 0.6 * chance(index, seed, 2))};
    pose.position.y = 0.2 * pose.radius * chance(index, seed, 3);
    return pose;
}

/* Billows that rise from a fire, cool and lean with the wind. Each is a ball of puffs, shaded on its underside. */
static Pose pose_plume(uint32_t index, uint32_t seed, double time) {
    uint32_t billow = index / PUFFS_PER_BILLOW;
    double age = fraction(billow * GOLDEN_RATIO + time / 9), rise = pow(age, 1.5), girth = 0.04 + 0.1 * rise;
    double heading = 2 * PI * chance(billow, seed, 0), turn = 2 * PI * chance(index, seed, 1);
    double height = 2 * chance(index, seed, 2) - 1, ring = sqrt(1 - height * height);
    Vector axis = {0.9 * rise * rise, 0.03 + 1.15 * rise - 0.4 * rise * rise, -0.25 * rise};
    Vector middle =
        add_scaled(add(FIRE, axis), (Vector){cos(heading), 0.6 * rise * cos(heading + 2), sin(heading)}, 1.25 * girth);

    double heat = smooth_step(0.42, 0.05, rise + 0.04 * height + 0.08 * chance(billow, seed, 3));
    Vector soot = mix((Vector){0.10, 0.085, 0.08}, (Vector){1.1, 1.05, 1}, smooth_step(0.15, 0.95, rise));
    Vector flame = {1, 0.07 + 0.4 * pow(heat, 4), 0.012 * heat};
    return (Pose){.position = add_scaled(middle, (Vector){ring * cos(turn), height, ring * sin(turn)}, 0.6 * girth),
                  .velocity = {0.2 * rise, 0.1, -0.01},
                  .color = add_scaled(scale(soot, 0.8 + 0.4 * height), flame, 4.5 * heat * heat),
                  .alpha = (0.95 - 0.5 * heat) * smooth_step(0, 0.04, age) * smooth_step(1, 0.82, age),
                  .radius = (0.02 + girth) * (0.7 + 0.5 * chance(index, seed, 4))};
}

static Pose pose_smoke(uint32_t index, uint32_t seed, double time) {
    Pose pose = index < PLUME_COUNT ? pose_plume(index, seed, time) : pose_skirt(index, seed, time);
    pose.rotation = 2 * PI * chance(index, seed, 5) + time * (chance(index, seed, 6) - 0.5);
    pose.frame = 16 * fraction(chance(index, seed, 7) + time / 4);
    return pose;
}

enum { STRAND_COUNT = 8, BEADS_PER_STRAND = 108 };

/* A point of a trefoil knot that stands on the floor, around a torus with this tube radius. */
static Vector trefoil(double angle, double tube) {
    double reach = 0.46 + tube * cos(3 * angle);
    return (Vector){1.3 * reach * sin(2 * angle), 0.62 + reach * cos(2 * angle), tube * sin(3 * angle)};
}

/* Where a strand of the rope is, which twists four times on its way round. */
static Vector strand_point(uint32_t strand, double angle) {
    Vector middle = trefoil(angle, 0.19), tangent = subtract(trefoil(angle + 1e-4, 0.19), middle);
    Vector out = normalize(subtract(middle, trefoil(angle, 0))), side = normalize(cross(tangent, out));
    double twist = 2 * PI * strand / STRAND_COUNT + 4 * angle;
    return add_scaled(add_scaled(middle, out, 0.064 * cos(twist)), side, 0.064 * sin(twist));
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
                  .radius = 0.031,
                  .elongation = 1.55};
}

enum { POOL_COLUMNS = 110, POOL_ROWS = 16, POOL_COUNT = POOL_COLUMNS * POOL_ROWS, JET_COUNT = 800, SPRAY_COUNT = 36 };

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
    double age = fraction(index / 8 * 8.0 / JET_COUNT + time / 2), across = index / 2 % 4 / 3.0 - 0.5;
    Vector start = NOZZLES[side], speed = THROWS[side];
    if (index < POOL_COUNT + JET_COUNT) {
        age *= side ? 0.8 : 0.96;
        start = add_scaled(start, (Vector){side ? -age : age, 1 - 0.6 * age, 0},
                           0.055 * across * (1 + 0.3 * sin(24 * age - 12 * time)));
    } else {
        start = (Vector){side ? 0.6 : -0.35, -0.28, 0};
        speed = (Vector){1.3 * (chance(index, seed, 0) - 0.5), 0.7 + 0.85 * chance(index, seed, 1), 0};
        age = fraction(index * GOLDEN_RATIO + time) * -2 * speed.y / fall.y;
        pose.radius *= 0.8 + 0.8 * chance(index, seed, 2);
    }
    pose.position = add_scaled(add_scaled(start, speed, age), fall, age * age / 2);
    pose.velocity = add_scaled(speed, fall, age);
    pose.color = COLORS[side];
    return pose;
}

/* Two rows, around the water at the origin. */
static const Companion OTHER_PRESETS[] = {
    {MIZZLE_FLUID_PRESET_MILK, {0.62, 0, 0}, {1, 1, 1}},
    {MIZZLE_FLUID_PRESET_HONEY, {1.24, 0, 0}, {1, 1, 1}},
    {MIZZLE_FLUID_PRESET_LAVA, {1.86, 0, 0}, {1, 1, 1}},
    {MIZZLE_FLUID_PRESET_BLOOD, {-0.09, 0, -0.8}, {1, 1, 1}},
    {MIZZLE_FLUID_PRESET_SEA, {0.59, 0, -0.8}, {1, 1, 1}},
    {MIZZLE_FLUID_PRESET_MERCURY, {1.27, 0, -0.8}, {1, 1, 1}},
    {MIZZLE_FLUID_PRESET_PAINT, {1.95, 0, -0.8}, {0.04, 0.16, 0.9}},
};

static const Exhibit EXHIBITS[SCENE_KIND_COUNT] = {
    [SCENE_SMOKE] = {.count = PLUME_COUNT + SKIRT_COUNT,
                     .pose = pose_smoke,
                     .subject = {{-0.85, 0, -0.2}, {0.85, 1, 0.2}},
                     .draw = DRAW_SOFT,
                     .eye = {-0.6, 0.5, 1.35},
                     .target = {0.1, 0.38, -0.3}},
    [SCENE_KNOT] = {.count = STRAND_COUNT * BEADS_PER_STRAND,
                    .pose = pose_knot,
                    .anisotropic = true,
                    .subject = {{-1.1, 0, -0.3}, {1.1, 1.3, 0.3}},
                    .draw = DRAW_ELLIPSOIDS,
                    .eye = {-0.5, 1.25, 2.15},
                    .target = {0, 0.64, 0}},
    [SCENE_FLAT] = {.count = POOL_COUNT + JET_COUNT + SPRAY_COUNT,
                    .pose = pose_flat,
                    .subject = {{-1.1, -0.6, -0.1}, {1.1, 0.6, 0.1}},
                    .draw = DRAW_SIMPLE_FLUID,
                    .eye = {0, 0, 2},
                    .ortho_height = 1.125},
    [SCENE_PRESETS] = {.count = CROWN_COUNT,
                       .pose = crown_pose,
                       .companions = OTHER_PRESETS,
                       .companion_count = COUNT_OF(OTHER_PRESETS),
                       .subject = {{-0.4, 0, -1.1}, {2.26, 0.4, 0.3}},
                       .draw = DRAW_FLUID,
                       .eye = {0.93, 1.45, 1.5},
                       .target = {0.93, 0.12, -0.3}},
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

Extra exhibit_create_companion(const Exhibit *exhibit, const Options *options, uint32_t index) {
    const Companion *companion = &exhibit->companions[index];
    Extra extra = {.particles = exhibit_create(exhibit, options), .preset = companion->preset};
    extra.particles.origin = companion->place;
    for (uint32_t particle = 0; particle < exhibit->count; particle++)
        store_floats(extra.particles.colors[particle], companion->color);
    return extra;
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
