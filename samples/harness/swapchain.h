/* Shows the renderer's frames on a surface. */
#pragma once

#include "renderer.h"

typedef struct {
    Image image;
    Framebuffer target;
    VkSemaphore drawn;
} SwapchainImage;

typedef struct {
    const Gpu *gpu;
    VkSurfaceKHR surface;
    VkSurfaceFormatKHR format;
    ScreenPass tonemap;
    VkSemaphore acquired[FRAMES_IN_FLIGHT];

    VkSwapchainKHR handle;
    VkExtent2D window_size; /* that it was made for */
    bool is_stale;
    SwapchainImage *images;
    uint32_t image_count, current_image;
} Swapchain;

Swapchain swapchain_create(const Gpu *gpu, VkSurfaceKHR surface);
void swapchain_destroy(Swapchain *swapchain);

/* Takes the next image, first resizing itself and the renderer to the window. On false, try again. */
bool swapchain_acquire(Swapchain *swapchain, Renderer *renderer, VkExtent2D window_size);

/* Ends the frame that renderer_draw began. */
void swapchain_present(Swapchain *swapchain, Renderer *renderer, VkCommandBuffer commands);
