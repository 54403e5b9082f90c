#include "window.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdio.h>

#include "support.h"

static const double RADIANS_PER_PIXEL = 0.006;
static const double ZOOM_PER_NOTCH = 0.9;

static _Noreturn void refuse(const char *what) {
    const char *cause = NULL;
    glfwGetError(&cause);
    fail("--window: %s: %s", what, cause ? cause : "GLFW gives no cause");
}

static void on_cursor(GLFWwindow *handle, double x, double y) {
    Window *window = glfwGetWindowUserPointer(handle);
    if (glfwGetMouseButton(handle, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS)
        camera_orbit(window->camera, (window->cursor_x - x) * RADIANS_PER_PIXEL,
                     (y - window->cursor_y) * RADIANS_PER_PIXEL);
    window->cursor_x = x;
    window->cursor_y = y;
}

static void on_scroll(GLFWwindow *handle, double sideways, double notches) {
    (void)sideways;
    Window *window = glfwGetWindowUserPointer(handle);
    camera_zoom(window->camera, pow(ZOOM_PER_NOTCH, notches));
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
    (void)scancode;
    (void)modifiers;
    if (key == GLFW_KEY_ESCAPE && action == GLFW_PRESS) glfwSetWindowShouldClose(handle, GLFW_TRUE);
}

void window_open(Window *window, const Options *options, Camera *camera) {
    *window = (Window){.camera = camera};
    if (!glfwInit()) refuse("cannot reach a display");
    window->instance_extensions = glfwGetRequiredInstanceExtensions(&window->instance_extension_count);
    if (!window->instance_extensions) refuse("Vulkan cannot draw to this display");

    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    window->handle = glfwCreateWindow((int)options->width, (int)options->height, "Mizzle", NULL, NULL);
    if (!window->handle) refuse("cannot open a window");
    glfwSetWindowUserPointer(window->handle, window);
    glfwGetCursorPos(window->handle, &window->cursor_x, &window->cursor_y);
    glfwSetCursorPosCallback(window->handle, on_cursor);
    glfwSetScrollCallback(window->handle, on_scroll);
    glfwSetKeyCallback(window->handle, on_key);
}

void window_close(Window *window) {
    glfwDestroyWindow(window->handle);
    glfwTerminate();
}

VkSurfaceKHR window_create_surface(const Window *window, VkInstance instance) {
    VkSurfaceKHR surface;
    CHECK(glfwCreateWindowSurface(instance, window->handle, NULL, &surface));
    return surface;
}

VkExtent2D window_size(const Window *window) {
    int width, height;
    glfwGetFramebufferSize(window->handle, &width, &height);
    return (VkExtent2D){(uint32_t)width, (uint32_t)height};
}

bool window_poll(const Window *window) {
    for (glfwPollEvents(); !glfwWindowShouldClose(window->handle); glfwWaitEvents()) {
        VkExtent2D size = window_size(window);
        if (size.width > 0 && size.height > 0) return true;
    }
    return false;
}

void window_show_size(Window *window, VkExtent2D size) {
    if (size.width == window->size_in_title.width && size.height == window->size_in_title.height) return;
    char title[32];
    snprintf(title, sizeof title, "Mizzle %ux%u", size.width, size.height);
    glfwSetWindowTitle(window->handle, title);
    window->size_in_title = size;
}
