/* Pictures in Unity's resources. */
#include <math.h>
#include <string.h>

#include "driver.h"
#include "game.h"
#include "scenarios.h"

static const float GREEN[3] = {0, 3, 0};

static Texture *green_texture(int layers, int mips) {
    Texture *texture = texture_create((ImageInfo){.format = VK_FORMAT_R16G16B16A16_SFLOAT,
                                                  .extent = {8, 8, 1},
                                                  .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
                                                  .layers = layers,
                                                  .mips = mips});
    texture->fill = (VkClearColorValue){.float32 = {GREEN[0], GREEN[1], GREEN[2], 1}};
    return texture;
}

/* It halves the light that it passes or mirrors. */
static void use_fluid(const Game *game, float metalness) {
    MizzleFluidLook fluid;
    MizzleLook look;
    DEFAULTS(fluid_look, fluid);
    fluid.metalness = metalness;
    fluid.radius_scale = 1;
    fluid.refraction = 0;
    fluid.absorption[0] = fluid.absorption[1] = fluid.absorption[2] = fluid.scattering = 0;
    MIZZLE(look_create_fluid, game->context, &fluid, &look);
    game_set_look(game, look, 0.5f);
}

static void expect_half(const Frame *frame, const float color[3]) {
    expect_color(frame, 0.9f, BALL_Y, (float[]){color[0] / 2, color[1] / 2, color[2] / 2}, 0.1f);
}

static void draws_into_unitys_command_buffer(void) {
    Game game = game_start();
    Frame *frames[6];
    for (int index = 0; index < 6; index++) frames[index] = game_frame(&game, 0.1f * index - 0.3f);
    for (int index = 0; index < 6; index++) expect_ball(frames[index], 0.1f * index - 0.3f);
    REQUIRE(plugin_submits == 0, "the plugin submitted, though Unity gave it a command buffer");

    MizzleViewStats stats;
    MizzleLimits limits;
    MIZZLE(view_stats, game.context, game.view, &stats, sizeof stats);
    MIZZLE(context_limits, game.context, &limits, sizeof limits);
    REQUIRE(stats.particles == 1 && stats.drawn == 1 && stats.memory_bytes > 0, "the statistics did not come back");
    REQUIRE(limits.max_image_size > 4096, "the device's limits did not come back");
    game_stop(&game);
}

/* GL.GetGPUProjectionMatrix(projection, false) has no flip. One image is also named by two kinds of pointer. */
static void takes_textures_and_the_unflipped_projection(void) {
    Game game = game_start();
    game_move_ball(&game, 0.1f);
    MizzleRecordDesc desc = game_describe(&game);
    desc.camera.projection[5] *= -1;
    desc.camera.clip_y_up = false;
    desc.color_target = texture_image(game.camera.color);
    desc.depth_source = texture_image(game.camera.depth);
    expect_ball(PLAYER_FRAME(&game.camera, game_prepare(&game, &desc)), 0.1f);
    game_stop(&game);
}

static void fluid_tints_the_scene_and_reflects_a_probe(void) {
    Game game = game_start();
    use_fluid(&game, 0);
    expect_half(game_frame(&game, 0.9f), SKY);

    use_fluid(&game, 1);
    game_move_ball(&game, 0.9f);
    MizzleRecordDesc desc = game_describe(&game);
    desc.environment = texture_image(green_texture(6, 4));
    desc.lighting.environment_intensity = 1;
    Frame *mirror = PLAYER_FRAME(&game.camera, game_prepare(&game, &desc));
    expect_half(mirror, GREEN);
    expect_color(mirror, 0.9f, -BALL_Y, SKY, 0);

    /* Baked probes are compressed, though Unity does not tell that it has the feature. A block of zeros is black. */
    desc.environment = texture_image(texture_create((ImageInfo){
        .format = VK_FORMAT_BC6H_UFLOAT_BLOCK, .extent = {8, 8, 1}, .usage = VK_IMAGE_USAGE_SAMPLED_BIT, .layers = 6}));
    expect_half(PLAYER_FRAME(&game.camera, game_prepare(&game, &desc)), (float[]){0, 0, 0});
    game_stop(&game);
}

static void sprites_take_a_lent_texture(void) {
    Game game = game_start();
    MizzleSoftLook soft;
    MizzleLook look;
    DEFAULTS(soft_look, soft);
    MIZZLE(texture_create_lent, game.context, &soft.texture);
    MIZZLE(look_create_soft, game.context, &soft, &look);
    game_set_look(&game, look, 1);
    game_move_ball(&game, 0);
    MizzleRecordDesc desc = game_describe(&game);
    MizzleLentTexture lent = {soft.texture, texture_image(green_texture(1, 4))};
    desc.textures = &lent;
    desc.texture_count = 1;
    MizzleUnityEvent event = game_prepare(&game, &desc);
    memset(&lent, 0, sizeof lent);
    Frame *frame = PLAYER_FRAME(&game.camera, event);
    expect_color(frame, 0.25f, BALL_Y, GREEN, 0.05f);
    expect_color(frame, -0.25f, BALL_Y, WALL, 0);
    game_stop(&game);
}

static void rain_follows_the_views_lens(void) {
    Game game = game_start();
    MizzleLensDesc lens;
    MizzleViewDesc view;
    DEFAULTS(lens_desc, lens);
    DEFAULTS(view_desc, view);
    expect_ball(game_frame(&game, 0), 0);
    MIZZLE(lens_create, game.context, &lens, &view.lens);
    MIZZLE(lens_splash, game.context, view.lens, 0, 0, 0.4f);
    MIZZLE(lens_advance, game.context, view.lens, 0.02);
    MIZZLE(view_update, game.context, game.view, &view);
    const Picture *wet = &game_frame(&game, 1000)->picture;
    player_finish();
    int crossed = 0;
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
        crossed += pixel % WIDTH < WIDTH / 2 && wet->color[pixel][2] > 2 * WALL[2];
    REQUIRE(crossed > 0, "drops on the wall's edge show no sky");
    game_stop(&game);
}

static void draws_into_multisampled_targets(void) {
    Game game = game_start();
    camera_destroy(&game.camera);
    game.camera = camera_create(WIDTH, HEIGHT, 4);
    expect_ball(game_frame(&game, 0.1f), 0.1f);

    /* The resolved image still holds the last frame, whose ball the fluid now shows. */
    expect_ball(game_frame(&game, 0.9f), 0.9f);
    use_fluid(&game, 0);
    game_move_ball(&game, 0.9f);
    MizzleRecordDesc desc = game_describe(&game);
    MIZZLE(unity_image, MIZZLE_UNITY_IMAGE_KIND_RESOLVED_RENDER_BUFFER, &game.camera.color->as_render_buffer,
           &desc.color_source);
    expect_half(PLAYER_FRAME(&game.camera, game_prepare(&game, &desc)), BALL);
    game_stop(&game);
}

static void reads_particles_from_graphics_buffers(void) {
    Game game = game_start();
    MizzleBufferParticles particles;
    DEFAULTS(buffer_particles, particles);
    particles.count = 1;
    particles.radius = BALL_RADIUS;
    particles.positions = (MizzleBufferArray){.buffer = 7, .offset = 4, .stride = 16};
    MIZZLE(actor_push_buffers, game.context, game.actor, &particles);

    /* A solver that swaps its buffers. */
    BufferInfo *buffers[2];
    Frame *frames[2];
    for (int index = 0; index < 2; index++) {
        buffers[index] = buffer_create(16, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
        memcpy(buffers[index]->memory.mapped, (float[]){NAN, 0.4f * index, BALL_Y, 0}, 16);
        MIZZLE(commit, game.context);
        MizzleRecordDesc desc = game_describe(&game);
        desc.buffers = &(MizzleLentBuffer){7, {.buffer = (VkBuffer)buffers[index]}};
        desc.buffer_count = 1;
        frames[index] = PLAYER_FRAME(&game.camera, game_prepare(&game, &desc));
    }
    for (int index = 0; index < 2; index++) {
        expect_ball(frames[index], 0.4f * index);
        buffer_destroy(buffers[index]);
    }
    game_stop(&game);
}

/* Validation catches anything that is freed while a frame in flight uses it. */
static void frees_by_the_safe_frame_number(void) {
    Game game = game_start();
    Camera sizes[] = {game.camera, camera_create(3 * WIDTH, 3 * HEIGHT, 1)};
    int buffers[3];
    for (int round = 0; round < 3; round++) {
        Frame *frame;
        for (int index = 0; index < 12; index++) {
            quirks.extra_frames_in_flight = index % 6;
            game.camera = sizes[index % 2];
            frame = game_frame(&game, 0.05f * index);
        }
        expect_ball(frame, 0.05f * 11);
        buffers[round] = plugin_live_buffers;
    }
    REQUIRE(buffers[2] <= buffers[1], "the plugin's buffers grew from %d to %d", buffers[1], buffers[2]);
    camera_destroy(&sizes[0]);
    game_stop(&game);
}

static void expect_failed_event(const Game *game, const MizzleRecordDesc *desc, const char *words) {
    expect_no_ball(PLAYER_FRAME(&game->camera, game_prepare(game, desc)));
    REFUSED(INVALID_ARGUMENT, words, unity_take_error, game->context);
    MIZZLE(unity_take_error, game->context);
}

static void refuses_bad_pictures(void) {
    Game game = game_start();
    game_move_ball(&game, 0);
    const MizzleRecordDesc good = game_describe(&game);
    MizzleRecordDesc desc = good;
    MizzleUnityEvent event;
    desc.color_target.format = VK_FORMAT_B10G11R11_UFLOAT_PACK32;
    REFUSED(INVALID_ARGUMENT, "color_target is not one of Unity's", unity_prepare, game.context, &desc, &event);
    REFUSED(INVALID_ARGUMENT, "kind is 9", unity_image, 9, &desc, &desc.color_target);
    REFUSED(INVALID_ARGUMENT, "event is null", unity_prepare, game.context, &good, NULL);
    REFUSED(INVALID_HANDLE, "mizzle_unity_prepare", record, game.context, &good);
    desc = good, desc.view.id = 0;
    REFUSED(INVALID_HANDLE, "view", unity_prepare, game.context, &desc, &event);
    desc = good, desc.buffers = &(MizzleLentBuffer){.name = 3}, desc.buffer_count = 1;
    REFUSED(INVALID_ARGUMENT, "null as 3", unity_prepare, game.context, &desc, &event);

    Texture *released = green_texture(6, 1);
    texture_destroy(released);
    desc = good, desc.environment = texture_image(released);
    expect_failed_event(&game, &desc, "Unity has no image for environment");
    desc = good, desc.environment = texture_image(green_texture(1, 1));
    expect_failed_event(&game, &desc, "environment has 1 layer(s), but needs 6");
    desc = good, desc.color_target.layer = 1;
    expect_failed_event(&game, &desc, "color_target has 1 layer(s)");
    desc = good, desc.color_target.mip = 1;
    expect_failed_event(&game, &desc, "color_target has 1 mip(s)");
    desc = good, desc.camera.projection[0] = NAN;
    expect_failed_event(&game, &desc, "projection");
    expect_ball(game_frame(&game, 0), 0);
    game_stop(&game);
}

const Scenario DRAWING[] = {SCENARIO(draws_into_unitys_command_buffer),
                            SCENARIO(takes_textures_and_the_unflipped_projection),
                            SCENARIO(fluid_tints_the_scene_and_reflects_a_probe),
                            SCENARIO(sprites_take_a_lent_texture),
                            SCENARIO(rain_follows_the_views_lens),
                            SCENARIO(draws_into_multisampled_targets),
                            SCENARIO(reads_particles_from_graphics_buffers),
                            SCENARIO(frees_by_the_safe_frame_number),
                            SCENARIO(refuses_bad_pictures),
                            {0}};
