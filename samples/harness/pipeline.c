#include "pipeline.h"

static VkPipelineShaderStageCreateInfo create_stage(const Gpu *gpu, VkShaderStageFlagBits kind, Spirv spirv) {
    VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind, .pName = "main"};
    VkShaderModuleCreateInfo module = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv.size, .pCode = spirv.code};
    CHECK(vkCreateShaderModule(gpu->device, &module, NULL, &stage.module));
    return stage;
}

VkPipeline pipeline_create(const Gpu *gpu, const PipelineDescription *description) {
    VkPipelineShaderStageCreateInfo stages[] = {
        create_stage(gpu, VK_SHADER_STAGE_VERTEX_BIT, description->vertex_shader),
        create_stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, description->fragment_shader),
    };
    VkSpecializationMapEntry entries[SETTING_COUNT];
    for (uint32_t id = 0; id < SETTING_COUNT; id++)
        entries[id] = (VkSpecializationMapEntry){id, id * sizeof(uint32_t), sizeof(uint32_t)};
    VkSpecializationInfo settings = {SETTING_COUNT, entries, sizeof description->settings, description->settings};
    stages[1].pSpecializationInfo = &settings;
    VkVertexInputBindingDescription binding = {.stride = description->vertex_size};
    VkPipelineVertexInputStateCreateInfo vertices = {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                     .vertexBindingDescriptionCount =
                                                         description->attribute_count ? 1 : 0,
                                                     .pVertexBindingDescriptions = &binding,
                                                     .vertexAttributeDescriptionCount = description->attribute_count,
                                                     .pVertexAttributeDescriptions = description->attributes};
    VkPipelineInputAssemblyStateCreateInfo assembly = {.sType =
                                                           VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                       .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineDepthStencilStateCreateInfo depth = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                   .depthTestEnable = VK_TRUE,
                                                   .depthWriteEnable = !description->translucent,
                                                   .depthCompareOp = description->depth_test};
    VkPipelineColorBlendAttachmentState target = {.blendEnable = description->translucent,
                                                  .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
                                                  .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                  .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                  .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                  .colorWriteMask =
                                                      VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                                                      VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
    VkPipelineColorBlendAttachmentState targets[MAX_COLOR_TARGETS] = {target, target, target};
    VkPipelineColorBlendStateCreateInfo blend = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = description->color_count,
                                                 .pAttachments = targets};
    VkDynamicState dynamic_states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VkPipelineDynamicStateCreateInfo dynamic = {.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                .dynamicStateCount = 2,
                                                .pDynamicStates = dynamic_states};
    VkGraphicsPipelineCreateInfo pipeline = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                             .stageCount = 2,
                                             .pStages = stages,
                                             .pVertexInputState = &vertices,
                                             .pInputAssemblyState = &assembly,
                                             .pViewportState = &viewport,
                                             .pRasterizationState = &rasterization,
                                             .pMultisampleState = &samples,
                                             .pDepthStencilState = &depth,
                                             .pColorBlendState = &blend,
                                             .pDynamicState = &dynamic,
                                             .layout = description->layout,
                                             .renderPass = description->render_pass};
    VkPipeline handle;
    CHECK(vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &pipeline, NULL, &handle));
    vkDestroyShaderModule(gpu->device, stages[0].module, NULL);
    vkDestroyShaderModule(gpu->device, stages[1].module, NULL);
    return handle;
}

VkPipeline pipeline_create_compute(const Gpu *gpu, Spirv shader, VkPipelineLayout layout) {
    VkComputePipelineCreateInfo pipeline = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                            .stage = create_stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, shader),
                                            .layout = layout};
    VkPipeline handle;
    CHECK(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &pipeline, NULL, &handle));
    vkDestroyShaderModule(gpu->device, pipeline.stage.module, NULL);
    return handle;
}

void pipeline_bind(VkCommandBuffer commands, VkPipeline pipeline, VkRect2D area) {
    VkViewport viewport = {
        (float)area.offset.x, (float)area.offset.y, (float)area.extent.width, (float)area.extent.height, 0, 1};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
}
