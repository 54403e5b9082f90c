#include "drawing.h"

#include <string.h>

#include "support.h"

static void require(MizzleResult result) {
    if (result != MIZZLE_RESULT_OK) fail("Mizzle: %s", mizzle_last_error());
}

static MizzleContext create_context(const Gpu *gpu) {
    if (mizzle_abi_version() != MIZZLE_ABI_VERSION)
        fail("the library has ABI %u but the harness was built for %d; run 'cargo xtask build'", mizzle_abi_version(),
             MIZZLE_ABI_VERSION);
    MizzleContextDesc description;
    require(mizzle_context_desc_init(&description, sizeof description));
    description.vulkan.get_instance_proc_addr = vkGetInstanceProcAddr;
    description.vulkan.instance = gpu->instance;
    description.vulkan.physical_device = gpu->physical_device;
    description.vulkan.device = gpu->device;
    description.vulkan.enabled_features = &gpu->features.features;
    description.vulkan.api_version = gpu->api_version;
    description.vulkan.queue_family_index = gpu->queue_family;
    description.vulkan.debug_utils = gpu->messenger != VK_NULL_HANDLE;
    MizzleContext context;
    require(mizzle_context_create(&description, &context));
    return context;
}

static MizzleLook create_look(MizzleContext context, const Options *options) {
    MizzleLook look;
    if (options->draw == DRAW_FLUID) {
        MizzleFluidLook fluid;
        require(mizzle_fluid_look_init(&fluid, sizeof fluid));
        if (options->radius_scale) fluid.radius_scale = (float)options->radius_scale;
        if (options->has_smoothing) fluid.smoothing = (float)options->smoothing;
        require(mizzle_look_create_fluid(context, &fluid, &look));
    } else {
        MizzleImpostorLook impostor;
        require(mizzle_impostor_look_init(&impostor, sizeof impostor));
        impostor.shape = options->draw == DRAW_SPHERES ? MIZZLE_IMPOSTOR_SHAPE_SPHERE : MIZZLE_IMPOSTOR_SHAPE_ELLIPSOID;
        if (options->radius_scale) impostor.radius_scale = (float)options->radius_scale;
        require(mizzle_look_create_impostor(context, &impostor, &look));
    }
    return look;
}

Drawing drawing_create(const Gpu *gpu, const Options *options) {
    Drawing drawing = {.context = create_context(gpu)};

    require(mizzle_actor_desc_init(&drawing.actor_settings, sizeof drawing.actor_settings));
    drawing.actor_settings.look = create_look(drawing.context, options);
    if (options->has_color) memcpy(drawing.actor_settings.color, options->color, sizeof options->color);
    require(mizzle_actor_create(drawing.context, &drawing.actor_settings, &drawing.actor));

    MizzleViewDesc view;
    require(mizzle_view_desc_init(&view, sizeof view));
    view.culling = !options->no_culling;
    view.timing = options->stats;
    require(mizzle_view_create(drawing.context, &view, &drawing.view));
    return drawing;
}

void drawing_destroy(Drawing *drawing) { require(mizzle_context_destroy(drawing->context)); }

static void store_doubles(double to[3], Vector from) {
    to[0] = from.x;
    to[1] = from.y;
    to[2] = from.z;
}

void drawing_push(Drawing *drawing, const Particles *particles) {
    MizzleParticles arrays;
    require(mizzle_particles_init(&arrays, sizeof arrays));
    arrays.count = particles->count;
    arrays.positions.data = particles->positions;
    arrays.radii.data = particles->radii;
    arrays.radius = particles->radius;
    arrays.colors.data = particles->colors;
    arrays.velocities.data = particles->velocities;
    for (int axis = 0; particles->anisotropy && axis < 3; axis++)
        arrays.axes[axis] = (MizzleArray){particles->anisotropy[0][axis], sizeof particles->anisotropy[0]};

    store_doubles(drawing->actor_settings.translation, particles->origin);
    require(mizzle_actor_update(drawing->context, drawing->actor, &drawing->actor_settings));
    require(mizzle_actor_push(drawing->context, drawing->actor, &arrays));
    require(mizzle_commit(drawing->context));
}

static void describe_image(MizzleImage *description, const Image *image) {
    if (!image->handle) return;
    description->image = image->handle;
    description->format = image->format;
    description->usage = image->usage;
    description->width = image->size.width;
    description->height = image->size.height;
    description->mip_count = image->mip_count;
    description->entry_layout = image->layout;
}

static void describe_sky(MizzleRecordDesc *record, const Sky *sky) {
    describe_image(&record->environment, &sky->cube);
    store_floats(record->lighting.light_direction, sky->sun_direction);
    store_floats(record->lighting.light_color, sky->sun_color);
    for (int term = 0; term < 9; term++) store_floats(record->lighting.ambient[term], sky->ambient[term]);
}

double drawing_record(const Drawing *drawing, const DrawingFrame *frame) {
    MizzleRecordDesc record;
    require(mizzle_record_desc_init(&record, sizeof record));
    record.view = drawing->view;
    record.command_buffer = frame->commands;
    record.frame = frame->frame;
    record.finished_frame = frame->finished_frame;

    VkExtent2D size = frame->color->size;
    store_doubles(record.camera.origin, frame->camera->eye);
    camera_view_matrix(frame->camera, record.camera.view);
    camera_projection_matrix(frame->camera, (double)size.width / size.height, record.camera.projection);
    record.camera.reversed_z = frame->camera->reversed_z;

    if (frame->sky) describe_sky(&record, frame->sky);
    describe_image(&record.color_target, frame->color);
    describe_image(&record.depth_target, frame->depth);
    describe_image(&record.depth_output, frame->depth_output);
    describe_image(&record.normal_output, frame->normal_output);
    describe_image(&record.thickness_output, frame->thickness_output);

    double start = now_in_milliseconds();
    require(mizzle_record(drawing->context, &record));
    return now_in_milliseconds() - start;
}

MizzleViewStats drawing_statistics(const Drawing *drawing, uint64_t finished_frame) {
    MizzleViewStats statistics;
    require(mizzle_frame_finished(drawing->context, finished_frame));
    require(mizzle_view_stats(drawing->context, drawing->view, &statistics, sizeof statistics));
    return statistics;
}
