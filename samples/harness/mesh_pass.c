#include "mesh_pass.h"

#include <stdlib.h>
#include <string.h>

#include "look.h"
#include "mesh_ellipsoid.frag.h"
#include "mesh_ellipsoid.vert.h"
#include "mesh_sphere.frag.h"
#include "mesh_sphere.vert.h"
#include "pipeline.h"
#include "support.h"

/* The block of shaders/mesh_frame.glsl. */
typedef struct {
    float view[16], projection[16];
    float light_direction[3];
    VkBool32 reversed_z;
    float light_color[3], padding;
    float ambient[9][4];
} MeshUniforms;

static const VkVertexInputAttributeDescription ATTRIBUTES[] = {
    {0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(MizzleMeshVertex, position)},
    {1, 0, VK_FORMAT_R32_SFLOAT, offsetof(MizzleMeshVertex, radius)},
    {2, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(MizzleMeshVertex, corner)},
    {3, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(MizzleMeshVertex, color)},
    {4, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(MizzleMeshVertex, t0)},
    {5, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(MizzleMeshVertex, t1)},
    {6, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(MizzleMeshVertex, t2)},
};

static void reserve(const Gpu *gpu, Buffer *buffer, size_t size, VkBufferUsageFlags usage) {
    if (buffer->size >= size) return;
    buffer_destroy(gpu, buffer);
    *buffer = buffer_create(gpu, size, usage);
}

/* Has Mizzle write the mesh straight into mapped buffers, and returns the number of indices. */
static uint32_t write_mesh(const Gpu *gpu, MeshFrame *frame, const Drawing *drawing, const MizzleCamera *camera) {
    MizzleMeshCounts counts;
    require(mizzle_mesh_count(drawing->context, drawing->main_actor, &counts));
    reserve(gpu, &frame->vertices, counts.vertices * sizeof(MizzleMeshVertex), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    reserve(gpu, &frame->indices, counts.indices * sizeof(uint32_t), VK_BUFFER_USAGE_INDEX_BUFFER_BIT);

    MizzleMeshDesc mesh;
    require(mizzle_mesh_desc_init(&mesh, sizeof mesh));
    mesh.actor = drawing->main_actor;
    memcpy(mesh.origin, camera->origin, sizeof mesh.origin);
    mesh.vertices = frame->vertices.data;
    mesh.vertex_capacity = counts.vertices;
    mesh.indices = frame->indices.data;
    mesh.index_capacity = counts.indices;
    require(mizzle_mesh_write(drawing->context, &mesh, &counts));
    return counts.indices;
}

static void write_uniforms(MeshUniforms *uniforms, const MizzleCamera *camera, const MizzleLighting *lighting) {
    memcpy(uniforms->view, camera->view, sizeof camera->view);
    memcpy(uniforms->projection, camera->projection, sizeof camera->projection);
    uniforms->reversed_z = camera->reversed_z;
    store_floats(uniforms->light_direction, normalize(load_floats(lighting->light_direction)));
    memcpy(uniforms->light_color, lighting->light_color, sizeof lighting->light_color);
    for (int term = 0; term < 9; term++)
        memcpy(uniforms->ambient[term], lighting->ambient[term], sizeof lighting->ambient[term]);
}

void mesh_pass_record(const Gpu *gpu, MeshPass *pass, const Drawing *drawing, const MizzleRecordDesc *record) {
    MeshFrame *frame = &pass->frames[record->frame % FRAMES_IN_FLIGHT];
    uint32_t index_count = write_mesh(gpu, frame, drawing, &record->camera);
    if (index_count == 0) return;
    write_uniforms(frame->uniforms.data, &record->camera, &record->lighting);

    VkCommandBuffer commands = record->command_buffer;
    MeshTargets targets = pass->targets;
    Image *colors[] = {targets.color, targets.distance, targets.normal};
    for (size_t index = 0; index < COUNT_OF(colors); index++)
        if (colors[index]->handle) image_transition(commands, colors[index], VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    image_transition(commands, targets.depth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);

    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = pass->render_pass,
                                   .framebuffer = pass->framebuffer,
                                   .renderArea.extent = targets.color->size};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    pipeline_bind(commands, pass->pipeline, (VkRect2D){.extent = targets.color->size});
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pass->layout, 0, 1, &frame->descriptor_set, 0,
                            NULL);
    vkCmdBindVertexBuffers(commands, 0, 1, &frame->vertices.handle, &(VkDeviceSize){0});
    vkCmdBindIndexBuffer(commands, frame->indices.handle, 0, VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(commands, index_count, 1, 0, 0, 0);
    vkCmdEndRenderPass(commands);
}

/* The pass keeps what its targets hold. */
static void create_render_pass(const Gpu *gpu, MeshPass *pass) {
    enum { COLOR_COUNT = 3, TARGET_COUNT };
    const MeshTargets *targets = &pass->targets;
    const Image *images[TARGET_COUNT] = {targets->color, targets->distance, targets->normal, targets->depth};
    VkAttachmentReference references[TARGET_COUNT];
    VkAttachmentDescription attachments[TARGET_COUNT];
    VkImageView views[TARGET_COUNT];
    uint32_t count = 0;
    for (int index = 0; index < TARGET_COUNT; index++) {
        VkImageLayout layout = index < COLOR_COUNT ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
                                                   : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
        references[index] = (VkAttachmentReference){images[index]->handle ? count : VK_ATTACHMENT_UNUSED, layout};
        if (!images[index]->handle) continue;
        attachments[count] = (VkAttachmentDescription){.format = images[index]->format,
                                                       .samples = VK_SAMPLE_COUNT_1_BIT,
                                                       .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                                                       .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                                       .initialLayout = layout,
                                                       .finalLayout = layout};
        views[count++] = images[index]->view;
    }
    VkSubpassDescription subpass = {.colorAttachmentCount = COLOR_COUNT,
                                    .pColorAttachments = references,
                                    .pDepthStencilAttachment = &references[COLOR_COUNT]};
    VkRenderPassCreateInfo render_pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                          .attachmentCount = count,
                                          .pAttachments = attachments,
                                          .subpassCount = 1,
                                          .pSubpasses = &subpass};
    CHECK(vkCreateRenderPass(gpu->device, &render_pass, NULL, &pass->render_pass));
    VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = pass->render_pass,
                                           .attachmentCount = count,
                                           .pAttachments = views,
                                           .width = targets->color->size.width,
                                           .height = targets->color->size.height,
                                           .layers = 1};
    CHECK(vkCreateFramebuffer(gpu->device, &framebuffer, NULL, &pass->framebuffer));
}

static void create_bindings(const Gpu *gpu, MeshPass *pass) {
    VkDescriptorSetLayoutBinding binding = {.descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
                                            .descriptorCount = 1,
                                            .stageFlags = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT};
    VkDescriptorSetLayoutCreateInfo set_layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &binding};
    CHECK(vkCreateDescriptorSetLayout(gpu->device, &set_layout, NULL, &pass->set_layout));
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &pass->set_layout};
    CHECK(vkCreatePipelineLayout(gpu->device, &layout, NULL, &pass->layout));
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = FRAMES_IN_FLIGHT,
                                       .poolSizeCount = 1,
                                       .pPoolSizes = &(VkDescriptorPoolSize){binding.descriptorType, FRAMES_IN_FLIGHT}};
    CHECK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &pass->descriptor_pool));

    for (MeshFrame *frame = pass->frames; frame < pass->frames + FRAMES_IN_FLIGHT; frame++) {
        frame->uniforms = buffer_create(gpu, sizeof(MeshUniforms), VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
        VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pass->descriptor_pool,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &pass->set_layout};
        CHECK(vkAllocateDescriptorSets(gpu->device, &set, &frame->descriptor_set));
        VkDescriptorBufferInfo buffer = {frame->uniforms.handle, 0, VK_WHOLE_SIZE};
        VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = frame->descriptor_set,
                                      .descriptorCount = 1,
                                      .descriptorType = binding.descriptorType,
                                      .pBufferInfo = &buffer};
        vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    }
}

/* Replaces a shader by a file's, if there is a path. Returns the memory to free. */
static void *replace_shader(Spirv *shader, const char *option, const char *path) {
    enum { HEADER_SIZE = 20, MAGIC = 0x07230203 };
    if (!path) return NULL;
    uint32_t *code = read_file(option, path, &shader->size);
    if (shader->size < HEADER_SIZE || shader->size % 4 || code[0] != MAGIC) fail("%s: %s is not SPIR-V", option, path);
    shader->code = code;
    return code;
}

MeshPass mesh_pass_create(const Gpu *gpu, const Options *options, MeshTargets targets) {
    MeshPass pass = {.targets = targets};
    create_render_pass(gpu, &pass);
    create_bindings(gpu, &pass);

    bool spheres = options->draw == DRAW_MESH_SPHERES;
    PipelineDescription pipeline = {
        .vertex_shader = spheres ? SPIRV(MESH_SPHERE_VERT) : SPIRV(MESH_ELLIPSOID_VERT),
        .fragment_shader = spheres ? SPIRV(MESH_SPHERE_FRAG) : SPIRV(MESH_ELLIPSOID_FRAG),
        .attributes = ATTRIBUTES,
        .attribute_count = COUNT_OF(ATTRIBUTES),
        .vertex_size = sizeof(MizzleMeshVertex),
        .depth_test = options->reversed_z ? VK_COMPARE_OP_GREATER_OR_EQUAL : VK_COMPARE_OP_LESS_OR_EQUAL,
        .color_count = 3,
        .layout = pass.layout,
        .render_pass = pass.render_pass,
    };
    void *vertex_file = replace_shader(&pipeline.vertex_shader, "--mesh-vertex", options->mesh_vertex_path);
    void *fragment_file = replace_shader(&pipeline.fragment_shader, "--mesh-fragment", options->mesh_fragment_path);
    pass.pipeline = pipeline_create(gpu, &pipeline);
    free(vertex_file);
    free(fragment_file);
    return pass;
}

void mesh_pass_destroy(const Gpu *gpu, MeshPass *pass) {
    for (MeshFrame *frame = pass->frames; frame < pass->frames + FRAMES_IN_FLIGHT; frame++) {
        buffer_destroy(gpu, &frame->vertices);
        buffer_destroy(gpu, &frame->indices);
        buffer_destroy(gpu, &frame->uniforms);
    }
    vkDestroyPipeline(gpu->device, pass->pipeline, NULL);
    vkDestroyPipelineLayout(gpu->device, pass->layout, NULL);
    vkDestroyDescriptorPool(gpu->device, pass->descriptor_pool, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, pass->set_layout, NULL);
    vkDestroyFramebuffer(gpu->device, pass->framebuffer, NULL);
    vkDestroyRenderPass(gpu->device, pass->render_pass, NULL);
    *pass = (MeshPass){0};
}
