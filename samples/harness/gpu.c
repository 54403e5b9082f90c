#include "gpu.h"

#include <stdlib.h>
#include <string.h>

#include "support.h"

static const char *const VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation";

void gpu_check(VkResult result, const char *call) {
    if (result >= 0) return;
    const char *cause = "an error";
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY) cause = "lack of memory";
    if (result == VK_ERROR_DEVICE_LOST) cause = "a lost device";
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) cause = "no Vulkan driver (Debian: mesa-vulkan-drivers)";
    fail("%.*s reports %s (VkResult %d)", (int)strcspn(call, "("), call, cause, result);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL report_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                     VkDebugUtilsMessageTypeFlagsEXT types,
                                                     const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    bool is_error = severity == VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
    bool is_validation = types & VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT;
    /* The loader also reports errors, about drivers that this run does not use. */
    if (is_error && is_validation) atomic_fetch_add(&((Gpu *)user)->validation_errors, 1);
    if (is_error || is_validation)
        note("%s %s: %s", is_validation ? "validation" : "Vulkan", is_error ? "error" : "warning", data->pMessage);
    return VK_FALSE;
}

static void require_validation_layer(void) {
    uint32_t count = 0;
    CHECK(vkEnumerateInstanceLayerProperties(&count, NULL));
    VkLayerProperties *layers = allocate(count, sizeof *layers);
    CHECK(vkEnumerateInstanceLayerProperties(&count, layers));
    bool found = false;
    for (uint32_t index = 0; index < count; index++) found |= strcmp(layers[index].layerName, VALIDATION_LAYER) == 0;
    free(layers);
    if (!found) fail("--validate: the layer %s is not installed (Debian: vulkan-validationlayers)", VALIDATION_LAYER);
}

static uint32_t lower_version(uint32_t ours, uint32_t theirs) {
    theirs = VK_MAKE_API_VERSION(0, VK_API_VERSION_MAJOR(theirs), VK_API_VERSION_MINOR(theirs), 0);
    return theirs < ours ? theirs : ours;
}

void gpu_create_instance(Gpu *gpu, const Options *options, const char *const *extensions, uint32_t extension_count) {
    uint32_t loader_version;
    CHECK(vkEnumerateInstanceVersion(&loader_version));
    gpu->api_version = lower_version(options->all_features ? VK_API_VERSION_1_3 : VK_API_VERSION_1_1, loader_version);

    const char **names = allocate(extension_count + 2, sizeof *names);
    for (uint32_t index = 0; index < extension_count; index++) names[index] = extensions[index];
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "mizzle-harness",
                                     .apiVersion = gpu->api_version};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application,
                                     .enabledExtensionCount = extension_count,
                                     .ppEnabledExtensionNames = names};
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = report_message,
        .pUserData = gpu,
    };
    VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT validation = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                          .pNext = &messenger,
                                          .enabledValidationFeatureCount = 1,
                                          .pEnabledValidationFeatures = &synchronization};
    if (options->validate) {
        require_validation_layer();
        names[instance.enabledExtensionCount++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        names[instance.enabledExtensionCount++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
        instance.enabledLayerCount = 1;
        instance.ppEnabledLayerNames = &VALIDATION_LAYER;
        instance.pNext = &validation;
    }
    CHECK(vkCreateInstance(&instance, NULL, &gpu->instance));
    free(names);

    if (options->validate) {
        PFN_vkCreateDebugUtilsMessengerEXT create_messenger =
            (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(gpu->instance, "vkCreateDebugUtilsMessengerEXT");
        CHECK(create_messenger(gpu->instance, &messenger, NULL, &gpu->messenger));
    }
}

/* A family that draws, computes and presents to `surface`, or -1. */
static int find_queue_family(VkPhysicalDevice device, VkSurfaceKHR surface) {
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[32];
    uint32_t count = COUNT_OF(families);
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    for (uint32_t family = 0; family < count; family++) {
        VkBool32 presents = VK_TRUE;
        if (surface) CHECK(vkGetPhysicalDeviceSurfaceSupportKHR(device, family, surface, &presents));
        if (presents && (families[family].queueFlags & needed) == needed) return (int)family;
    }
    return -1;
}

/* Higher is better; 0 cannot be used. */
static int rank_device(VkPhysicalDevice device, VkSurfaceKHR surface) {
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    if (properties.apiVersion < VK_API_VERSION_1_1 || find_queue_family(device, surface) < 0) return 0;
    switch (properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return 1;
    default: return 2;
    }
}

static VkPhysicalDevice choose_device(VkInstance instance, int64_t wanted, VkSurfaceKHR surface) {
    VkPhysicalDevice devices[64];
    uint32_t count = COUNT_OF(devices);
    if (vkEnumeratePhysicalDevices(instance, &count, devices) < 0 || count == 0)
        fail("there is no Vulkan device; install a driver (Debian, without a GPU: mesa-vulkan-drivers)");

    if (wanted >= count) {
        for (uint32_t index = 0; index < count; index++) {
            VkPhysicalDeviceProperties properties;
            vkGetPhysicalDeviceProperties(devices[index], &properties);
            note("device %u is %s", index, properties.deviceName);
        }
        fail("--device: expected a number from 0 to %u, not %lld", count - 1, (long long)wanted);
    }
    VkPhysicalDevice best = devices[wanted < 0 ? 0 : wanted];
    for (uint32_t index = 1; wanted < 0 && index < count; index++)
        if (rank_device(devices[index], surface) > rank_device(best, surface)) best = devices[index];
    if (rank_device(best, surface) == 0)
        fail("%s lacks Vulkan 1.1 or a queue that draws%s", wanted < 0 ? "every device" : "--device: that device",
             surface ? " to the window" : "");
    return best;
}

static void select_all_features(Gpu *gpu) {
    gpu->features_1_1.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES;
    gpu->features_1_2.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
    gpu->features_1_3.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
    gpu->features_1_1.pNext = &gpu->features_1_2;
    if (gpu->api_version >= VK_API_VERSION_1_2) gpu->features.pNext = &gpu->features_1_1;
    if (gpu->api_version >= VK_API_VERSION_1_3) gpu->features_1_2.pNext = &gpu->features_1_3;
    vkGetPhysicalDeviceFeatures2(gpu->physical_device, &gpu->features);
}

void gpu_create_device(Gpu *gpu, const Options *options, VkSurfaceKHR surface) {
    gpu->physical_device = choose_device(gpu->instance, options->device, surface);
    gpu->queue_family = (uint32_t)find_queue_family(gpu->physical_device, surface);
    vkGetPhysicalDeviceProperties(gpu->physical_device, &gpu->properties);
    gpu->api_version = lower_version(gpu->api_version, gpu->properties.apiVersion);
    gpu->features.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    if (options->all_features) select_all_features(gpu);

    const float priority = 1;
    const char *swapchain_extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = gpu->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &priority};
    VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .pNext = &gpu->features,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue,
                                 .enabledExtensionCount = surface ? 1 : 0,
                                 .ppEnabledExtensionNames = &swapchain_extension};
    CHECK(vkCreateDevice(gpu->physical_device, &device, NULL, &gpu->device));
    vkGetDeviceQueue(gpu->device, gpu->queue_family, 0, &gpu->queue);

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = gpu->queue_family};
    CHECK(vkCreateCommandPool(gpu->device, &pool, NULL, &gpu->command_pool));
}

void gpu_destroy(Gpu *gpu) {
    vkDestroyCommandPool(gpu->device, gpu->command_pool, NULL);
    vkDestroyDevice(gpu->device, NULL);
    if (gpu->messenger) {
        PFN_vkDestroyDebugUtilsMessengerEXT destroy_messenger =
            (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(gpu->instance,
                                                                       "vkDestroyDebugUtilsMessengerEXT");
        destroy_messenger(gpu->instance, gpu->messenger, NULL);
    }
    vkDestroyInstance(gpu->instance, NULL);
}

VkCommandBuffer gpu_allocate_commands(const Gpu *gpu) {
    VkCommandBufferAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              .commandPool = gpu->command_pool,
                                              .commandBufferCount = 1};
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(gpu->device, &allocation, &commands));
    return commands;
}

void gpu_begin_commands(VkCommandBuffer commands) {
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    CHECK(vkBeginCommandBuffer(commands, &begin));
}

VkCommandBuffer gpu_begin_once(const Gpu *gpu) {
    VkCommandBuffer commands = gpu_allocate_commands(gpu);
    gpu_begin_commands(commands);
    return commands;
}

void gpu_finish_once(const Gpu *gpu, VkCommandBuffer commands) {
    CHECK(vkEndCommandBuffer(commands));
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    CHECK(vkQueueSubmit(gpu->queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(gpu->queue));
    vkFreeCommandBuffers(gpu->device, gpu->command_pool, 1, &commands);
}
