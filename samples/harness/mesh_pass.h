/* Draws Mizzle's quad mesh with the host's own shaders, shaders/mesh_*. docs/own-shaders.md explains both. */
#pragma once

#include "drawing.h"

/* `distance` and `normal` are for dumps, and may be zeroed images. */
typedef struct {
    Image *color, *distance, *normal, *depth;
} MeshTargets;

/* What a frame in flight reads. */
typedef struct {
    Buffer vertices, indices, uniforms;
    VkDescriptorSet descriptor_set;
} MeshFrame;

/* A zeroed one may be destroyed. */
typedef struct {
    MeshTargets targets;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    MeshFrame frames[FRAMES_IN_FLIGHT];
} MeshPass;

MeshPass mesh_pass_create(const Gpu *gpu, const Options *options, MeshTargets targets);
void mesh_pass_destroy(const Gpu *gpu, MeshPass *pass);

/* Draws the actor as of the last commit, with the command buffer, frame, camera and lighting of `record`. */
void mesh_pass_record(const Gpu *gpu, MeshPass *pass, const Drawing *drawing, const MizzleRecordDesc *record);
