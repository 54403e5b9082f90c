#include "swapchain.h"

#include <stdlib.h>

#include "support.h"
#include "tonemap.h"

static VkSemaphore create_semaphore(const Gpu *gpu) {
    VkSemaphoreCreateInfo description = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore;
    CHECK(vkCreateSemaphore(gpu->device, &description, NULL, &semaphore));
    return semaphore;
}

static VkSurfaceFormatKHR choose_format(const Gpu *gpu, VkSurfaceKHR surface) {
    VkSurfaceFormatKHR formats[256];
    uint32_t count = COUNT_OF(formats);
    CHECK(vkGetPhysicalDeviceSurfaceFormatsKHR(gpu->physical_device, surface, &count, formats));
    for (uint32_t index = 0; index < count; index++) {
        VkFormat format = formats[index].format;
        if (format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_R8G8B8A8_UNORM ||
            format == VK_FORMAT_B8G8R8A8_SRGB || format == VK_FORMAT_R8G8B8A8_SRGB)
            return formats[index];
    }
    fail("--window: the display offers no 8-bit RGBA format");
}

Swapchain swapchain_create(const Gpu *gpu, VkSurfaceKHR surface) {
    Swapchain swapchain = {.gpu = gpu, .surface = surface, .format = choose_format(gpu, surface), .is_stale = true};
    swapchain.tonemap = tonemap_create(gpu, swapchain.format.format);
    for (int slot = 0; slot < FRAMES_IN_FLIGHT; slot++) swapchain.acquired[slot] = create_semaphore(gpu);
    return swapchain;
}

static void adopt_images(Swapchain *swapchain, VkExtent2D size) {
    const Gpu *gpu = swapchain->gpu;
    CHECK(vkGetSwapchainImagesKHR(gpu->device, swapchain->handle, &swapchain->image_count, NULL));
    VkImage *handles = allocate(swapchain->image_count, sizeof *handles);
    CHECK(vkGetSwapchainImagesKHR(gpu->device, swapchain->handle, &swapchain->image_count, handles));
    swapchain->images = allocate(swapchain->image_count, sizeof *swapchain->images);
    for (uint32_t index = 0; index < swapchain->image_count; index++) {
        SwapchainImage *entry = &swapchain->images[index];
        entry->image = (Image){.handle = handles[index],
                               .format = swapchain->format.format,
                               .size = size,
                               .mip_count = 1,
                               .layer_count = 1};
        image_create_view(gpu, &entry->image);
        entry->target = framebuffer_create(gpu, &swapchain->tonemap, &entry->image, NULL);
        entry->drawn = create_semaphore(gpu);
    }
    free(handles);
}

static void destroy_images(Swapchain *swapchain) {
    const Gpu *gpu = swapchain->gpu;
    CHECK(vkDeviceWaitIdle(gpu->device));
    for (uint32_t index = 0; index < swapchain->image_count; index++) {
        framebuffer_destroy(gpu, &swapchain->images[index].target);
        vkDestroyImageView(gpu->device, swapchain->images[index].image.view, NULL);
        vkDestroySemaphore(gpu->device, swapchain->images[index].drawn, NULL);
    }
    free(swapchain->images);
    vkDestroySwapchainKHR(gpu->device, swapchain->handle, NULL);
    swapchain->images = NULL;
    swapchain->image_count = 0;
    swapchain->handle = VK_NULL_HANDLE;
}

/* Leaves the swapchain stale while the surface has no area. */
static void rebuild(Swapchain *swapchain, Renderer *renderer, VkExtent2D window_size) {
    const Gpu *gpu = swapchain->gpu;
    destroy_images(swapchain);

    VkSurfaceCapabilitiesKHR surface;
    CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu->physical_device, swapchain->surface, &surface));
    VkExtent2D size = {
        (uint32_t)clamp(window_size.width, surface.minImageExtent.width, surface.maxImageExtent.width),
        (uint32_t)clamp(window_size.height, surface.minImageExtent.height, surface.maxImageExtent.height)};
    if (size.width == 0 || size.height == 0) return;

    /* The lowest supported bit, which is "opaque" wherever that exists. */
    VkCompositeAlphaFlagsKHR alpha = surface.supportedCompositeAlpha & -surface.supportedCompositeAlpha;
    VkSwapchainCreateInfoKHR description = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = swapchain->surface,
        .minImageCount = surface.minImageCount + (surface.maxImageCount != surface.minImageCount),
        .imageFormat = swapchain->format.format,
        .imageColorSpace = swapchain->format.colorSpace,
        .imageExtent = size,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .preTransform = surface.currentTransform,
        .compositeAlpha = (VkCompositeAlphaFlagBitsKHR)alpha,
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = VK_TRUE,
    };
    CHECK(vkCreateSwapchainKHR(gpu->device, &description, NULL, &swapchain->handle));
    adopt_images(swapchain, size);
    renderer_resize(renderer, size);
    bindings_set_image(gpu, &swapchain->tonemap.bindings, SLOT_PICTURE, &renderer->color);
    swapchain->window_size = window_size;
    swapchain->is_stale = false;
}

void swapchain_destroy(Swapchain *swapchain) {
    destroy_images(swapchain);
    screen_pass_destroy(swapchain->gpu, &swapchain->tonemap);
    for (int slot = 0; slot < FRAMES_IN_FLIGHT; slot++)
        vkDestroySemaphore(swapchain->gpu->device, swapchain->acquired[slot], NULL);
}

/* Returns whether the call did its work. */
static bool check_surface_result(Swapchain *swapchain, VkResult result, const char *call) {
    if (result == VK_ERROR_OUT_OF_DATE_KHR || result == VK_SUBOPTIMAL_KHR) swapchain->is_stale = true;
    else gpu_check(result, call);
    return result != VK_ERROR_OUT_OF_DATE_KHR;
}

bool swapchain_acquire(Swapchain *swapchain, Renderer *renderer, VkExtent2D window_size) {
    if (window_size.width != swapchain->window_size.width || window_size.height != swapchain->window_size.height)
        swapchain->is_stale = true;
    if (swapchain->is_stale) rebuild(swapchain, renderer, window_size);
    if (swapchain->is_stale) return false;

    VkSemaphore acquired = swapchain->acquired[renderer_next_slot(renderer)];
    VkResult result = vkAcquireNextImageKHR(swapchain->gpu->device, swapchain->handle, UINT64_MAX, acquired,
                                            VK_NULL_HANDLE, &swapchain->current_image);
    return check_surface_result(swapchain, result, "vkAcquireNextImageKHR");
}

void swapchain_present(Swapchain *swapchain, Renderer *renderer, VkCommandBuffer commands) {
    SwapchainImage *current = &swapchain->images[swapchain->current_image];
    tonemap_record(&swapchain->tonemap, commands, &renderer->color, &current->target);
    image_transition(commands, &current->image, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    renderer_submit(renderer, swapchain->acquired[renderer_next_slot(renderer)], current->drawn);

    VkPresentInfoKHR present = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .waitSemaphoreCount = 1,
                                .pWaitSemaphores = &current->drawn,
                                .swapchainCount = 1,
                                .pSwapchains = &swapchain->handle,
                                .pImageIndices = &swapchain->current_image};
    check_surface_result(swapchain, vkQueuePresentKHR(swapchain->gpu->queue, &present), "vkQueuePresentKHR");
}
