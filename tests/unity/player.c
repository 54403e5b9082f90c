#include "player.h"

#include <string.h>

#include "driver.h"
#include "plugin.h"

Quirks quirks;
bool player_validates = true;

static atomic_int current_renderer = RENDERER_NONE;
static DeviceCallback *device_callback;

static int renderer(void) { return current_renderer; }

static void register_callback(DeviceCallback *callback) {
    REQUIRE(!device_callback, "the plugin registered twice");
    device_callback = callback;
}

static void unregister_callback(DeviceCallback *callback) {
    REQUIRE(callback == device_callback, "the plugin unregistered another callback");
    device_callback = NULL;
}

static void *get_interface(uint64_t high, uint64_t low) {
    static GraphicsInterface graphics = {renderer, register_callback, unregister_callback, rendering_reserve_event_ids};
    if (high == GRAPHICS_GUID[0] && low == GRAPHICS_GUID[1]) return &graphics;
    bool is_vulkan = high == VULKAN_GUID[0] && low == VULKAN_GUID[1];
    return is_vulkan && current_renderer == RENDERER_VULKAN ? (void *)&VULKAN_INTERFACE : NULL;
}

static void run_on_render_thread(Job *job, void *data) {
    worker_post(&render_thread, job, data);
    worker_wait(&render_thread);
}

void player_load_plugin(void) {
    static const Registry registry = {.get_interface_split = get_interface};
    CALL(UnityPluginLoad)(&registry);
    REQUIRE(device_callback, "the plugin did not register for device events");
}

void player_unload_plugin(void) {
    worker_wait(&render_thread);
    CALL(UnityPluginUnload)();
    REQUIRE(!device_callback, "the plugin left its callback registered");
}

static void send(void *event) {
    if (device_callback) device_callback(*(int *)event);
}

void player_send_device_event(int event) { run_on_render_thread(send, &event); }

void player_start_device(int renderer) {
    if (renderer == RENDERER_VULKAN) gpu_create(player_validates);
    current_renderer = renderer;
    player_send_device_event(DEVICE_INITIALIZE);
}

void player_stop_device(void) {
    player_finish();
    player_send_device_event(DEVICE_SHUTDOWN);
    if (current_renderer == RENDERER_VULKAN) gpu_destroy();
    current_renderer = RENDERER_NONE;
    run_on_render_thread(rendering_reset, NULL);
}

Frame *player_frame(const Camera *camera, const MizzleUnityEvent events[MAX_EVENTS]) {
    Frame *frame = malloc(sizeof *frame);
    *frame = (Frame){.camera = *camera, .quirks = quirks};
    memcpy(frame->events, events, sizeof frame->events);
    worker_post(&render_thread, rendering_draw, frame);
    return frame;
}

void player_finish(void) { run_on_render_thread(rendering_retire_all, NULL); }
