/* The player as its main thread sees it: the plugin's and the device's life, and frames. */
#pragma once

#include "rendering.h"

/* These apply to the frames and devices that come after. */
extern Quirks quirks;
extern bool player_validates;

void player_load_plugin(void);
void player_unload_plugin(void);

/* Only Vulkan has a real device. */
void player_start_device(int renderer);
void player_stop_device(void);
void player_send_device_event(int event);

/* Queues a frame with these events, and returns while the render thread is still behind. */
#define PLAYER_FRAME(camera, ...) player_frame(camera, (MizzleUnityEvent[MAX_EVENTS]){__VA_ARGS__})
Frame *player_frame(const Camera *camera, const MizzleUnityEvent events[MAX_EVENTS]);

/* Waits for both threads and the GPU. */
void player_finish(void);
