/* Images and buffers, each with its own memory. */
#pragma once

#include "gpu.h"

/* A zeroed one stands for no image, and may be destroyed. */
typedef struct {
    VkImage handle;
    VkImageView view;
    VkDeviceMemory memory;
    VkFormat format;
    VkImageUsageFlags usage;
    VkExtent2D size;
    uint32_t mip_count, layer_count;
    VkImageLayout layout; /* after the commands recorded so far */
} Image;

/* A zeroed one may be destroyed. */
typedef struct {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *data;
    size_t size;
    VkBufferUsageFlags usage;
} Buffer;

Image image_create(const Gpu *gpu, VkFormat format, VkExtent2D size, VkImageUsageFlags usage);
Image image_create_cube(const Gpu *gpu, VkFormat format, uint32_t side, uint32_t mip_count);
void image_create_view(const Gpu *gpu, Image *image);
void image_destroy(const Gpu *gpu, Image *image);

/* Orders all earlier use of the image before all later use. */
void image_transition(VkCommandBuffer commands, Image *image, VkImageLayout layout);
void image_clear(VkCommandBuffer commands, Image *image);

/* Waits for the GPU and returns a colour image's pixels, top row first. */
Buffer image_download(const Gpu *gpu, Image *image, size_t bytes_per_pixel);

/* Mapped at `data`. */
Buffer buffer_create(const Gpu *gpu, size_t size, VkBufferUsageFlags usage);

/* Not mapped. */
Buffer buffer_create_on_device(const Gpu *gpu, size_t size, VkBufferUsageFlags usage);
void buffer_destroy(const Gpu *gpu, Buffer *buffer);

/* Orders all earlier use of memory before all later use. */
void memory_barrier(VkCommandBuffer commands);
