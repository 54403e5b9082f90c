/* A render pass that covers part of its targets with one fragment shader. */
#pragma once

#include "bindings.h"
#include "pipeline.h"

enum { SLOT_PICTURE, SLOT_SHADOW_MAP, SLOT_UNIFORMS, SLOT_COUNT };

typedef struct {
    Spirv shader; /* zeroed for a pass that only clears */
    bool reads[SLOT_COUNT];
    uint32_t constants_size;
    uint32_t settings[SETTING_COUNT];
    VkFormat color_format, depth_format; /* undefined for none */
    bool overlay; /* blends over the targets, where it passes `overlay_test`; otherwise they are cleared */
    VkCompareOp overlay_test;
} ScreenPassDescription;

typedef struct {
    ScreenPassDescription description;
    VkRenderPass render_pass;
    Bindings bindings;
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

/* Leaves the targets in their attachment layouts. */
void screen_pass_record(const ScreenPass *pass, VkCommandBuffer commands, const Framebuffer *targets, VkRect2D area,
                        const void *constants);

/* Either image may be null. */
Framebuffer framebuffer_create(const Gpu *gpu, const ScreenPass *pass, Image *color, Image *depth);
void framebuffer_destroy(const Gpu *gpu, Framebuffer *framebuffer);
