/* The plugin's cost on the CPU, without validation, and with the GPU idle while it is measured. */
#include "game.h"
#include "scenarios.h"

enum { WARM_UP = 5, FRAMES = 41, MAX_SIDE = 100 };

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double samples[WARM_UP + FRAMES]) {
    qsort(samples + WARM_UP, FRAMES, sizeof *samples, compare);
    return samples[WARM_UP + FRAMES / 2];
}

static MizzleParticles cube(int side) {
    static float positions[MAX_SIDE * MAX_SIDE * MAX_SIDE][3];
    MizzleParticles particles;
    DEFAULTS(particles, particles);
    particles.count = side * side * side;
    particles.positions.data = positions;
    particles.radius = 0.5f / side;
    for (uint32_t index = 0; index < particles.count; index++)
        for (int axis = 0, rest = index; axis < 3; axis++, rest /= side)
            positions[index][axis] = 1.f * (rest % side) / side;
    return particles;
}

/* A side of 0 times the clean-up event. */
static void measure_row(const Game *game, const char *name, int side, bool pushes_each_frame) {
    MizzleParticles particles = cube(side ? side : 1);
    MizzleRecordDesc desc = game_describe(game);
    double prepare[WARM_UP + FRAMES], event[WARM_UP + FRAMES];
    for (int index = 0; index < WARM_UP + FRAMES; index++) {
        if (pushes_each_frame || index == 0) MIZZLE(actor_push, game->context, game->actor, &particles);
        MIZZLE(commit, game->context);
        double start = now_in_microseconds();
        MizzleUnityEvent prepared = side ? game_prepare(game, &desc) : cleanup_event();
        prepare[index] = now_in_microseconds() - start;
        Frame *frame = PLAYER_FRAME(&game->camera, prepared);
        player_finish();
        event[index] = frame->event_microseconds;
        free(frame->picture.color);
        free(frame->picture.depth);
    }
    printf("%-52s %8.1f %8.0f\n", name, median(prepare), median(event));
}

void measure(void) {
    player_validates = false;
    Game game = game_start();
    camera_destroy(&game.camera);
    game.camera = camera_create(640, 360, 1);
    VkPhysicalDeviceProperties device;
    vkGetPhysicalDeviceProperties(gpu.physical_device, &device);
    printf("%s, 640x360; medians of %d frames, in microseconds\n%52s %8s %8s\n", device.deviceName, FRAMES, "",
           "prepare", "event");
    measure_row(&game, "1 thousand impostors, pushed each frame", 10, true);

    MizzleFluidLook fluid;
    MizzleLook look;
    DEFAULTS(fluid_look, fluid);
    MIZZLE(look_create_fluid, game.context, &fluid, &look);
    game_set_look(&game, look, 1);
    measure_row(&game, "1 thousand of fluid, pushed each frame", 10, true);
    quirks.commands = GIVES_NULL;
    measure_row(&game, "The same, in a command buffer of the plugin's own", 10, true);
    quirks.commands = GIVES_PRIMARY;
    measure_row(&game, "1 million of fluid, pushed once", MAX_SIDE, false);
    measure_row(&game, "1 million of fluid, pushed each frame", MAX_SIDE, true);
    measure_row(&game, "Clean-up", 0, false);
    game_stop(&game);
}
