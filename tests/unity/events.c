/* Render events that run late, twice or never, or find no command buffer to record into. */
#include <malloc.h>

#include "driver.h"
#include "game.h"
#include "scenarios.h"

static void each_event_draws_its_own_commit(void) {
    Game game = game_start();
    for (int in_editor = 0; in_editor < 2; in_editor++) {
        quirks.repeats_frame_number = in_editor;
        Frame *frames[12];
        worker_hold(&render_thread, true);
        for (int index = 0; index < 12; index++) PLAYER_FRAME(&game.camera, cleanup_event());
        for (int index = 0; index < 12; index++) frames[index] = game_frame(&game, 0.05f * index);
        game_move_ball(&game, -1);
        worker_hold(&render_thread, false);
        for (int index = 0; index < 12; index++) expect_ball(frames[index], 0.05f * index);
    }
    game_stop(&game);
}

static void an_event_may_run_again(void) {
    Game game = game_start();
    MizzleUnityEvent first = game_event(&game, 0.1f);
    expect_ball(PLAYER_FRAME(&game.camera, first, first), 0.1f);

    /* A camera's command buffer that is replayed as it stands, with an event for each stage. */
    MizzleRecordDesc desc = game_describe(&game);
    desc.stages = (MizzleStages){.opaque = true};
    MizzleUnityEvent opaque = game_prepare(&game, &desc);
    desc.stages = (MizzleStages){.transparent = true};
    MizzleUnityEvent transparent = game_prepare(&game, &desc);
    game_move_ball(&game, -1);
    for (int index = 0; index < 12; index++) expect_ball(PLAYER_FRAME(&game.camera, opaque, transparent), 0.1f);
    MIZZLE(unity_take_error, game.context);

    expect_no_ball(PLAYER_FRAME(&game.camera, first));
    REFUSED(INVALID_HANDLE, "expired", unity_take_error, game.context);
    game_stop(&game);
}

static size_t heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void an_event_may_never_run(void) {
    Game game = game_start();
    static float positions[20000][3];
    MizzleParticles particles;
    DEFAULTS(particles, particles);
    particles.count = COUNT_OF(positions);
    particles.positions.data = positions;
    particles.radius = 0.01f;
    MizzleRecordDesc desc = game_describe(&game);
    size_t bytes[3];
    for (int round = 0; round < 3; round++) {
        for (int index = 0; index < 50; index++) {
            MIZZLE(actor_push, game.context, game.actor, &particles);
            MIZZLE(commit, game.context);
            game_prepare(&game, &desc);
        }
        for (int index = 0; index < 2000; index++) game_prepare(&game, &desc);
        bytes[round] = heap_bytes();
    }
    REQUIRE(bytes[2] < bytes[1] + sizeof positions, "unused tickets grew from %zu to %zu bytes", bytes[1], bytes[2]);
    size_t before = heap_bytes();
    for (int index = 0; index < 200; index++) {
        MIZZLE(actor_push, game.context, game.actor, &particles);
        MIZZLE(commit, game.context);
        game_prepare(&game, &desc);
    }
    REQUIRE(heap_bytes() < before + 100 * sizeof positions, "unused tickets keep every commit");

    /* The upload of a picture that never ran is not missed by the next one. */
    game_event(&game, 0.3f);
    expect_ball(PLAYER_FRAME(&game.camera, game_prepare(&game, &desc)), 0.3f);

    MizzleUnityEvent skipped = game_event(&game, 0);
    for (int index = 0; index < 10; index++) PLAYER_FRAME(&game.camera, cleanup_event());
    expect_no_ball(PLAYER_FRAME(&game.camera, skipped));
    REFUSED(INVALID_HANDLE, "expired", unity_take_error, game.context);
    game_stop(&game);
}

/* As when a script renders a camera once and destroys it. */
static void a_destroyed_view_still_draws_what_was_prepared(void) {
    Game game = game_start();
    worker_hold(&render_thread, true);
    PLAYER_FRAME(&game.camera, cleanup_event());
    Frame *frame = game_frame(&game, 0.1f);
    MIZZLE(view_destroy, game.context, game.view);
    MIZZLE(actor_destroy, game.context, game.actor);
    worker_hold(&render_thread, false);
    expect_ball(frame, 0.1f);
    int buffers = plugin_live_buffers;
    for (int index = 0; index < 4; index++) PLAYER_FRAME(&game.camera, cleanup_event());
    player_finish();
    REQUIRE(plugin_live_buffers < buffers / 2, "%d of %d buffers outlive the view", plugin_live_buffers, buffers);
    game_stop(&game);
}

static void submits_its_own_command_buffer(void) {
    Game game = game_start();
    const Quirks cases[] = {{.commands = GIVES_SECONDARY, .queue = LENDS_LATER},
                            {.commands = GIVES_NULL, .queue = LENDS_AT_ONCE},
                            {.commands = GIVES_PRIMARY},
                            {.commands = GIVES_NULL, .queue = LENDS_TWICE}};
    Frame *frames[12];
    for (int index = 0; index < 12; index++) {
        quirks = cases[index % 4];
        MizzleUnityEvent event = game_event(&game, 0.05f * index);
        frames[index] = PLAYER_FRAME(&game.camera, event, event);
    }
    for (int index = 0; index < 12; index++) expect_ball(frames[index], 0.05f * index);
    REQUIRE(plugin_submits == 18, "the plugin submitted %d times, not 18", plugin_submits);
    game_stop(&game);
}

static void recovers_when_the_queue_is_never_lent(void) {
    Game game = game_start();
    quirks.commands = GIVES_NULL;
    expect_ball(game_frame(&game, 0), 0);
    quirks.queue = LENDS_NEVER;
    expect_no_ball(game_frame(&game, 0.3f));
    quirks.queue = LENDS_LATER;
    MizzleRecordDesc desc = game_describe(&game);
    expect_ball(PLAYER_FRAME(&game.camera, game_prepare(&game, &desc)), 0.3f);
    quirks.queue = LENDS_NEVER;
    game_frame(&game, 0);
    game_stop(&game);
}

static void refuses_where_it_cannot_record(void) {
    Game game = game_start();
    quirks = (Quirks){.stays_in_render_pass = true};
    expect_no_ball(game_frame(&game, 0));
    REFUSED(UNSUPPORTED, "unsafe pass", unity_take_error, game.context);
    quirks = (Quirks){.commands = GIVES_NO_STATE};
    expect_no_ball(game_frame(&game, 0));
    REFUSED(UNSUPPORTED, "not recording", unity_take_error, game.context);
    expect_no_ball(PLAYER_FRAME(&game.camera, cleanup_event()));
    MIZZLE(unity_take_error, game.context);
    quirks = (Quirks){0};
    expect_ball(game_frame(&game, 0), 0);
    game_stop(&game);
}

const Scenario EVENTS[] = {
    SCENARIO(each_event_draws_its_own_commit), SCENARIO(an_event_may_run_again),
    SCENARIO(an_event_may_never_run),          SCENARIO(a_destroyed_view_still_draws_what_was_prepared),
    SCENARIO(submits_its_own_command_buffer),  SCENARIO(recovers_when_the_queue_is_never_lent),
    SCENARIO(refuses_where_it_cannot_record),  {0}};
