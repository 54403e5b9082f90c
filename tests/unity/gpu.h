/* The player's Vulkan 1.1 device, with no optional feature, and its textures and buffers. */
#pragma once

#include "contract.h"

extern InstanceInfo gpu;

/* With validation, its first error ends the process; an object that outlives the device is one. */
void gpu_create(bool validate);
void gpu_destroy(void);

typedef struct Texture {
    ImageInfo info; /* its layout is the one after the commands recorded so far */
    VkImageView view;
    VkClearColorValue fill; /* the contents at first use */
    struct Texture *resolved, *next;
    char as_texture, as_render_buffer; /* their addresses are the native pointers */
} Texture;

/* Takes the format, extent, usage, samples, layers and mips; the last three default to 1. Six layers make a cube. */
Texture *texture_create(ImageInfo info);
/* The memory stays, so that its native pointers never name another texture. */
void texture_destroy(Texture *texture);
/* Null unless the pointer is one of a live texture's. */
Texture *texture_find(const void *native);
/* Orders all earlier use before the given use. */
void texture_transition(VkCommandBuffer commands, Texture *texture, VkImageLayout layout, VkPipelineStageFlags stages,
                        VkAccessFlags access);

/* Mapped. The address of the result is its native pointer. */
BufferInfo *buffer_create(size_t size, VkBufferUsageFlags usage);
void buffer_destroy(BufferInfo *buffer);
