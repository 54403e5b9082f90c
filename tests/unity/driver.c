#include "driver.h"

#include <string.h>

#include "require.h"

atomic_int plugin_live_buffers, plugin_compiled_pipelines, plugin_submits;
bool driver_is_old;
_Thread_local bool queue_is_lent;

static VkResult create_buffer(VkDevice device, const VkBufferCreateInfo *info, const VkAllocationCallbacks *allocator,
                              VkBuffer *buffer) {
    plugin_live_buffers++;
    return vkCreateBuffer(device, info, allocator, buffer);
}

static void destroy_buffer(VkDevice device, VkBuffer buffer, const VkAllocationCallbacks *allocator) {
    plugin_live_buffers--;
    vkDestroyBuffer(device, buffer, allocator);
}

static VkResult compile(VkDevice device, VkPipelineCache cache, uint32_t count,
                        const VkComputePipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                        VkPipeline *pipelines) {
    plugin_compiled_pipelines += count;
    return vkCreateComputePipelines(device, cache, count, infos, allocator, pipelines);
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence) {
    REQUIRE(queue_is_lent, "the plugin submitted without access to the queue");
    plugin_submits++;
    return vkQueueSubmit(queue, count, submits, fence);
}

static void wait_for_gpu(void) { FAIL("the plugin waited for the GPU"); }

static PFN_vkVoidFunction find_for_device(VkDevice device, const char *name);

static PFN_vkVoidFunction watched(const char *name, PFN_vkVoidFunction real) {
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } WATCHED[] = {{"vkGetDeviceProcAddr", (PFN_vkVoidFunction)find_for_device},
                   {"vkCreateBuffer", (PFN_vkVoidFunction)create_buffer},
                   {"vkDestroyBuffer", (PFN_vkVoidFunction)destroy_buffer},
                   {"vkCreateComputePipelines", (PFN_vkVoidFunction)compile},
                   {"vkQueueSubmit", (PFN_vkVoidFunction)submit},
                   {"vkQueueWaitIdle", wait_for_gpu},
                   {"vkDeviceWaitIdle", wait_for_gpu},
                   {"vkWaitForFences", wait_for_gpu}};
    for (size_t index = 0; index < COUNT_OF(WATCHED); index++)
        if (strcmp(name, WATCHED[index].name) == 0) return WATCHED[index].function;
    return real;
}

static PFN_vkVoidFunction find_for_device(VkDevice device, const char *name) {
    if (driver_is_old && strcmp(name, "vkBindBufferMemory2") == 0) return NULL;
    return watched(name, vkGetDeviceProcAddr(device, name));
}

PFN_vkVoidFunction driver_find(VkInstance instance, const char *name) {
    return watched(name, vkGetInstanceProcAddr(instance, name));
}
