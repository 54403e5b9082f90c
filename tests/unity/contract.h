/* Unity's native plugin contract, written out from its description, apart from the declarations that the library uses.
 * Members that Mizzle has no reason to call are untyped and left null. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan.h>

enum { RENDERER_NONE = 4, RENDERER_DIRECT3D_12 = 18, RENDERER_VULKAN = 21 };
enum { DEVICE_INITIALIZE, DEVICE_SHUTDOWN, DEVICE_BEFORE_RESET, DEVICE_AFTER_RESET };
enum { PASS_DONT_CARE, PASS_ENSURE_INSIDE, PASS_ENSURE_OUTSIDE };
enum { QUEUE_DONT_CARE, QUEUE_ALLOW };
enum { ACCESS_OBSERVE, ACCESS_BARRIER };
enum { EVENT_MODIFIES_STATE = 8 };

static const uint64_t GRAPHICS_GUID[2] = {0x7CBA0A9CA4DDB544, 0x8C5AD4926EB17B11};
static const uint64_t VULKAN_GUID[2] = {0x95355348D4EF4E11, 0x9789313DFCFFCC87};

typedef void DeviceCallback(int event);
typedef void RenderCallback(int event_id, void *data);

typedef struct {
    VkPipelineCache pipeline_cache;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    uint32_t queue_family;
    void *reserved[8];
} InstanceInfo;

typedef struct {
    VkDeviceMemory memory;
    VkDeviceSize offset, size;
    void *mapped;
    VkMemoryPropertyFlags flags;
    uint32_t type;
    void *reserved[4];
} MemoryInfo;

typedef struct {
    MemoryInfo memory;
    VkImage image;
    VkImageLayout layout;
    VkImageAspectFlags aspect;
    VkImageUsageFlags usage;
    VkFormat format;
    VkExtent3D extent;
    VkImageTiling tiling;
    VkImageType type;
    VkSampleCountFlagBits samples;
    int32_t layers, mips;
    void *reserved[4];
} ImageInfo;

typedef struct {
    MemoryInfo memory;
    VkBuffer buffer;
    size_t size;
    VkBufferUsageFlags usage;
    void *reserved[4];
} BufferInfo;

typedef struct {
    VkCommandBuffer commands;
    VkCommandBufferLevel level;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
    int32_t subpass;
    uint64_t current_frame, safe_frame;
    void *reserved[4];
} RecordingState;

typedef struct {
    int32_t render_pass, queue_access;
    uint32_t flags;
} EventConfig;

_Static_assert(sizeof(InstanceInfo) == 120 && sizeof(ImageInfo) == 160 && sizeof(BufferInfo) == 128 &&
                   sizeof(RecordingState) == 88 && sizeof(EventConfig) == 12,
               "the contract's sizes");

typedef bool AccessImage(void *native, const VkImageSubresource *part, VkImageLayout layout,
                         VkPipelineStageFlags stages, VkAccessFlags access, int mode, ImageInfo *info);

typedef struct {
    void *intercept_initialization, *intercept_vulkan_api;
    void (*configure_event)(int event_id, const EventConfig *config);
    InstanceInfo (*instance)(void);
    bool (*recording_state)(RecordingState *state, int queue_access);
    AccessImage *access_texture, *access_render_buffer, *access_resolve_texture;
    bool (*access_buffer)(void *native, VkPipelineStageFlags stages, VkAccessFlags access, int mode, BufferInfo *info);
    void *ensure_outside_render_pass, *ensure_inside_render_pass;
    void (*access_queue)(RenderCallback *callback, int event_id, void *data, bool flush);
    void *configure_swapchain, *access_texture_by_id;
} VulkanInterface;

typedef struct {
    int (*renderer)(void);
    void (*register_callback)(DeviceCallback *callback);
    void (*unregister_callback)(DeviceCallback *callback);
    int (*reserve_event_ids)(int count);
} GraphicsInterface;

typedef struct {
    void *get_interface, *register_interface;
    void *(*get_interface_split)(uint64_t high, uint64_t low);
    void *register_interface_split;
} Registry;

void UnityPluginLoad(const Registry *registry);
void UnityPluginUnload(void);
