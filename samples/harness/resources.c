#include "resources.h"

#include "support.h"

static VkDeviceMemory allocate_memory(const Gpu *gpu, VkMemoryRequirements requirements, VkMemoryPropertyFlags needed,
                                      VkMemoryPropertyFlags preferred) {
    VkPhysicalDeviceMemoryProperties properties;
    vkGetPhysicalDeviceMemoryProperties(gpu->physical_device, &properties);
    const VkMemoryPropertyFlags attempts[] = {needed | preferred, needed};
    for (size_t attempt = 0; attempt < COUNT_OF(attempts); attempt++) {
        for (uint32_t type = 0; type < properties.memoryTypeCount; type++) {
            if (!(requirements.memoryTypeBits >> type & 1)) continue;
            if (attempts[attempt] & ~properties.memoryTypes[type].propertyFlags) continue;
            VkMemoryAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                               .allocationSize = requirements.size,
                                               .memoryTypeIndex = type};
            VkDeviceMemory memory;
            CHECK(vkAllocateMemory(gpu->device, &allocation, NULL, &memory));
            return memory;
        }
    }
    fail("the device has no suitable memory type");
}

static VkImageSubresourceRange whole_image(const Image *image) {
    bool is_depth = image->usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    return (VkImageSubresourceRange){.aspectMask = is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
                                     .levelCount = image->mip_count,
                                     .layerCount = image->layer_count};
}

void image_create_view(const Gpu *gpu, Image *image) {
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image->handle,
                                  .viewType = image->layer_count == 6 ? VK_IMAGE_VIEW_TYPE_CUBE : VK_IMAGE_VIEW_TYPE_2D,
                                  .format = image->format,
                                  .subresourceRange = whole_image(image)};
    CHECK(vkCreateImageView(gpu->device, &view, NULL, &image->view));
}

static Image create_described(const Gpu *gpu, Image image) {
    VkImageCreateInfo description = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                     .flags = image.layer_count == 6 ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
                                     .imageType = VK_IMAGE_TYPE_2D,
                                     .format = image.format,
                                     .extent = {image.size.width, image.size.height, 1},
                                     .mipLevels = image.mip_count,
                                     .arrayLayers = image.layer_count,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .usage = image.usage};
    CHECK(vkCreateImage(gpu->device, &description, NULL, &image.handle));
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(gpu->device, image.handle, &requirements);
    image.memory = allocate_memory(gpu, requirements, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    CHECK(vkBindImageMemory(gpu->device, image.handle, image.memory, 0));
    image_create_view(gpu, &image);
    return image;
}

Image image_create(const Gpu *gpu, VkFormat format, VkExtent2D size, VkImageUsageFlags usage) {
    return create_described(gpu,
                            (Image){.format = format, .usage = usage, .size = size, .mip_count = 1, .layer_count = 1});
}

Image image_create_cube(const Gpu *gpu, VkFormat format, uint32_t side, uint32_t mip_count) {
    return create_described(gpu, (Image){.format = format,
                                         .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                         .size = {side, side},
                                         .mip_count = mip_count,
                                         .layer_count = 6});
}

void image_destroy(const Gpu *gpu, Image *image) {
    vkDestroyImageView(gpu->device, image->view, NULL);
    vkDestroyImage(gpu->device, image->handle, NULL);
    vkFreeMemory(gpu->device, image->memory, NULL);
    *image = (Image){0};
}

void image_transition(VkCommandBuffer commands, Image *image, VkImageLayout layout) {
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                    .oldLayout = image->layout,
                                    .newLayout = layout,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image->handle,
                                    .subresourceRange = whole_image(image)};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL,
                         0, NULL, 1, &barrier);
    image->layout = layout;
}

void image_clear(VkCommandBuffer commands, Image *image) {
    image_transition(commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    VkImageSubresourceRange range = whole_image(image);
    vkCmdClearColorImage(commands, image->handle, image->layout, &(VkClearColorValue){0}, 1, &range);
}

Buffer image_download(const Gpu *gpu, Image *image, size_t bytes_per_pixel) {
    size_t size = bytes_per_pixel * image->size.width * image->size.height;
    Buffer buffer = buffer_create(gpu, size, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    VkCommandBuffer commands = gpu_begin_once(gpu);
    image_transition(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    VkBufferImageCopy region = {.imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
                                .imageExtent = {image->size.width, image->size.height, 1}};
    vkCmdCopyImageToBuffer(commands, image->handle, image->layout, buffer.handle, 1, &region);
    VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL,
                         0, NULL);
    gpu_finish_once(gpu, commands);
    return buffer;
}

static Buffer create_buffer(const Gpu *gpu, size_t size, VkBufferUsageFlags usage, VkMemoryPropertyFlags needed,
                            VkMemoryPropertyFlags preferred) {
    Buffer buffer = {.size = size, .usage = usage};
    VkBufferCreateInfo description = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    CHECK(vkCreateBuffer(gpu->device, &description, NULL, &buffer.handle));
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(gpu->device, buffer.handle, &requirements);
    buffer.memory = allocate_memory(gpu, requirements, needed, preferred);
    CHECK(vkBindBufferMemory(gpu->device, buffer.handle, buffer.memory, 0));
    return buffer;
}

Buffer buffer_create_on_device(const Gpu *gpu, size_t size, VkBufferUsageFlags usage) {
    return create_buffer(gpu, size, usage, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
}

Buffer buffer_create(const Gpu *gpu, size_t size, VkBufferUsageFlags usage) {
    Buffer buffer =
        create_buffer(gpu, size, usage, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                      VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
    CHECK(vkMapMemory(gpu->device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &buffer.data));
    return buffer;
}

void buffer_destroy(const Gpu *gpu, Buffer *buffer) {
    vkDestroyBuffer(gpu->device, buffer->handle, NULL);
    vkFreeMemory(gpu->device, buffer->memory, NULL);
    *buffer = (Buffer){0};
}

void memory_barrier(VkCommandBuffer commands) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
}
