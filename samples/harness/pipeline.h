/* Graphics pipelines that draw triangles of either winding, write depth and do not blend. */
#pragma once

#include "gpu.h"

enum { MAX_COLOR_TARGETS = 3 };

typedef struct {
    const uint32_t *code;
    size_t size; /* in bytes */
} Spirv;

#define SPIRV(array) ((Spirv){(array), sizeof(array)})

typedef struct {
    Spirv vertex_shader, fragment_shader;
    const VkVertexInputAttributeDescription *attributes;
    uint32_t attribute_count, vertex_size;
    VkCompareOp depth_test;
    uint32_t color_count;
    VkPipelineLayout layout;
    VkRenderPass render_pass;
} PipelineDescription;

VkPipeline pipeline_create(const Gpu *gpu, const PipelineDescription *description);

/* Also sets the viewport and scissor to a whole target. */
void pipeline_bind(VkCommandBuffer commands, VkPipeline pipeline, VkExtent2D size);
