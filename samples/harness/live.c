#include "live.h"

#include <string.h>

#include "flipbook.h"
#include "look.h"
#include "noise.h"
#include "support.h"

enum { BUFFER_NAME = 1, PEBBLE_COUNT = 260 };

/* An array of the solver's, from one of its values on. */
#define FROM(value) ((MizzleBufferArray){BUFFER_NAME, offsetof(SolverState, value), sizeof(SolverVector)})
#define PACKED(value) ((MizzleBufferArray){BUFFER_NAME, offsetof(SolverState, value), 0})

static MizzleBufferParticles describe_particles(LiveActor actor) {
    MizzleBufferParticles particles;
    require(mizzle_buffer_particles_init(&particles, sizeof particles));
    particles.radius = particles.max_radius = SPACING / 2;
    particles.max_speed = TOP_SPEED;
    double margin = actor == LIVE_STEAM ? 1 : 0;
    store_floats(particles.bounds_min, (Vector){-TANK_HALF_LENGTH - margin, 0, -TANK_HALF_WIDTH - margin});
    store_floats(particles.bounds_max, (Vector){TANK_HALF_LENGTH + margin, CEILING + margin, TANK_HALF_WIDTH + margin});
    switch (actor) {
    case LIVE_WATER:
        particles.count = WATER_COUNT;
        particles.positions = FROM(positions);
        particles.velocities = FROM(velocities);
        break;
    case LIVE_LAVA:
        particles.count = LAVA_COUNT;
        particles.live_count = PACKED(live_lava_count);
        particles.positions = FROM(positions[WATER_COUNT]);
        particles.velocities = FROM(velocities[WATER_COUNT]);
        particles.radii = FROM(positions[WATER_COUNT][3]);
        particles.colors = FROM(lava_colors);
        break;
    case LIVE_BUBBLES:
        particles.count = BUBBLE_COUNT;
        particles.live_count = PACKED(live_bubble_count);
        particles.active = PACKED(live_bubbles);
        particles.positions = FROM(bubble_positions);
        particles.radii = FROM(bubble_positions[0][3]);
        particles.velocities = FROM(bubble_velocities);
        particles.colors = FROM(bubble_colors);
        particles.radius = 0.003f;
        break;
    case LIVE_STEAM:
        particles.count = STEAM_COUNT;
        particles.positions = FROM(steam_positions);
        particles.radii = FROM(steam_positions[0][3]);
        particles.velocities = FROM(steam_velocities);
        particles.rotations = FROM(steam_velocities[0][3]);
        particles.colors = FROM(steam_colors);
        particles.frames = PACKED(steam_frames);
        particles.radius = particles.max_radius = 0.25f;
        break;
    default:
        particles.count = BUOY_COUNT;
        particles.positions = FROM(buoy_positions);
        particles.velocities = FROM(buoy_velocities);
        particles.colors = FROM(buoy_colors);
        particles.radius = particles.max_radius = BUOY_RADIUS;
    }
    return particles;
}

/* Plain water is made clearer, so that the pebbles show. Whitecaps are derived from its velocities. */
static MizzleFluidLook describe_water(const Options *options) {
    MizzleFluidLook water = look_describe_fluid(options, options->preset);
    if (options->preset == MIZZLE_FLUID_PRESET_WATER) {
        water.scattering = 0.2f;
        store_floats(water.absorption, (Vector){3.6, 0.75, 0.42});
    }
    if (!options->has_foam) water.foam = 1;
    water.foam_speed = 0.95f;
    store_floats(water.foam_color, (Vector){1.3, 1.5, 1.7});
    return water;
}

static MizzleLook create_lava(MizzleContext context, const Options *options) {
    MizzleFluidLook lava = look_describe_fluid(options, MIZZLE_FLUID_PRESET_LAVA);
    lava.foam = 0;
    store_floats(lava.emission, (Vector){2.0, 0.95, 0.02});
    return look_create_fluid(context, lava);
}

static MizzleLook create_steam(MizzleContext context) {
    MizzleSoftLook steam;
    require(mizzle_soft_look_init(&steam, sizeof steam));
    steam.texture = look_create_flipbook(context, false);
    steam.flipbook_columns = steam.flipbook_rows = FLIPBOOK_SIDE;
    MizzleLook look;
    require(mizzle_look_create_soft(context, &steam, &look));
    return look;
}

static MizzleLook create_solids(MizzleContext context) {
    MizzleImpostorLook solids;
    require(mizzle_impostor_look_init(&solids, sizeof solids));
    MizzleLook look;
    require(mizzle_look_create_impostor(context, &solids, &look));
    return look;
}

/* They lie still, so one push from the CPU serves every frame. */
static void scatter_pebbles(MizzleContext context, MizzleLook look, uint32_t seed) {
    static const Vector COLORS[] = {{0.8, 0.76, 0.68}, {0.2, 0.2, 0.22}, {0.75, 0.3, 0.14}, {0.45, 0.4, 0.34}};
    struct {
        float position[3], radii[3], orientation[4], color[4];
    } pebbles[PEBBLE_COUNT] = {0};
    for (uint32_t index = 0; index < PEBBLE_COUNT; index++) {
        double x = 2 * fraction(index * 0.7548776662) - 1, z = 2 * fraction(index * 0.5698402910) - 1;
        double size = 0.008 + 0.04 * lattice_value(index, seed) * pow(value_noise(4 * x + 7, 2 * z + 3), 2);
        double turn = PI * lattice_value(index, seed + 1), astray = 0.08 * lattice_value(index, seed + 2) - 0.04;
        store_floats(pebbles[index].position,
                     (Vector){x * (TANK_HALF_LENGTH - 0.07) + astray * cos(2 * turn), 0.3 * size,
                              z * (TANK_HALF_WIDTH - 0.07) + astray * sin(2 * turn)});
        store_floats(pebbles[index].radii, (Vector){1.3 * size, 0.6 * size, 0.9 * size});
        store_floats(pebbles[index].color, COLORS[index % COUNT_OF(COLORS)]);
        pebbles[index].color[3] = 1;
        pebbles[index].orientation[1] = (float)sin(turn);
        pebbles[index].orientation[3] = (float)cos(turn);
    }
    MizzleParticles particles;
    require(mizzle_particles_init(&particles, sizeof particles));
    particles.count = PEBBLE_COUNT;
    particles.positions = (MizzleArray){pebbles[0].position, sizeof pebbles[0]};
    particles.principal_radii = (MizzleArray){pebbles[0].radii, sizeof pebbles[0]};
    particles.orientations = (MizzleArray){pebbles[0].orientation, sizeof pebbles[0]};
    particles.colors = (MizzleArray){pebbles[0].color, sizeof pebbles[0]};

    MizzleActorDesc settings;
    require(mizzle_actor_desc_init(&settings, sizeof settings));
    settings.look = look;
    MizzleActor actor;
    require(mizzle_actor_create(context, &settings, &actor));
    require(mizzle_actor_push(context, actor, &particles));
}

Live live_create(const Gpu *gpu, MizzleContext context, MizzleLook water, const Options *options) {
    Live live = {.context = context, .solver = solver_create(gpu, options->seed)};
    live.lent = drawing_describe_buffer(BUFFER_NAME, &live.solver.state);
    MizzleFluidLook fluid = describe_water(options);
    require(mizzle_look_update_fluid(context, water, &fluid));
    /* A look with a diffuse actor derives no foam, so the bubbles have a copy of the water's. */
    const MizzleLook looks[LIVE_ACTOR_COUNT] = {[LIVE_WATER] = water,
                                                [LIVE_LAVA] = create_lava(context, options),
                                                [LIVE_BUBBLES] = look_create_fluid(context, fluid),
                                                [LIVE_STEAM] = create_steam(context),
                                                [LIVE_BUOYS] = create_solids(context)};
    const Vessel walls = {VESSEL_BOX, {0, CEILING / 2, 0}, {TANK_HALF_LENGTH, CEILING / 2, TANK_HALF_WIDTH}};
    for (LiveActor actor = 0; actor < LIVE_ACTOR_COUNT; actor++) {
        MizzleActorDesc *settings = &live.settings[actor];
        require(mizzle_actor_desc_init(settings, sizeof *settings));
        settings->look = looks[actor];
        settings->diffuse = actor == LIVE_BUBBLES;
        if (actor == LIVE_WATER && options->has_color) memcpy(settings->color, options->color, sizeof options->color);
        if (actor == LIVE_WATER || actor == LIVE_LAVA)
            settings->container = drawing_describe_container(walls, splat(0));
        require(mizzle_actor_create(context, settings, &live.actors[actor]));
        MizzleBufferParticles particles = describe_particles(actor);
        require(mizzle_actor_push_buffers(context, live.actors[actor], &particles));
    }
    scatter_pebbles(context, looks[LIVE_BUOYS], options->seed);
    return live;
}

void live_destroy(const Gpu *gpu, Live *live) { solver_destroy(gpu, &live->solver); }

void live_advance(Live *live, VkCommandBuffer commands, double time) {
    /* The solver runs ahead and particles are drawn back along their way, so none passes through a wall. */
    double reached = solver_run(&live->solver, commands, time);
    for (LiveActor actor = 0; actor < LIVE_ACTOR_COUNT; actor++) {
        live->settings[actor].advance = (float)(time - reached);
        require(mizzle_actor_update(live->context, live->actors[actor], &live->settings[actor]));
    }
}
