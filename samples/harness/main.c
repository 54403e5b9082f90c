/* A Vulkan host that draws particles with Mizzle. docs/harness.md is its manual; start reading at renderer.c. */
#include <stdlib.h>

#include "save.h"
#include "script.h"
#include "statistics.h"
#include "support.h"
#include "swapchain.h"
#include "window.h"

enum { WARM_UP_FRAMES = 3 };

typedef struct {
    Options options;
    Sequence sequence;
    Camera camera;
    Gpu gpu;
    Renderer renderer;
    Statistics statistics;

    /* With --window only. */
    Window window;
    VkSurfaceKHR surface;
    Swapchain swapchain;
} Harness;

static void start(Harness *harness) {
    const Options *options = &harness->options;
    Window *window = &harness->window;
    harness->sequence = sequence_load(options);
    harness->camera = camera_create(options, &harness->sequence);

    if (options->window) window_open(window, options, &harness->camera);
    gpu_create_instance(&harness->gpu, options, window->instance_extensions, window->instance_extension_count);
    if (options->window) harness->surface = window_create_surface(window, harness->gpu.instance);
    gpu_create_device(&harness->gpu, options, harness->surface);
    renderer_create(&harness->renderer, &harness->gpu, options, &harness->sequence);
    if (options->window) harness->swapchain = swapchain_create(&harness->gpu, harness->surface);
}

static void stop(Harness *harness) {
    if (harness->options.window) {
        swapchain_destroy(&harness->swapchain);
        vkDestroySurfaceKHR(harness->gpu.instance, harness->surface, NULL);
    }
    renderer_destroy(&harness->renderer);
    gpu_destroy(&harness->gpu);
    if (harness->options.window) window_close(&harness->window);
    statistics_free(&harness->statistics);
    sequence_free(&harness->sequence);
    options_free(&harness->options);
}

/* Returns false if the user closed the window instead. */
static bool wait_for_window(Harness *harness) {
    while (window_poll(&harness->window))
        if (swapchain_acquire(&harness->swapchain, &harness->renderer, window_size(&harness->window))) return true;
    return false;
}

/* A timed frame runs alone, from the push until the GPU has finished it. */
static void finish_timed_frame(Harness *harness, double start_time) {
    Renderer *renderer = &harness->renderer;
    renderer_finish(renderer);
    FrameStatistics frame = {.frame_milliseconds = now_in_milliseconds() - start_time,
                             .record_milliseconds = renderer->record_milliseconds};
    frame.view = drawing_statistics(&renderer->drawing, renderer->finished_frame);
    statistics_add(&harness->statistics, &frame);
}

static void warm_up(Harness *harness) {
    for (int frame = 0; frame < WARM_UP_FRAMES; frame++) {
        renderer_draw(&harness->renderer, sequence_frame(&harness->sequence, 0), &harness->camera, 0);
        renderer_submit(&harness->renderer, VK_NULL_HANDLE, VK_NULL_HANDLE);
        renderer_finish(&harness->renderer);
    }
}

/* Returns how many frames it drew. */
static uint64_t draw_frames(Harness *harness) {
    const Options *options = &harness->options;
    Renderer *renderer = &harness->renderer;
    uint64_t frame = 0;
    for (; options->frames == 0 || frame < options->frames; frame++) {
        if (options->window && !wait_for_window(harness)) break;
        double time = options_time(options, frame);
        if (options->scene == SCENE_LIVE) script_fly(&harness->camera, time);
        const Particles *particles = sequence_frame(&harness->sequence, frame);
        double start_time = now_in_milliseconds();
        VkCommandBuffer commands = renderer_draw(renderer, particles, &harness->camera, time);
        if (options->window) swapchain_present(&harness->swapchain, renderer, commands);
        else renderer_submit(renderer, VK_NULL_HANDLE, VK_NULL_HANDLE);
        if (options->stats) finish_timed_frame(harness, start_time);
        if (options->frames_prefix) save_numbered_frame(renderer, frame + 1);
        if (options->window) window_show_size(&harness->window, renderer->color.size);
    }
    renderer_finish(renderer);
    return frame;
}

int main(int argument_count, char **arguments) {
    Harness harness = {.options = options_parse(argument_count, arguments)};
    const Options *options = &harness.options;
    start(&harness);

    if (options->stats) warm_up(&harness);
    if (draw_frames(&harness) == 0) fail("--window: it was closed before the first frame");
    save_last_frame(&harness.renderer);
    if (!options->window && !options->picture_path && !options->frames_prefix && !options->dump_count &&
        !options->stats)
        note("nothing was saved; add --out FILE.png or --window");
    if (options->stats) statistics_print(&harness.statistics, harness.gpu.properties.deviceName);

    stop(&harness);
    unsigned errors = atomic_load(&harness.gpu.validation_errors);
    if (errors > 0) fail("--validate: Vulkan validation reported %u error%s", errors, errors == 1 ? "" : "s");
    return EXIT_SUCCESS;
}
