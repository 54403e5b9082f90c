/* The render thread's frames, the submission thread, and the Vulkan interface, which enforces the contract's rules. */
#pragma once

#include <mizzle.h>

#include "camera.h"
#include "worker.h"

/* How Unity behaves in a frame. Zeros are the common case. */
typedef struct {
    enum { GIVES_PRIMARY, GIVES_SECONDARY, GIVES_NULL, GIVES_NO_STATE } commands;
    enum { LENDS_LATER, LENDS_AT_ONCE, LENDS_TWICE, LENDS_NEVER } queue;
    bool stays_in_render_pass;
    bool repeats_frame_number;  /* as the editor does until it presents */
    int extra_frames_in_flight; /* beyond two */
} Quirks;

enum { MAX_EVENTS = 4 };

typedef struct Frame {
    Camera camera;
    Quirks quirks;
    MizzleUnityEvent events[MAX_EVENTS]; /* until one without a callback */

    /* Results, once the frame has been retired. */
    Picture picture;
    double event_microseconds;

    uint64_t number;
    VkCommandPool pool;
    VkFence fence;
    BufferInfo *download;
    struct Frame *next;
} Frame;

extern Worker render_thread;
extern const VulkanInterface VULKAN_INTERFACE;

void rendering_start_threads(void);
int rendering_reserve_event_ids(int count);

/* Jobs for the render thread. */
void rendering_draw(void *frame);
void rendering_retire_all(void *unused);
/* Forgets the frame numbers and the events' configuration, as a new device does. */
void rendering_reset(void *unused);

double now_in_microseconds(void);
