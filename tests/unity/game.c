#include "game.h"

#include <math.h>
#include <string.h>

Game game_start(void) {
    player_start_device(RENDERER_VULKAN);
    player_load_plugin();
    Game game = {.camera = camera_create(WIDTH, HEIGHT, 1)};
    game_create_scene(&game);
    return game;
}

void game_stop(Game *game) {
    player_finish();
    MIZZLE(unity_take_error, game->context);
    camera_destroy(&game->camera);
    player_stop_device();
    player_unload_plugin();
}

void game_create_scene(Game *game) {
    MizzleImpostorLook look;
    MizzleActorDesc actor;
    MizzleViewDesc view;
    DEFAULTS(impostor_look, look);
    DEFAULTS(actor_desc, actor);
    DEFAULTS(view_desc, view);
    MIZZLE(unity_context_create, &game->context);
    MIZZLE(look_create_impostor, game->context, &look, &actor.look);
    memcpy(actor.color, BALL, sizeof BALL);
    MIZZLE(actor_create, game->context, &actor, &game->actor);
    MIZZLE(view_create, game->context, &view, &game->view);
}

void game_set_look(const Game *game, MizzleLook look, float grey) {
    MizzleActorDesc actor;
    DEFAULTS(actor_desc, actor);
    actor.look = look;
    actor.color[0] = actor.color[1] = actor.color[2] = grey;
    MIZZLE(actor_update, game->context, game->actor, &actor);
}

void game_move_ball(const Game *game, float x) {
    MizzleParticles particles;
    DEFAULTS(particles, particles);
    particles.count = 1;
    particles.positions.data = (float[]){x, BALL_Y, 0};
    particles.radius = BALL_RADIUS;
    MIZZLE(actor_push, game->context, game->actor, &particles);
    MIZZLE(commit, game->context);
}

MizzleImage texture_image(Texture *texture) {
    MizzleImage image;
    MIZZLE(unity_image, MIZZLE_UNITY_IMAGE_KIND_TEXTURE, &texture->as_texture, &image);
    return image;
}

MizzleRecordDesc game_describe(const Game *game) {
    const Camera *camera = &game->camera;
    MizzleRecordDesc desc;
    DEFAULTS(record_desc, desc);
    desc.view = game->view;
    MIZZLE(unity_image, MIZZLE_UNITY_IMAGE_KIND_RENDER_BUFFER, &camera->color->as_render_buffer, &desc.color_target);
    MIZZLE(unity_image, MIZZLE_UNITY_IMAGE_KIND_RENDER_BUFFER, &camera->depth->as_render_buffer, &desc.depth_target);

    /* Camera.worldToCameraMatrix, and GL.GetGPUProjectionMatrix for a render texture: Y flipped and depth reversed. */
    const float view[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -1, 0}, {0, 0, -EYE_DISTANCE, 1}};
    const float projection[4][4] = {{ZOOM * camera->height / camera->width, 0, 0, 0},
                                    {0, -ZOOM, 0, 0},
                                    {0, 0, NEAR / (FAR - NEAR), -1},
                                    {0, 0, NEAR * FAR / (FAR - NEAR), 0}};
    memcpy(desc.camera.view, view, sizeof view);
    memcpy(desc.camera.projection, projection, sizeof projection);
    desc.camera.reversed_z = desc.camera.clip_y_up = true;

    memset(desc.lighting.light_color, 0, sizeof desc.lighting.light_color);
    memset(desc.lighting.ambient, 0, sizeof desc.lighting.ambient);
    desc.lighting.ambient[0][0] = desc.lighting.ambient[0][1] = desc.lighting.ambient[0][2] = 1;
    desc.lighting.environment_intensity = 0;
    return desc;
}

MizzleUnityEvent game_prepare(const Game *game, const MizzleRecordDesc *desc) {
    MizzleUnityEvent event;
    MIZZLE(unity_prepare, game->context, desc, &event);
    return event;
}

MizzleUnityEvent cleanup_event(void) {
    MizzleUnityEvent event;
    MIZZLE(unity_prepare_cleanup, &event);
    return event;
}

MizzleUnityEvent game_event(const Game *game, float x) {
    game_move_ball(game, x);
    MizzleRecordDesc desc = game_describe(game);
    return game_prepare(game, &desc);
}

Frame *game_frame(const Game *game, float x) { return PLAYER_FRAME(&game->camera, game_event(game, x)); }

static void expect_pixel(const Picture *picture, uint32_t column, uint32_t row, const float color[3], float tolerance) {
    const float *seen = picture->color[row * picture->width + column];
    for (int channel = 0; channel < 3; channel++)
        REQUIRE(fabsf(seen[channel] - color[channel]) <= tolerance, "pixel %u, %u is %g %g %g, not %g %g %g", column,
                row, seen[0], seen[1], seen[2], color[0], color[1], color[2]);
}

/* The distance along the view axis at which a pixel's ray meets a ball, or infinity. */
static double cast(const Picture *picture, uint32_t column, uint32_t row, double x, double radius) {
    double right = (2.0 * column + 1 - picture->width) / picture->height / ZOOM;
    double up = (2.0 * row + 1 - picture->height) / picture->height / ZOOM;
    double a = right * right + up * up + 1, b = right * x + up * BALL_Y + EYE_DISTANCE;
    double square = b * b - a * (x * x + BALL_Y * BALL_Y + EYE_DISTANCE * EYE_DISTANCE - radius * radius);
    return square < 0 ? INFINITY : (b - sqrt(square)) / a;
}

void expect_ball(const Frame *frame, float x) {
    player_finish();
    const Picture *picture = &frame->picture;
    for (uint32_t row = 0; row < picture->height; row++) {
        for (uint32_t column = 0; column < picture->width; column++) {
            bool is_wall = column < picture->width / 2;
            double scene = is_wall ? WALL_DISTANCE : FAR;
            bool is_ball = cast(picture, column, row, x, BALL_RADIUS * 1.002) < scene;
            if (is_ball != (cast(picture, column, row, x, BALL_RADIUS * 0.998) < scene)) continue;
            expect_pixel(picture, column, row, is_ball ? BALL : is_wall ? WALL : SKY, is_ball ? 0.02f : 0);
            if (!picture->depth) continue;
            float seen = picture->depth[row * picture->width + column];
            float exact = depth_at(is_ball ? cast(picture, column, row, x, BALL_RADIUS) : scene);
            REQUIRE(fabsf(seen - exact) <= (is_ball ? 2e-5f : 0), "the depth of %u, %u is %g, not %g", column, row,
                    seen, exact);
        }
    }
}

void expect_no_ball(const Frame *frame) { expect_ball(frame, 1000); }

void expect_color(const Frame *frame, float x, float y, const float color[3], float tolerance) {
    player_finish();
    const Picture *picture = &frame->picture;
    float scale = ZOOM / EYE_DISTANCE * picture->height;
    expect_pixel(picture, (picture->width + x * scale) / 2, (picture->height + y * scale) / 2, color, tolerance);
}
