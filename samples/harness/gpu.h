/* The host's Vulkan instance, device and queue. */
#pragma once

#include <stdatomic.h>
#include <vulkan/vulkan.h>

#include "options.h"

/* Exits unless the Vulkan call succeeds. */
#define CHECK(call) gpu_check((call), #call)

enum { FRAMES_IN_FLIGHT = 2 };

/* Points into itself, so it must not move. */
typedef struct {
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger; /* null without validation */
    atomic_uint validation_errors;

    VkPhysicalDevice physical_device;
    VkPhysicalDeviceProperties properties;
    uint32_t api_version;
    VkPhysicalDeviceFeatures2 features; /* those enabled; the head of a chain */
    VkPhysicalDeviceVulkan11Features features_1_1;
    VkPhysicalDeviceVulkan12Features features_1_2;
    VkPhysicalDeviceVulkan13Features features_1_3;

    VkDevice device;
    uint32_t queue_family;
    VkQueue queue;
    VkCommandPool command_pool;
} Gpu;

void gpu_check(VkResult result, const char *call);

/* `extensions` are those that a window needs. */
void gpu_create_instance(Gpu *gpu, const Options *options, const char *const *extensions, uint32_t extension_count);

/* The queue can present to `surface`, unless that is null. */
void gpu_create_device(Gpu *gpu, const Options *options, VkSurfaceKHR surface);

/* Leaves `validation_errors` at its final count. */
void gpu_destroy(Gpu *gpu);

VkCommandBuffer gpu_allocate_commands(const Gpu *gpu);
void gpu_begin_commands(VkCommandBuffer commands);

/* For work outside the frame loop: begins a command buffer; then submits it, waits and frees it. */
VkCommandBuffer gpu_begin_once(const Gpu *gpu);
void gpu_finish_once(const Gpu *gpu, VkCommandBuffer commands);
