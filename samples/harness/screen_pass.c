#include "screen_pass.h"

#include "screen.vert.h"

static VkAttachmentDescription cleared_attachment(VkFormat format, VkImageLayout layout) {
    return (VkAttachmentDescription){.format = format,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                     .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .initialLayout = layout,
                                     .finalLayout = layout};
}

static void create_render_pass(const Gpu *gpu, ScreenPass *pass) {
    bool has_depth = pass->description.depth_format != VK_FORMAT_UNDEFINED;
    VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkAttachmentReference depth = {1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkAttachmentDescription attachments[] = {cleared_attachment(pass->description.color_format, color.layout),
                                             cleared_attachment(pass->description.depth_format, depth.layout)};
    VkSubpassDescription subpass = {
        .colorAttachmentCount = 1, .pColorAttachments = &color, .pDepthStencilAttachment = has_depth ? &depth : NULL};
    VkRenderPassCreateInfo render_pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                          .attachmentCount = has_depth ? 2 : 1,
                                          .pAttachments = attachments,
                                          .subpassCount = 1,
                                          .pSubpasses = &subpass};
    CHECK(vkCreateRenderPass(gpu->device, &render_pass, NULL, &pass->render_pass));
}

static void create_bindings(const Gpu *gpu, ScreenPass *pass) {
    VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = VK_FILTER_LINEAR,
                                   .minFilter = VK_FILTER_LINEAR,
                                   .maxLod = VK_LOD_CLAMP_NONE};
    CHECK(vkCreateSampler(gpu->device, &sampler, NULL, &pass->sampler));

    VkDescriptorSetLayoutBinding binding = {.descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                            .descriptorCount = 1,
                                            .stageFlags = VK_SHADER_STAGE_FRAGMENT_BIT};
    VkDescriptorSetLayoutCreateInfo set_layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &binding};
    CHECK(vkCreateDescriptorSetLayout(gpu->device, &set_layout, NULL, &pass->set_layout));

    VkDescriptorPoolSize pool_size = {binding.descriptorType, 1};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = 1,
                                       .pPoolSizes = &pool_size};
    CHECK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &pass->descriptor_pool));
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = pass->descriptor_pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &pass->set_layout};
    CHECK(vkAllocateDescriptorSets(gpu->device, &set, &pass->descriptor_set));

    VkPushConstantRange constants = {VK_SHADER_STAGE_FRAGMENT_BIT, 0, pass->description.constants_size};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1,
                                         .pSetLayouts = &pass->set_layout,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &constants};
    CHECK(vkCreatePipelineLayout(gpu->device, &layout, NULL, &pass->layout));
}

ScreenPass screen_pass_create(const Gpu *gpu, ScreenPassDescription description) {
    ScreenPass pass = {.description = description};
    create_render_pass(gpu, &pass);
    if (description.shader.code) {
        create_bindings(gpu, &pass);
        PipelineDescription pipeline = {.vertex_shader = SPIRV(SCREEN_VERT),
                                        .fragment_shader = description.shader,
                                        .depth_test = VK_COMPARE_OP_ALWAYS,
                                        .color_count = 1,
                                        .layout = pass.layout,
                                        .render_pass = pass.render_pass};
        pass.pipeline = pipeline_create(gpu, &pipeline);
    }
    return pass;
}

void screen_pass_destroy(const Gpu *gpu, ScreenPass *pass) {
    vkDestroyPipeline(gpu->device, pass->pipeline, NULL);
    vkDestroyPipelineLayout(gpu->device, pass->layout, NULL);
    vkDestroyDescriptorPool(gpu->device, pass->descriptor_pool, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, pass->set_layout, NULL);
    vkDestroySampler(gpu->device, pass->sampler, NULL);
    vkDestroyRenderPass(gpu->device, pass->render_pass, NULL);
    *pass = (ScreenPass){0};
}

void screen_pass_bind(const Gpu *gpu, ScreenPass *pass, const Image *texture) {
    VkDescriptorImageInfo image = {pass->sampler, texture->view, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = pass->descriptor_set,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                  .pImageInfo = &image};
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    pass->has_texture = true;
}

void screen_pass_record(const ScreenPass *pass, VkCommandBuffer commands, const Framebuffer *targets,
                        const void *constants) {
    image_transition(commands, targets->color, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    if (targets->depth) image_transition(commands, targets->depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);

    VkRect2D area = {.extent = targets->color->size};
    VkClearValue clear_values[] = {{.color.float32 = {0}}, {.depthStencil.depth = targets->far_depth}};
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass->render_pass,
                                   .framebuffer = targets->handle,
                                   .renderArea = area,
                                   .clearValueCount = targets->depth ? 2 : 1,
                                   .pClearValues = clear_values};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    if (pass->pipeline) {
        pipeline_bind(commands, pass->pipeline, area.extent);
        if (pass->has_texture)
            vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass->layout, 0, 1,
                                    &pass->descriptor_set, 0, NULL);
        vkCmdPushConstants(commands, pass->layout, VK_SHADER_STAGE_FRAGMENT_BIT, 0, pass->description.constants_size,
                           constants);
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
    vkCmdEndRenderPass(commands);
}

Framebuffer framebuffer_create(const Gpu *gpu, const ScreenPass *pass, Image *color, Image *depth) {
    Framebuffer framebuffer = {.color = color, .depth = depth};
    VkImageView views[] = {color->view, depth ? depth->view : VK_NULL_HANDLE};
    VkFramebufferCreateInfo description = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = pass->render_pass,
                                           .attachmentCount = depth ? 2 : 1,
                                           .pAttachments = views,
                                           .width = color->size.width,
                                           .height = color->size.height,
                                           .layers = 1};
    CHECK(vkCreateFramebuffer(gpu->device, &description, NULL, &framebuffer.handle));
    return framebuffer;
}

void framebuffer_destroy(const Gpu *gpu, Framebuffer *framebuffer) {
    vkDestroyFramebuffer(gpu->device, framebuffer->handle, NULL);
    *framebuffer = (Framebuffer){0};
}
