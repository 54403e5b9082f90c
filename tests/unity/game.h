/* What a game's scripts do, and what they should see: one red ball that pokes through the wall. */
#pragma once

#include "player.h"
#include "plugin.h"

enum { WIDTH = 96, HEIGHT = 64 };

/* Unity's world is left-handed. The eye is at z = -3 and looks along +Z; the ball is at (x, BALL_Y, 0). */
static const float EYE_DISTANCE = 3, ZOOM = 2.5f, BALL_Y = 0.4f, BALL_RADIUS = 0.5f;
static const float BALL[3] = {2, 0.25f, 0.0625f};

typedef struct {
    MizzleContext context;
    MizzleActor actor;
    MizzleView view;
    Camera camera;
} Game;

/* Starts Vulkan, loads the plugin late, as the first P/Invoke does, and makes the scene and a camera. */
Game game_start(void);
/* Stops the device with the context still alive, as a game that quits does. */
void game_stop(Game *game);

void game_create_scene(Game *game);
void game_set_look(const Game *game, MizzleLook look, float grey);
/* Pushes and commits. */
void game_move_ball(const Game *game, float x);

MizzleImage texture_image(Texture *texture);
/* Draws into the camera's render buffers, in a light in which an impostor has just its own colour. */
MizzleRecordDesc game_describe(const Game *game);
MizzleUnityEvent game_prepare(const Game *game, const MizzleRecordDesc *desc);
MizzleUnityEvent cleanup_event(void);

/* Moves the ball, and prepares the usual picture. */
MizzleUnityEvent game_event(const Game *game, float x);
/* The same, and queues a frame with it. */
Frame *game_frame(const Game *game, float x);

/* These wait for the frame. Each pixel's colour and depth must be that of an exact ray cast. */
void expect_ball(const Frame *frame, float x);
void expect_no_ball(const Frame *frame);
/* The pixel that shows the point (x, y, 0). */
void expect_color(const Frame *frame, float x, float y, const float color[3], float tolerance);
