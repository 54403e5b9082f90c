/* A render pass that clears its targets and covers them with one fragment shader. */
#pragma once

#include "pipeline.h"
#include "resources.h"

typedef struct {
    Spirv shader; /* zeroed for a pass that only clears */
    uint32_t constants_size;
    VkFormat color_format;
    VkFormat depth_format; /* undefined for none */
} ScreenPassDescription;

typedef struct {
    ScreenPassDescription description;
    VkRenderPass render_pass;
    VkSampler sampler;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet descriptor_set;
    bool has_texture;
    VkPipelineLayout layout;
    VkPipeline pipeline;
} ScreenPass;

/* The images belong to the caller, and must neither move nor die first. */
typedef struct {
    VkFramebuffer handle;
    Image *color, *depth;
    float far_depth; /* what `depth` is cleared to */
} Framebuffer;

ScreenPass screen_pass_create(const Gpu *gpu, ScreenPassDescription description);
void screen_pass_destroy(const Gpu *gpu, ScreenPass *pass);

/* Sets the texture at binding 0. No frame that uses the pass may be in flight. */
void screen_pass_bind(const Gpu *gpu, ScreenPass *pass, const Image *texture);

/* Leaves the targets in their attachment layouts. */
void screen_pass_record(const ScreenPass *pass, VkCommandBuffer commands, const Framebuffer *targets,
                        const void *constants);

/* `depth` may be null. */
Framebuffer framebuffer_create(const Gpu *gpu, const ScreenPass *pass, Image *color, Image *depth);
void framebuffer_destroy(const Gpu *gpu, Framebuffer *framebuffer);
