#include "gpu.h"

#include <pthread.h>
#include <string.h>

#include "require.h"

#define INSTANCE_FUNCTION(name) ((PFN_##name)vkGetInstanceProcAddr(gpu.instance, #name))

enum { MAPPABLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT };

InstanceInfo gpu;
static VkDebugUtilsMessengerEXT messenger;
static Texture *textures;
static pthread_mutex_t textures_mutex = PTHREAD_MUTEX_INITIALIZER;

static VkBool32 on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
                           const VkDebugUtilsMessengerCallbackDataEXT *message, void *user) {
    (void)severity, (void)types, (void)user;
    FAIL("validation: %s", message->pMessage);
    return VK_FALSE;
}

static void create_instance(bool validate) {
    const char *layer = "VK_LAYER_KHRONOS_validation";
    const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                        .enabledValidationFeatureCount = 1,
                                        .pEnabledValidationFeatures = &synchronization};
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pNext = validate ? &features : NULL,
                                     .pApplicationInfo = &application,
                                     .enabledLayerCount = validate,
                                     .ppEnabledLayerNames = &layer,
                                     .enabledExtensionCount = validate ? COUNT_OF(extensions) : 0,
                                     .ppEnabledExtensionNames = extensions};
    VULKAN(vkCreateInstance(&instance, NULL, &gpu.instance));
    VkDebugUtilsMessengerCreateInfoEXT errors = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                 .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                 .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                 .pfnUserCallback = on_message};
    if (validate) VULKAN(INSTANCE_FUNCTION(vkCreateDebugUtilsMessengerEXT)(gpu.instance, &errors, NULL, &messenger));
}

void gpu_create(bool validate) {
    create_instance(validate);
    VULKAN(vkEnumeratePhysicalDevices(gpu.instance, &(uint32_t){1}, &gpu.physical_device));
    REQUIRE(gpu.physical_device, "there is no Vulkan device");
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    VULKAN(vkCreateDevice(gpu.physical_device, &device, NULL, &gpu.device));
    vkGetDeviceQueue(gpu.device, 0, 0, &gpu.queue);
}

void gpu_destroy(void) {
    while (textures) texture_destroy(textures);
    vkDestroyDevice(gpu.device, NULL);
    if (messenger) INSTANCE_FUNCTION(vkDestroyDebugUtilsMessengerEXT)(gpu.instance, messenger, NULL);
    vkDestroyInstance(gpu.instance, NULL);
    gpu = (InstanceInfo){0};
    messenger = VK_NULL_HANDLE;
}

static MemoryInfo allocate(VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties offer;
    vkGetPhysicalDeviceMemoryProperties(gpu.physical_device, &offer);
    MemoryInfo memory = {.size = needs.size, .flags = flags};
    while (!(needs.memoryTypeBits >> memory.type & 1) || flags & ~offer.memoryTypes[memory.type].propertyFlags)
        REQUIRE(++memory.type < offer.memoryTypeCount, "there is no suitable memory");
    VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = memory.type};
    VULKAN(vkAllocateMemory(gpu.device, &allocation, NULL, &memory.memory));
    return memory;
}

static VkImageSubresourceRange whole(const ImageInfo *info) {
    return (VkImageSubresourceRange){info->aspect, 0, info->mips, 0, info->layers};
}

Texture *texture_create(ImageInfo info) {
    info.type = VK_IMAGE_TYPE_2D;
    info.extent.depth = 1;
    info.samples += !info.samples, info.layers += !info.layers, info.mips += !info.mips;
    info.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    info.aspect = info.format == VK_FORMAT_D32_SFLOAT_S8_UINT ? VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT
                                                              : VK_IMAGE_ASPECT_COLOR_BIT;
    VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .flags = info.layers == 6 ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
                               .imageType = info.type,
                               .format = info.format,
                               .extent = info.extent,
                               .mipLevels = info.mips,
                               .arrayLayers = info.layers,
                               .samples = info.samples,
                               .usage = info.usage};
    VULKAN(vkCreateImage(gpu.device, &image, NULL, &info.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(gpu.device, info.image, &needs);
    bool is_compressed = info.format == VK_FORMAT_BC6H_UFLOAT_BLOCK;
    info.memory = allocate(needs, is_compressed ? MAPPABLE : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    if (is_compressed) {
        /* No command clears such an image, and lavapipe keeps what its memory holds. */
        VULKAN(vkMapMemory(gpu.device, info.memory.memory, 0, VK_WHOLE_SIZE, 0, &info.memory.mapped));
        memset(info.memory.mapped, 0, needs.size);
    }
    VULKAN(vkBindImageMemory(gpu.device, info.image, info.memory.memory, 0));

    Texture *texture = calloc(1, sizeof *texture);
    texture->info = info;
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = info.image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                  .format = info.format,
                                  .subresourceRange = whole(&info)};
    if (info.usage & (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT))
        VULKAN(vkCreateImageView(gpu.device, &view, NULL, &texture->view));
    pthread_mutex_lock(&textures_mutex);
    texture->next = textures;
    textures = texture;
    pthread_mutex_unlock(&textures_mutex);
    return texture;
}

void texture_destroy(Texture *texture) {
    pthread_mutex_lock(&textures_mutex);
    Texture **link = &textures;
    while (*link != texture) link = &(*link)->next;
    *link = texture->next;
    pthread_mutex_unlock(&textures_mutex);
    vkDestroyImageView(gpu.device, texture->view, NULL);
    vkDestroyImage(gpu.device, texture->info.image, NULL);
    vkFreeMemory(gpu.device, texture->info.memory.memory, NULL);
}

Texture *texture_find(const void *native) {
    pthread_mutex_lock(&textures_mutex);
    Texture *texture = textures;
    while (texture && native != &texture->as_texture && native != &texture->as_render_buffer) texture = texture->next;
    pthread_mutex_unlock(&textures_mutex);
    return texture;
}

void texture_transition(VkCommandBuffer commands, Texture *texture, VkImageLayout layout, VkPipelineStageFlags stages,
                        VkAccessFlags access) {
    ImageInfo *info = &texture->info;
    VkImageSubresourceRange range = whole(info);
    const VkImageLayout filling = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    bool can_fill = info->aspect == VK_IMAGE_ASPECT_COLOR_BIT && info->format != VK_FORMAT_BC6H_UFLOAT_BLOCK;
    if (info->layout == VK_IMAGE_LAYOUT_UNDEFINED && can_fill && layout != filling) {
        texture_transition(commands, texture, filling, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT);
        vkCmdClearColorImage(commands, info->image, filling, &texture->fill, 1, &range);
    }
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask = access,
                                    .oldLayout = info->layout,
                                    .newLayout = layout,
                                    .image = info->image,
                                    .subresourceRange = range};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, stages, 0, 0, NULL, 0, NULL, 1, &barrier);
    info->layout = layout;
}

BufferInfo *buffer_create(size_t size, VkBufferUsageFlags usage) {
    BufferInfo *info = calloc(1, sizeof *info);
    *info = (BufferInfo){.size = size, .usage = usage};
    VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VULKAN(vkCreateBuffer(gpu.device, &buffer, NULL, &info->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(gpu.device, info->buffer, &needs);
    info->memory = allocate(needs, MAPPABLE);
    VULKAN(vkBindBufferMemory(gpu.device, info->buffer, info->memory.memory, 0));
    VULKAN(vkMapMemory(gpu.device, info->memory.memory, 0, VK_WHOLE_SIZE, 0, &info->memory.mapped));
    return info;
}

void buffer_destroy(BufferInfo *buffer) {
    vkDestroyBuffer(gpu.device, buffer->buffer, NULL);
    vkFreeMemory(gpu.device, buffer->memory.memory, NULL);
    free(buffer);
}
