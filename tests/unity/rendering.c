#include "rendering.h"

#include <time.h>

#include "driver.h"
#include "require.h"

Worker render_thread;
static Worker submission_thread;

enum { FIRST_EVENT_ID = 700 };

static struct Timeline {
    int reserved_ids;
    EventConfig configs[8];
    uint64_t next_number;
    Frame *in_flight; /* oldest first */
    int in_flight_count;
} timeline;

/* The frame that is being recorded. */
static Frame *frame;
static VkCommandBuffer commands;
static bool in_render_pass;
static const EventConfig *running_event;

typedef struct Submission {
    VkCommandBuffer commands[64];
    uint32_t count;
    VkFence fence;
} Submission;

static Submission unsubmitted;

double now_in_microseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e6 + time.tv_nsec * 1e-3;
}

void rendering_start_threads(void) {
    worker_start(&render_thread);
    worker_start(&submission_thread);
}

static VkCommandBuffer allocate_commands(VkCommandBufferLevel level) {
    VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = frame->pool,
                                       .level = level,
                                       .commandBufferCount = 1};
    VkCommandBuffer allocated;
    VULKAN(vkAllocateCommandBuffers(gpu.device, &one, &allocated));
    return allocated;
}

static void begin_commands(void) {
    commands = allocate_commands(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VULKAN(vkBeginCommandBuffer(commands, &begin));
}

static void end_commands(void) {
    VULKAN(vkEndCommandBuffer(commands));
    REQUIRE(unsubmitted.count < COUNT_OF(unsubmitted.commands), "too many accesses in a frame");
    unsubmitted.commands[unsubmitted.count++] = commands;
}

static void end_render_pass(void) {
    if (in_render_pass) vkCmdEndRenderPass(commands);
    in_render_pass = false;
}

static void submit(void *data) {
    Submission *submission = data;
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = submission->count,
                         .pCommandBuffers = submission->commands};
    VULKAN(vkQueueSubmit(gpu.queue, 1, &info, submission->fence));
    free(submission);
}

static void flush(VkFence fence) {
    end_commands();
    Submission *submission = malloc(sizeof *submission);
    *submission = unsubmitted;
    submission->fence = fence;
    unsubmitted.count = 0;
    worker_post(&submission_thread, submit, submission);
}

static void retire_down_to(int count) {
    worker_wait(&submission_thread);
    for (; timeline.in_flight_count > count; timeline.in_flight_count--) {
        Frame *oldest = timeline.in_flight;
        timeline.in_flight = oldest->next;
        VULKAN(vkWaitForFences(gpu.device, 1, &oldest->fence, VK_TRUE, UINT64_MAX));
        vkDestroyFence(gpu.device, oldest->fence, NULL);
        vkDestroyCommandPool(gpu.device, oldest->pool, NULL);
        oldest->picture = camera_read(&oldest->camera, oldest->download);
    }
}

void rendering_retire_all(void *unused) {
    (void)unused;
    retire_down_to(0);
}

void rendering_reset(void *unused) {
    (void)unused;
    timeline = (struct Timeline){0};
}

int rendering_reserve_event_ids(int count) {
    timeline.reserved_ids += count;
    REQUIRE(timeline.reserved_ids <= (int)COUNT_OF(timeline.configs), "the plugin reserves too many events");
    return FIRST_EVENT_ID + timeline.reserved_ids - count;
}

static EventConfig *config_of(int event_id) {
    int index = event_id - FIRST_EVENT_ID;
    REQUIRE(index >= 0 && index < timeline.reserved_ids, "event %d was not reserved", event_id);
    return &timeline.configs[index];
}

static void run_event(MizzleUnityEvent event) {
    const EventConfig *config = config_of(event.event_id);
    REQUIRE(config->queue_access == QUEUE_DONT_CARE, "an event with the queue can access no resource");
    if (config->render_pass == PASS_ENSURE_OUTSIDE && !frame->quirks.stays_in_render_pass) end_render_pass();
    running_event = config;
    double start = now_in_microseconds();
    (__extension__(RenderCallback *) event.callback)(event.event_id, event.data);
    frame->event_microseconds += now_in_microseconds() - start;
    running_event = NULL;
}

void rendering_draw(void *data) {
    frame = data;
    retire_down_to(1 + frame->quirks.extra_frames_in_flight);
    frame->number = timeline.next_number;
    timeline.next_number += !frame->quirks.repeats_frame_number;
    Frame **last = &timeline.in_flight;
    while (*last) last = &(*last)->next;
    *last = frame;
    timeline.in_flight_count++;

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VULKAN(vkCreateCommandPool(gpu.device, &pool, NULL, &frame->pool));
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VULKAN(vkCreateFence(gpu.device, &fence, NULL, &frame->fence));
    begin_commands();
    camera_draw_scene(&frame->camera, commands);
    in_render_pass = true;
    for (int index = 0; index < MAX_EVENTS && frame->events[index].callback; index++) run_event(frame->events[index]);
    end_render_pass();
    frame->download = camera_download(&frame->camera, commands);
    flush(frame->fence);
}

/* The interface. */

static void require_event(const char *call) {
    REQUIRE(worker_is_current(&render_thread) && running_event && !queue_is_lent, "%s belongs in the render event",
            call);
}

static void configure_event(int event_id, const EventConfig *config) { *config_of(event_id) = *config; }

static InstanceInfo instance(void) {
    REQUIRE(gpu.device, "the plugin asked for a device while there is none");
    InstanceInfo info = gpu;
    info.get_instance_proc_addr = driver_find;
    return info;
}

static bool recording_state(RecordingState *state, int queue_access) {
    require_event("CommandRecordingState");
    REQUIRE(queue_access == QUEUE_DONT_CARE, "the event was not configured with the queue");
    if (frame->quirks.commands == GIVES_NO_STATE) return false;
    uint64_t oldest = timeline.in_flight->number;
    *state = (RecordingState){.commands = frame->quirks.commands == GIVES_PRIMARY ? commands : VK_NULL_HANDLE,
                              .subpass = in_render_pass ? 0 : -1,
                              .current_frame = frame->number,
                              .safe_frame = oldest ? oldest - 1 : 0};
    if (frame->quirks.commands == GIVES_SECONDARY) {
        state->level = VK_COMMAND_BUFFER_LEVEL_SECONDARY;
        state->commands = allocate_commands(state->level);
    }
    return true;
}

/* Moves to a new command buffer, so that validation catches the use of an outdated recording state. */
static void begin_barrier(void) {
    REQUIRE(running_event->flags & EVENT_MODIFIES_STATE, "an event that draws changes bindings, and must say so");
    REQUIRE(!in_render_pass, "a resource was accessed with a barrier inside a render pass");
    end_commands();
    begin_commands();
}

static bool access(Texture *texture, const VkImageSubresource *part, VkImageLayout layout, VkPipelineStageFlags stages,
                   VkAccessFlags use, int mode, ImageInfo *info) {
    require_event("Access to an image");
    REQUIRE(!part && mode <= ACCESS_BARRIER, "this player neither splits nor recreates images");
    if (!texture) return false;
    if (mode == ACCESS_BARRIER) {
        begin_barrier();
        texture_transition(commands, texture, layout, stages, use);
    }
    *info = texture->info;
    info->layout = VK_IMAGE_LAYOUT_UNDEFINED; /* as Unity has been seen to report */
    return true;
}

static Texture *find(void *native, bool is_render_buffer) {
    Texture *texture = texture_find(native);
    REQUIRE(!texture || (native == &texture->as_render_buffer) == is_render_buffer, "a pointer of the wrong kind");
    return texture;
}

static bool access_texture(void *native, const VkImageSubresource *part, VkImageLayout layout,
                           VkPipelineStageFlags stages, VkAccessFlags use, int mode, ImageInfo *info) {
    return access(find(native, false), part, layout, stages, use, mode, info);
}

static bool access_render_buffer(void *native, const VkImageSubresource *part, VkImageLayout layout,
                                 VkPipelineStageFlags stages, VkAccessFlags use, int mode, ImageInfo *info) {
    return access(find(native, true), part, layout, stages, use, mode, info);
}

static bool access_resolve_texture(void *native, const VkImageSubresource *part, VkImageLayout layout,
                                   VkPipelineStageFlags stages, VkAccessFlags use, int mode, ImageInfo *info) {
    Texture *texture = find(native, true);
    return access(texture ? texture->resolved : NULL, part, layout, stages, use, mode, info);
}

static bool access_buffer(void *native, VkPipelineStageFlags stages, VkAccessFlags use, int mode, BufferInfo *info) {
    require_event("AccessBuffer");
    REQUIRE(mode == ACCESS_BARRIER, "a buffer is kept for the frame only if it is accessed with a barrier");
    begin_barrier();
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT, use};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, stages, 0, 1, &barrier, 0, NULL, 0, NULL);
    *info = *(BufferInfo *)native;
    return true;
}

typedef struct {
    RenderCallback *callback;
    int event_id, times;
    void *data;
} Loan;

static void lend_queue(void *data) {
    Loan *loan = data;
    queue_is_lent = true;
    while (loan->times--) loan->callback(loan->event_id, loan->data);
    queue_is_lent = false;
    free(loan);
}

static void access_queue(RenderCallback *callback, int event_id, void *data, bool flushes) {
    require_event("AccessQueue");
    if (flushes) {
        flush(VK_NULL_HANDLE);
        begin_commands();
    }
    int queue = frame->quirks.queue;
    Loan *loan = malloc(sizeof *loan);
    *loan = (Loan){callback, event_id, queue == LENDS_NEVER ? 0 : queue == LENDS_TWICE ? 2 : 1, data};
    if (queue == LENDS_AT_ONCE) {
        worker_wait(&submission_thread);
        lend_queue(loan);
    } else {
        worker_post(&submission_thread, lend_queue, loan);
    }
}

const VulkanInterface VULKAN_INTERFACE = {.configure_event = configure_event,
                                          .instance = instance,
                                          .recording_state = recording_state,
                                          .access_texture = access_texture,
                                          .access_render_buffer = access_render_buffer,
                                          .access_resolve_texture = access_resolve_texture,
                                          .access_buffer = access_buffer,
                                          .access_queue = access_queue};
