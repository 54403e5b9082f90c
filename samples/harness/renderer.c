#include "renderer.h"

#include "lighting.h"
#include "support.h"

static const VkFormat OUTPUT_FORMATS[] = {
    [DUMP_DEPTH] = VK_FORMAT_R32_SFLOAT,           [DUMP_NORMAL] = VK_FORMAT_R32G32B32A32_SFLOAT,
    [DUMP_THICKNESS] = VK_FORMAT_R32_SFLOAT,       [DUMP_RAIN] = VK_FORMAT_R32G32B32A32_SFLOAT,
    [DUMP_MOTION] = VK_FORMAT_R32G32B32A32_SFLOAT,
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

static void create_actors(Renderer *renderer) {
    MizzleContext context = renderer->drawing.context;
    renderer->look = look_create(context, renderer->options);
    if (renderer->options->scene == SCENE_LIVE) {
        renderer->live = live_create(renderer->gpu, context, renderer->look.handle, renderer->options);
        return;
    }
    renderer->bodies = bodies_create(context, renderer->look.handle, renderer->sequence);
    renderer->drawing.main_actor = renderer->bodies.bodies[0].actor;
}

void renderer_create(Renderer *renderer, const Gpu *gpu, const Options *options, const Sequence *sequence) {
    *renderer = (Renderer){.gpu = gpu, .options = options, .sequence = sequence};
    renderer->drawing = drawing_create(gpu, options);
    create_actors(renderer);
    renderer->shadows = shadows_create(gpu, options);
    renderer->scene = scene_create(gpu, sequence, &renderer->shadows);
    if (options->shadows) {
        renderer->shadow_targets = framebuffer_create(gpu, &renderer->scene.casters, NULL, &renderer->shadows.atlas);
        renderer->shadow_targets.far_depth = 1;
    }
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
    look_free(&renderer->look);
    bodies_destroy(renderer->gpu, &renderer->bodies);
    live_destroy(renderer->gpu, &renderer->live);
    destroy_images(renderer);
    framebuffer_destroy(renderer->gpu, &renderer->shadow_targets);
    image_destroy(renderer->gpu, &renderer->shadows.atlas);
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

/* Gives Mizzle the frame's particles, and returns what all of the frame's record calls have in common. */
static MizzleRecordDesc begin_frame(Renderer *renderer, const Particles *particles, const Camera *camera, double time) {
    MizzleRecordDesc record;
    require(mizzle_record_desc_init(&record, sizeof record));
    uint32_t slot = renderer_next_slot(renderer);
    record.command_buffer = renderer->commands[slot];
    record.frame = renderer->submitted_frame + 1;
    record.finished_frame = renderer->finished_frame;
    gpu_begin_commands(record.command_buffer);

    if (renderer->options->scene == SCENE_LIVE) {
        live_advance(&renderer->live, record.command_buffer, time);
        record.buffers = &renderer->live.lent;
        record.buffer_count = 1;
    } else {
        bodies_push(renderer->gpu, &renderer->bodies, particles, slot);
        record.buffers = renderer->bodies.lent;
        record.buffer_count = renderer->bodies.lent_count;
    }
    look_animate(renderer->drawing.context, &renderer->look, time, renderer->sequence->typical_reach, camera->eye);
    drawing_commit(&renderer->drawing, time - renderer->time);
    renderer->time = time;
    renderer->record_milliseconds = 0;
    return record;
}

/* The props and then the particles, into each cascade. */
static void cast_shadows(Renderer *renderer, MizzleRecordDesc record, const Camera *camera) {
    Shadows *shadows = &renderer->shadows;
    lighting_describe(&record, renderer->sequence, &renderer->scene.sky, camera->eye);
    shadows_fit(shadows, camera, renderer->sequence->subject, normalize(load_floats(record.lighting.light_direction)));
    scene_update(&renderer->scene, record.command_buffer, &record.lighting, renderer->time);
    record.stages = (MizzleStages){.shadow = true};
    for (uint32_t cascade = 0; cascade < CASCADE_COUNT; cascade++) {
        SceneView view = {record.command_buffer, &renderer->shadow_targets, shadows_tile(shadows, cascade),
                          &shadows->cameras[cascade]};
        scene_record_casters(&renderer->scene, &view);
        drawing_aim(&renderer->drawing, &record, VIEW_CASCADE + cascade, view.camera, view.area);
        drawing_describe_image(&record.depth_target, &shadows->atlas);
        renderer->record_milliseconds += drawing_record(&renderer->drawing, &record);
    }
}

static void describe_targets(MizzleRecordDesc *record, const Renderer *renderer) {
    drawing_describe_image(&record->color_target, &renderer->color);
    drawing_describe_image(&record->depth_target, &renderer->depth);
    drawing_describe_image(&record->depth_output, &renderer->outputs[DUMP_DEPTH]);
    drawing_describe_image(&record->normal_output, &renderer->outputs[DUMP_NORMAL]);
    drawing_describe_image(&record->thickness_output, &renderer->outputs[DUMP_THICKNESS]);
    drawing_describe_image(&record->rain_output, &renderer->outputs[DUMP_RAIN]);
    drawing_describe_image(&record->motion_output, &renderer->outputs[DUMP_MOTION]);
}

/* In pixels, right and up. */
static void describe_motion(MizzleCamera *description, const SceneView *view, const Camera *before, double fps) {
    VkExtent2D size = view->area.extent;
    camera_clip_matrix(before, (double)size.width / size.height, view->camera->eye,
                       description->previous_view_projection);
    description->frame_seconds = (float)(1 / fps);
    description->motion_scale[0] = (float)size.width;
    description->motion_scale[1] = -(float)size.height;
}

static void draw_eye(Renderer *renderer, MizzleRecordDesc record, ViewName name, const Camera *head) {
    const Options *options = renderer->options;
    Camera camera = *head, before = renderer->last_camera;
    SceneView view = {record.command_buffer, &renderer->targets, {.extent = renderer->color.size}, &camera};
    if (options->stereo) {
        bool right = name == VIEW_RIGHT_EYE;
        camera = camera_for_eye(&camera, right);
        before = camera_for_eye(&before, right);
        view.area.extent.width = (renderer->color.size.width + 1) / 2;
        view.area.offset.x = right ? (int32_t)renderer->color.size.width / 2 : 0;
    }
    drawing_aim(&renderer->drawing, &record, name, &camera, view.area);
    if (renderer->outputs[DUMP_MOTION].handle) describe_motion(&record.camera, &view, &before, options->fps);
    lighting_describe(&record, renderer->sequence, &renderer->scene.sky, camera.eye);
    if (options->shadows) lighting_receive_shadows(&record, &renderer->shadows, camera.eye);

    scene_update(&renderer->scene, view.commands, &record.lighting, renderer->time);
    scene_record(&renderer->scene, &view);
    scene_record_glass(&renderer->scene, &view, GLASS_FAR);
    if (renderer->mesh.pipeline) mesh_pass_record(renderer->gpu, &renderer->mesh, &renderer->drawing, &record);

    /* The container's near walls come between the particles and the rain. */
    bool rain_waits = options->has_rain && renderer->scene.glass.pipeline;
    record.stages.screen = !rain_waits;
    describe_targets(&record, renderer);
    renderer->record_milliseconds += drawing_record(&renderer->drawing, &record);
    scene_record_glass(&renderer->scene, &view, GLASS_NEAR);
    record.stages = (MizzleStages){.screen = true};
    if (rain_waits) renderer->record_milliseconds += drawing_record(&renderer->drawing, &record);
}

VkCommandBuffer renderer_draw(Renderer *renderer, const Particles *particles, const Camera *camera, double time) {
    if (renderer->time == 0) renderer->last_camera = *camera;
    MizzleRecordDesc record = begin_frame(renderer, particles, camera, time);
    VkCommandBuffer commands = record.command_buffer;
    for (size_t kind = 0; kind < COUNT_OF(renderer->outputs); kind++)
        if (renderer->outputs[kind].handle) image_clear(commands, &renderer->outputs[kind]);

    if (renderer->options->shadows) cast_shadows(renderer, record, camera);
    image_transition(commands, &renderer->shadows.atlas, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    draw_eye(renderer, record, VIEW_EYE, camera);
    if (renderer->options->stereo) draw_eye(renderer, record, VIEW_RIGHT_EYE, camera);
    renderer->last_camera = *camera;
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
