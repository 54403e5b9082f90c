#include "drawing.h"

#include <string.h>

#include "support.h"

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

static MizzleLens create_lens(MizzleContext context, const Options *options) {
    MizzleLensDesc description;
    require(mizzle_lens_desc_init(&description, sizeof description));
    description.amount = (float)options->rain;
    description.seed = options->seed;
    MizzleLens lens;
    require(mizzle_lens_create(context, &description, &lens));
    return lens;
}

Drawing drawing_create(const Gpu *gpu, const Options *options, const Sequence *sequence) {
    Drawing drawing = {.context = create_context(gpu), .drawn_radius = sequence->typical_reach};
    drawing.look = look_create(drawing.context, options);

    require(mizzle_actor_desc_init(&drawing.actor_settings, sizeof drawing.actor_settings));
    drawing.actor_settings.look = drawing.look.handle;
    if (options_draw_mesh(options)) drawing.actor_settings.layers = 0;
    if (options->has_color) memcpy(drawing.actor_settings.color, options->color, sizeof options->color);
    require(mizzle_actor_create(drawing.context, &drawing.actor_settings, &drawing.actor));

    if (options->has_rain) drawing.lens = create_lens(drawing.context, options);

    MizzleViewDesc view;
    require(mizzle_view_desc_init(&view, sizeof view));
    view.lens = drawing.lens;
    view.culling = !options->no_culling;
    view.timing = options->stats;
    require(mizzle_view_create(drawing.context, &view, &drawing.view));
    return drawing;
}

void drawing_destroy(Drawing *drawing) {
    require(mizzle_context_destroy(drawing->context));
    look_free(&drawing->look);
}

static void store_doubles(double to[3], Vector from) {
    to[0] = from.x;
    to[1] = from.y;
    to[2] = from.z;
}

void drawing_push(Drawing *drawing, const Particles *particles, const Camera *camera, double seconds) {
    MizzleParticles arrays;
    require(mizzle_particles_init(&arrays, sizeof arrays));
    arrays.count = particles->count;
    arrays.positions.data = particles->positions;
    arrays.radii.data = particles->radii;
    arrays.radius = particles->radius;
    arrays.colors.data = particles->colors;
    arrays.velocities.data = particles->velocities;
    arrays.rotations.data = particles->rotations;
    arrays.frames.data = particles->frames;
    for (int axis = 0; particles->anisotropy && axis < 3; axis++)
        arrays.axes[axis] = (MizzleArray){particles->anisotropy[0][axis], sizeof particles->anisotropy[0]};

    store_doubles(drawing->actor_settings.translation, particles->origin);
    require(mizzle_actor_update(drawing->context, drawing->actor, &drawing->actor_settings));
    require(mizzle_actor_push(drawing->context, drawing->actor, &arrays));

    drawing->time += seconds;
    look_animate(drawing->context, &drawing->look, drawing->time, drawing->drawn_radius, camera->eye);
    if (drawing->lens.id) require(mizzle_lens_advance(drawing->context, drawing->lens, seconds));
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

MizzleRecordDesc drawing_describe(const Drawing *drawing, const DrawingFrame *frame) {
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
    describe_image(&record.rain_output, frame->rain_output);
    return record;
}

double drawing_record(const Drawing *drawing, const DrawingFrame *frame) {
    MizzleRecordDesc record = drawing_describe(drawing, frame);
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
