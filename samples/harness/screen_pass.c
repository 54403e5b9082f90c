#include "screen_pass.h"

#include <string.h>

#include "screen.vert.h"

static VkAttachmentDescription attachment(const ScreenPass *pass, VkFormat format, VkImageLayout layout) {
    return (VkAttachmentDescription){.format = format,
                                     .samples = VK_SAMPLE_COUNT_1_BIT,
                                     .loadOp = pass->description.overlay ? VK_ATTACHMENT_LOAD_OP_LOAD
                                                                         : VK_ATTACHMENT_LOAD_OP_CLEAR,
                                     .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                     .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                     .initialLayout = layout,
                                     .finalLayout = layout};
}

static void create_render_pass(const Gpu *gpu, ScreenPass *pass) {
    uint32_t color_count = pass->description.color_format != VK_FORMAT_UNDEFINED;
    bool has_depth = pass->description.depth_format != VK_FORMAT_UNDEFINED;
    VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    VkAttachmentReference depth = {color_count, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    VkAttachmentDescription attachments[] = {attachment(pass, pass->description.color_format, color.layout),
                                             attachment(pass, pass->description.depth_format, depth.layout)};
    VkSubpassDescription subpass = {.colorAttachmentCount = color_count,
                                    .pColorAttachments = &color,
                                    .pDepthStencilAttachment = has_depth ? &depth : NULL};
    VkRenderPassCreateInfo render_pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                          .attachmentCount = color_count + has_depth,
                                          .pAttachments = attachments + 1 - color_count,
                                          .subpassCount = 1,
                                          .pSubpasses = &subpass};
    CHECK(vkCreateRenderPass(gpu->device, &render_pass, NULL, &pass->render_pass));
}

ScreenPass screen_pass_create(const Gpu *gpu, ScreenPassDescription description) {
    Slot slots[SLOT_COUNT];
    uint32_t slot_count = 0;
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++) {
        VkDescriptorType type =
            slot == SLOT_UNIFORMS ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        if (description.reads[slot]) slots[slot_count++] = (Slot){slot, type};
    }
    ScreenPass pass = {.description = description};
    create_render_pass(gpu, &pass);
    if (description.shader.code) {
        pass.bindings =
            bindings_create(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, slots, slot_count, description.constants_size);
        PipelineDescription pipeline = {.vertex_shader = SPIRV(SCREEN_VERT),
                                        .fragment_shader = description.shader,
                                        .translucent = description.overlay,
                                        .depth_test =
                                            description.overlay ? description.overlay_test : VK_COMPARE_OP_ALWAYS,
                                        .color_count = description.color_format != VK_FORMAT_UNDEFINED,
                                        .layout = pass.bindings.layout,
                                        .render_pass = pass.render_pass};
        memcpy(pipeline.settings, description.settings, sizeof pipeline.settings);
        pass.pipeline = pipeline_create(gpu, &pipeline);
    }
    return pass;
}

void screen_pass_destroy(const Gpu *gpu, ScreenPass *pass) {
    vkDestroyPipeline(gpu->device, pass->pipeline, NULL);
    bindings_destroy(gpu, &pass->bindings);
    vkDestroyRenderPass(gpu->device, pass->render_pass, NULL);
    *pass = (ScreenPass){0};
}

void screen_pass_record(const ScreenPass *pass, VkCommandBuffer commands, const Framebuffer *targets, VkRect2D area,
                        const void *constants) {
    if (targets->color) image_transition(commands, targets->color, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    if (targets->depth) image_transition(commands, targets->depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);

    VkClearValue clear_values[] = {{.color.float32 = {0}}, {.depthStencil.depth = targets->far_depth}};
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass->render_pass,
                                   .framebuffer = targets->handle,
                                   .renderArea = area,
                                   .clearValueCount = targets->color && targets->depth ? 2 : 1,
                                   .pClearValues = clear_values + !targets->color};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    if (pass->pipeline) {
        pipeline_bind(commands, pass->pipeline, area);
        bindings_record(&pass->bindings, commands, constants);
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
    vkCmdEndRenderPass(commands);
}

Framebuffer framebuffer_create(const Gpu *gpu, const ScreenPass *pass, Image *color, Image *depth) {
    Framebuffer framebuffer = {.color = color, .depth = depth};
    VkImageView views[] = {color ? color->view : depth->view, depth ? depth->view : VK_NULL_HANDLE};
    VkExtent2D size = (color ? color : depth)->size;
    VkFramebufferCreateInfo description = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = pass->render_pass,
                                           .attachmentCount = color && depth ? 2 : 1,
                                           .pAttachments = views,
                                           .width = size.width,
                                           .height = size.height,
                                           .layers = 1};
    CHECK(vkCreateFramebuffer(gpu->device, &description, NULL, &framebuffer.handle));
    return framebuffer;
}

void framebuffer_destroy(const Gpu *gpu, Framebuffer *framebuffer) {
    vkDestroyFramebuffer(gpu->device, framebuffer->handle, NULL);
    *framebuffer = (Framebuffer){0};
}
