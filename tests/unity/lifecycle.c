/* The plugin, the device and the scripts each come and go by themselves. */
#include "driver.h"
#include "game.h"
#include "scenarios.h"

static void expect_unavailable(const Game *game, const char *words) {
    MizzleRecordDesc desc;
    MizzleUnityEvent event;
    DEFAULTS(record_desc, desc);
    desc.view = game->view;
    REFUSED(UNSUPPORTED, words, unity_check, );
    REFUSED(UNSUPPORTED, words, unity_prepare, game->context, &desc, &event);
    REFUSED(UNSUPPORTED, words, unity_prepare_cleanup, &event);
}

static void the_scene_comes_before_the_plugin_and_the_device(void) {
    Game game;
    game_create_scene(&game);
    game_move_ball(&game, 0.1f);
    expect_unavailable(&game, "Load on startup");
    player_load_plugin();
    expect_unavailable(&game, "no graphics device");

    player_start_device(RENDERER_VULKAN);
    MIZZLE(unity_check, );
    game.camera = camera_create(WIDTH, HEIGHT, 1);
    MizzleRecordDesc desc = game_describe(&game);
    MizzleUnityEvent event = game_prepare(&game, &desc);
    expect_ball(PLAYER_FRAME(&game.camera, event), 0.1f);

    player_send_device_event(DEVICE_INITIALIZE);
    player_send_device_event(DEVICE_BEFORE_RESET);
    player_send_device_event(DEVICE_AFTER_RESET);
    player_load_plugin();
    expect_ball(PLAYER_FRAME(&game.camera, event), 0.1f);
    game_stop(&game);
    expect_unavailable(&game, "Load on startup");
    MIZZLE(context_destroy, game.context);
}

static void another_api_is_told_how_to_switch(void) {
    Game game;
    player_start_device(RENDERER_DIRECT3D_12);
    player_load_plugin();
    game_create_scene(&game);
    game_move_ball(&game, 0);
    expect_unavailable(&game, "put Vulkan first");
    expect_unavailable(&game, "-force-vulkan");
    player_stop_device();

    player_start_device(RENDERER_VULKAN);
    game.camera = camera_create(WIDTH, HEIGHT, 1);
    expect_ball(game_frame(&game, 0), 0);
    game_stop(&game);
}

static void an_old_driver_is_refused(void) {
    driver_is_old = true;
    Game game = game_start();
    expect_no_ball(game_frame(&game, 0));
    REFUSED(UNSUPPORTED, "needs 1.1", unity_take_error, game.context);
    game_stop(&game);
}

static void the_scene_outlives_a_device(void) {
    Game game = game_start();
    for (int index = 0; index < 5; index++) game_frame(&game, 0);
    MizzleUnityEvent stale = game_event(&game, 0.3f);
    player_finish();
    camera_destroy(&game.camera);
    player_stop_device();
    expect_unavailable(&game, "no graphics device");
    (__extension__(RenderCallback *) stale.callback)(stale.event_id, stale.data);

    player_start_device(RENDERER_VULKAN);
    game.camera = camera_create(WIDTH, HEIGHT, 1);
    expect_no_ball(PLAYER_FRAME(&game.camera, stale));
    MizzleRecordDesc desc = game_describe(&game);
    expect_ball(PLAYER_FRAME(&game.camera, game_prepare(&game, &desc)), 0.3f);
    game_stop(&game);
}

static void a_domain_reload_leaks_and_compiles_nothing(void) {
    Game game = game_start();
    int pipelines = 0, idle_buffers = 0;
    for (int reload = 0; reload < 4; reload++) {
        Frame *frame = game_frame(&game, 0.1f * reload);
        worker_wait(&render_thread);
        int busy_buffers = plugin_live_buffers;

        /* One frame is on the GPU and one event has yet to run. Every other domain skips its clean-up. */
        MizzleUnityEvent stale = game_event(&game, 0);
        MizzleContext old = game.context;
        if (reload % 2 == 0) MIZZLE(context_destroy, old);
        game_create_scene(&game);
        REFUSED(INVALID_HANDLE, "context", commit, old);
        Frame *after = PLAYER_FRAME(&game.camera, stale);
        for (int index = 0; index < 3; index++) PLAYER_FRAME(&game.camera, cleanup_event());
        expect_ball(frame, 0.1f * reload);
        expect_no_ball(after);
        MIZZLE(unity_take_error, game.context);

        if (reload == 0) pipelines = plugin_compiled_pipelines, idle_buffers = plugin_live_buffers;
        REQUIRE(plugin_live_buffers <= idle_buffers && idle_buffers < busy_buffers / 2,
                "%d of %d buffers outlive the context", plugin_live_buffers, busy_buffers);
        REQUIRE(pipelines > 0 && plugin_compiled_pipelines == pipelines, "pipelines were compiled again");
    }
    game_stop(&game);
}

/* Validation catches anything that is destroyed under the frame in flight. */
static void unloads_while_the_gpu_is_busy(void) {
    Game game = game_start();
    Frame *frame = game_frame(&game, 0);
    MizzleUnityEvent stale = game_event(&game, 0.3f);
    player_unload_plugin();
    Frame *after = PLAYER_FRAME(&game.camera, stale);
    expect_ball(frame, 0);
    expect_no_ball(after);
}

const Scenario LIFECYCLE[] = {SCENARIO(the_scene_comes_before_the_plugin_and_the_device),
                              SCENARIO(another_api_is_told_how_to_switch),
                              SCENARIO(an_old_driver_is_refused),
                              SCENARIO(the_scene_outlives_a_device),
                              SCENARIO(a_domain_reload_leaks_and_compiles_nothing),
                              SCENARIO(unloads_while_the_gpu_is_busy),
                              {0}};
