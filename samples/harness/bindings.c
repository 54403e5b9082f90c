#include "bindings.h"

#include <stdlib.h>

#include "support.h"

static VkSampler create_sampler(const Gpu *gpu, VkFilter filter) {
    VkSamplerCreateInfo description = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                       .magFilter = filter,
                                       .minFilter = filter,
                                       .maxLod = VK_LOD_CLAMP_NONE};
    VkSampler sampler;
    CHECK(vkCreateSampler(gpu->device, &description, NULL, &sampler));
    return sampler;
}

Bindings bindings_create(const Gpu *gpu, VkShaderStageFlags stage, const Slot *slots, uint32_t count,
                         uint32_t constants_size) {
    Bindings bindings = {.stage = stage,
                         .constants_size = constants_size,
                         .sampler = create_sampler(gpu, VK_FILTER_LINEAR),
                         .depth_sampler = create_sampler(gpu, VK_FILTER_NEAREST)};
    VkDescriptorSetLayoutBinding *entries = allocate(count, sizeof *entries);
    VkDescriptorPoolSize *sizes = allocate(count, sizeof *sizes);
    for (uint32_t index = 0; index < count; index++) {
        entries[index] = (VkDescriptorSetLayoutBinding){slots[index].number, slots[index].type, 1, stage, NULL};
        sizes[index] = (VkDescriptorPoolSize){slots[index].type, 1};
    }
    VkDescriptorSetLayoutCreateInfo set_layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count, .pBindings = entries};
    CHECK(vkCreateDescriptorSetLayout(gpu->device, &set_layout, NULL, &bindings.set_layout));
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = count,
                                       .pPoolSizes = sizes};
    CHECK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &bindings.pool));
    free(entries);
    free(sizes);

    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = bindings.pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &bindings.set_layout};
    CHECK(vkAllocateDescriptorSets(gpu->device, &set, &bindings.set));
    VkPushConstantRange constants = {stage, 0, constants_size};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &bindings.set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &constants};
    CHECK(vkCreatePipelineLayout(gpu->device, &layout, NULL, &bindings.layout));
    return bindings;
}

void bindings_destroy(const Gpu *gpu, Bindings *bindings) {
    vkDestroyPipelineLayout(gpu->device, bindings->layout, NULL);
    vkDestroyDescriptorPool(gpu->device, bindings->pool, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, bindings->set_layout, NULL);
    vkDestroySampler(gpu->device, bindings->sampler, NULL);
    vkDestroySampler(gpu->device, bindings->depth_sampler, NULL);
    *bindings = (Bindings){0};
}

static void write_slot(const Gpu *gpu, const Bindings *bindings, uint32_t slot, VkWriteDescriptorSet write) {
    write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    write.dstSet = bindings->set;
    write.dstBinding = slot;
    write.descriptorCount = 1;
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

void bindings_set_image(const Gpu *gpu, const Bindings *bindings, uint32_t slot, const Image *image) {
    bool is_depth = image->usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    VkDescriptorImageInfo content = {is_depth ? bindings->depth_sampler : bindings->sampler, image->view,
                                     VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    write_slot(
        gpu, bindings, slot,
        (VkWriteDescriptorSet){.descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, .pImageInfo = &content});
}

void bindings_set_buffer(const Gpu *gpu, const Bindings *bindings, uint32_t slot, const Buffer *buffer) {
    VkDescriptorType type = buffer->usage & VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                                                               : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkDescriptorBufferInfo content = {buffer->handle, 0, VK_WHOLE_SIZE};
    write_slot(gpu, bindings, slot, (VkWriteDescriptorSet){.descriptorType = type, .pBufferInfo = &content});
}

void bindings_set_texels(const Gpu *gpu, const Bindings *bindings, uint32_t slot, VkBufferView view) {
    write_slot(
        gpu, bindings, slot,
        (VkWriteDescriptorSet){.descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, .pTexelBufferView = &view});
}

void bindings_record(const Bindings *bindings, VkCommandBuffer commands, const void *constants) {
    VkPipelineBindPoint point = bindings->stage == VK_SHADER_STAGE_COMPUTE_BIT ? VK_PIPELINE_BIND_POINT_COMPUTE
                                                                               : VK_PIPELINE_BIND_POINT_GRAPHICS;
    vkCmdBindDescriptorSets(commands, point, bindings->layout, 0, 1, &bindings->set, 0, NULL);
    vkCmdPushConstants(commands, bindings->layout, bindings->stage, 0, bindings->constants_size, constants);
}
