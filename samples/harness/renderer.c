#include "renderer.h"

#include "support.h"

static const VkFormat OUTPUT_FORMATS[] = {
    [DUMP_DEPTH] = VK_FORMAT_R32_SFLOAT,
    [DUMP_NORMAL] = VK_FORMAT_R32G32B32A32_SFLOAT,
    [DUMP_THICKNESS] = VK_FORMAT_R32_SFLOAT,
    [DUMP_RAIN] = VK_FORMAT_R32G32B32A32_SFLOAT,
};

static void create_images(Renderer *renderer, VkExtent2D size) {
    const Gpu *gpu = renderer->gpu;
    const VkPhysicalDeviceLimits *limits = &gpu->properties.limits;
    if (size.width > limits->maxFramebufferWidth || size.height > limits->maxFramebufferHeight)
        fail("--size: %ux%u is more than this device's limit of %ux%u", size.width, size.height,
             limits->maxFramebufferWidth, limits->maxFramebufferHeight);

    const VkImageUsageFlags target = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
    /* Storage usage is optional; it saves Mizzle a draw. */
    renderer->color =
        image_create(gpu, SCENE_COLOR_FORMAT, size, target | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT);
    renderer->depth = image_create(gpu, SCENE_DEPTH_FORMAT, size,
                                   VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
    for (DumpKind kind = 0; kind < COUNT_OF(renderer->outputs); kind++)
        if (options_want_dump(renderer->options, kind))
            renderer->outputs[kind] =
                image_create(gpu, OUTPUT_FORMATS[kind], size, target | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    renderer->targets = framebuffer_create(gpu, &renderer->scene.pass, &renderer->color, &renderer->depth);
    renderer->targets.far_depth = renderer->options->reversed_z ? 0 : 1;
    if (options_draw_mesh(renderer->options))
        renderer->mesh = mesh_pass_create(gpu, renderer->options,
                                          (MeshTargets){&renderer->color, &renderer->outputs[DUMP_DEPTH],
                                                        &renderer->outputs[DUMP_NORMAL], &renderer->depth});
}

static void destroy_images(Renderer *renderer) {
    mesh_pass_destroy(renderer->gpu, &renderer->mesh);
    framebuffer_destroy(renderer->gpu, &renderer->targets);
    image_destroy(renderer->gpu, &renderer->color);
    image_destroy(renderer->gpu, &renderer->depth);
    for (size_t kind = 0; kind < COUNT_OF(renderer->outputs); kind++)
        image_destroy(renderer->gpu, &renderer->outputs[kind]);
}

void renderer_create(Renderer *renderer, const Gpu *gpu, const Options *options, const Sequence *sequence) {
    *renderer = (Renderer){.gpu = gpu, .options = options, .drawing = drawing_create(gpu, options, sequence)};
    renderer->scene = scene_create(gpu, options->scene, sequence);
    create_images(renderer, (VkExtent2D){options->width, options->height});
    for (int slot = 0; slot < FRAMES_IN_FLIGHT; slot++) {
        VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
        CHECK(vkCreateFence(gpu->device, &fence, NULL, &renderer->fences[slot]));
        renderer->commands[slot] = gpu_allocate_commands(gpu);
    }
}

void renderer_destroy(Renderer *renderer) {
    renderer_finish(renderer);
    drawing_destroy(&renderer->drawing);
    destroy_images(renderer);
    scene_destroy(renderer->gpu, &renderer->scene);
    for (int slot = 0; slot < FRAMES_IN_FLIGHT; slot++)
        vkDestroyFence(renderer->gpu->device, renderer->fences[slot], NULL);
}

void renderer_resize(Renderer *renderer, VkExtent2D size) {
    renderer_finish(renderer);
    destroy_images(renderer);
    create_images(renderer, size);
}

static void wait_for_oldest_frame(Renderer *renderer) {
    VkFence *fence = &renderer->fences[renderer->finished_frame % FRAMES_IN_FLIGHT];
    CHECK(vkWaitForFences(renderer->gpu->device, 1, fence, VK_TRUE, UINT64_MAX));
    CHECK(vkResetFences(renderer->gpu->device, 1, fence));
    renderer->finished_frame++;
}

uint32_t renderer_next_slot(Renderer *renderer) {
    if (renderer->submitted_frame - renderer->finished_frame == FRAMES_IN_FLIGHT) wait_for_oldest_frame(renderer);
    return renderer->submitted_frame % FRAMES_IN_FLIGHT;
}

void renderer_finish(Renderer *renderer) {
    while (renderer->finished_frame < renderer->submitted_frame) wait_for_oldest_frame(renderer);
}

VkCommandBuffer renderer_draw(Renderer *renderer, const Particles *particles, const Camera *camera, double seconds) {
    drawing_push(&renderer->drawing, particles, camera, seconds);

    VkCommandBuffer commands = renderer->commands[renderer_next_slot(renderer)];
    gpu_begin_commands(commands);
    scene_record(&renderer->scene, commands, &renderer->targets, camera);
    for (size_t kind = 0; kind < COUNT_OF(renderer->outputs); kind++)
        if (renderer->outputs[kind].handle) image_clear(commands, &renderer->outputs[kind]);

    DrawingFrame frame = {
        .commands = commands,
        .frame = renderer->submitted_frame + 1,
        .finished_frame = renderer->finished_frame,
        .camera = camera,
        .sky = renderer->scene.sky.cube.handle ? &renderer->scene.sky : NULL,
        .color = &renderer->color,
        .depth = &renderer->depth,
        .depth_output = &renderer->outputs[DUMP_DEPTH],
        .normal_output = &renderer->outputs[DUMP_NORMAL],
        .thickness_output = &renderer->outputs[DUMP_THICKNESS],
        .rain_output = &renderer->outputs[DUMP_RAIN],
    };
    if (renderer->mesh.pipeline) {
        MizzleRecordDesc record = drawing_describe(&renderer->drawing, &frame);
        mesh_pass_record(renderer->gpu, &renderer->mesh, &renderer->drawing, &record);
    }
    renderer->record_milliseconds = drawing_record(&renderer->drawing, &frame);
    return commands;
}

void renderer_submit(Renderer *renderer, VkSemaphore wait, VkSemaphore signal) {
    uint32_t slot = renderer->submitted_frame++ % FRAMES_IN_FLIGHT;
    CHECK(vkEndCommandBuffer(renderer->commands[slot]));
    const VkPipelineStageFlags wait_stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .waitSemaphoreCount = wait ? 1 : 0,
                           .pWaitSemaphores = &wait,
                           .pWaitDstStageMask = &wait_stage,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &renderer->commands[slot],
                           .signalSemaphoreCount = signal ? 1 : 0,
                           .pSignalSemaphores = &signal};
    CHECK(vkQueueSubmit(renderer->gpu->queue, 1, &submit, renderer->fences[slot]));
}
