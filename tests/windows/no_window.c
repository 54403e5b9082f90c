/* Takes the place of the harness's window.c, since Debian has no GLFW for Windows. */
#include "support.h"
#include "window.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

static _Noreturn void refuse(void) { fail("--window: this harness was built without GLFW"); }

void window_open(Window *window, const Options *options, Camera *camera) { refuse(); }
void window_close(Window *window) { refuse(); }
VkSurfaceKHR window_create_surface(const Window *window, VkInstance instance) { refuse(); }
bool window_poll(const Window *window) { refuse(); }
VkExtent2D window_size(const Window *window) { refuse(); }
void window_show_size(Window *window, VkExtent2D size) { refuse(); }
