/* Graphics pipelines that draw triangles of either winding, and compute pipelines. */
#pragma once

#include "gpu.h"

enum { MAX_COLOR_TARGETS = 3, SETTING_COUNT = 4 };

typedef struct {
    const uint32_t *code;
    size_t size; /* in bytes */
} Spirv;

#define SPIRV(array) ((Spirv){(array), sizeof(array)})

typedef struct {
    Spirv vertex_shader, fragment_shader;
    const VkVertexInputAttributeDescription *attributes;
    uint32_t attribute_count, vertex_size;
    uint32_t settings[SETTING_COUNT]; /* the fragment shader's specialization constants */
    bool translucent;                 /* blends premultiplied colour, and does not write depth */
    VkCompareOp depth_test;
    uint32_t color_count;
    VkPipelineLayout layout;
    VkRenderPass render_pass;
} PipelineDescription;

VkPipeline pipeline_create(const Gpu *gpu, const PipelineDescription *description);
VkPipeline pipeline_create_compute(const Gpu *gpu, Spirv shader, VkPipelineLayout layout);

/* Also sets the viewport and scissor. */
void pipeline_bind(VkCommandBuffer commands, VkPipeline pipeline, VkRect2D area);
