/* What the shaders of a pipeline read: one descriptor set, and push constants. */
#pragma once

#include "resources.h"

typedef struct {
    uint32_t number;
    VkDescriptorType type;
} Slot;

/* A zeroed one may be destroyed. */
typedef struct {
    VkShaderStageFlags stage;
    uint32_t constants_size;
    VkSampler sampler, depth_sampler;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
} Bindings;

/* Set each slot before the bindings are used. */
Bindings bindings_create(const Gpu *gpu, VkShaderStageFlags stage, const Slot *slots, uint32_t count,
                         uint32_t constants_size);
void bindings_destroy(const Gpu *gpu, Bindings *bindings);

/* No frame that uses the bindings may be in flight. */
void bindings_set_image(const Gpu *gpu, const Bindings *bindings, uint32_t slot, const Image *image);
void bindings_set_buffer(const Gpu *gpu, const Bindings *bindings, uint32_t slot, const Buffer *buffer);
void bindings_set_texels(const Gpu *gpu, const Bindings *bindings, uint32_t slot, VkBufferView view);

void bindings_record(const Bindings *bindings, VkCommandBuffer commands, const void *constants);
