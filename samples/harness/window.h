/* A GLFW window whose mouse moves a camera. */
#pragma once

#include "camera.h"
#include "gpu.h"

/* Must not move while it is open. */
typedef struct {
    struct GLFWwindow *handle;
    Camera *camera;
    double cursor_x, cursor_y;
    VkExtent2D size_in_title;
    const char *const *instance_extensions;
    uint32_t instance_extension_count;
} Window;

void window_open(Window *window, const Options *options, Camera *camera);
void window_close(Window *window);
VkSurfaceKHR window_create_surface(const Window *window, VkInstance instance);

/* Handles input, and waits while the window is minimised. Returns false once the user has closed it. */
bool window_poll(const Window *window);

/* In pixels. */
VkExtent2D window_size(const Window *window);

/* Puts the size of the frame just drawn in the title. */
void window_show_size(Window *window, VkExtent2D size);
