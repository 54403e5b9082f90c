/* The Vulkan functions that the plugin is given. They count its objects, and catch what it must not call. */
#pragma once

#include <stdatomic.h>

#include "contract.h"

extern atomic_int plugin_live_buffers, plugin_compiled_pipelines, plugin_submits;
/* Hides a function of Vulkan 1.1, as an older device does. */
extern bool driver_is_old;
/* Whether this thread is in a callback of AccessQueue. */
extern _Thread_local bool queue_is_lent;

PFN_vkVoidFunction driver_find(VkInstance instance, const char *name);
