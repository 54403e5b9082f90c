#include "drawing.h"

#include <string.h>

#include "look.h"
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

Drawing drawing_create(const Gpu *gpu, const Options *options) {
    Drawing drawing = {.context = create_context(gpu)};
    if (options->has_rain) drawing.lens = create_lens(drawing.context, options);
    for (ViewName name = 0; name < VIEW_COUNT; name++) {
        MizzleViewDesc view;
        require(mizzle_view_desc_init(&view, sizeof view));
        view.lens = drawing.lens;
        view.culling = !options->no_culling;
        view.timing = options->stats;
        require(mizzle_view_create(drawing.context, &view, &drawing.views[name]));
    }
    return drawing;
}

void drawing_destroy(Drawing *drawing) { require(mizzle_context_destroy(drawing->context)); }

void drawing_commit(const Drawing *drawing, double seconds) {
    if (drawing->lens.id) require(mizzle_lens_advance(drawing->context, drawing->lens, seconds));
    require(mizzle_commit(drawing->context));
}

void drawing_aim(const Drawing *drawing, MizzleRecordDesc *record, ViewName view, const Camera *camera, VkRect2D area) {
    record->view = drawing->views[view];
    record->viewport = (MizzleViewport){area.offset.x, area.offset.y, area.extent.width, area.extent.height};
    store_doubles(record->camera.origin, camera->eye);
    camera_view_matrix(camera, record->camera.view);
    camera_projection_matrix(camera, (double)area.extent.width / area.extent.height, record->camera.projection);
    record->camera.reversed_z = camera->reversed_z;
}

void drawing_describe_image(MizzleImage *description, const Image *image) {
    if (!image->handle) return;
    description->image = image->handle;
    description->format = image->format;
    description->usage = image->usage;
    description->width = image->size.width;
    description->height = image->size.height;
    description->mip_count = image->mip_count;
    description->entry_layout = image->layout;
}

MizzleLentBuffer drawing_describe_buffer(uint64_t name, const Buffer *buffer) {
    return (MizzleLentBuffer){name, {buffer->handle, buffer->size, buffer->usage}};
}

MizzleContainer drawing_describe_container(Vessel vessel, Vector origin) {
    static const MizzleContainerShape SHAPES[] = {
        [VESSEL_BOX] = MIZZLE_CONTAINER_SHAPE_BOX,
        [VESSEL_CYLINDER] = MIZZLE_CONTAINER_SHAPE_CYLINDER,
        [VESSEL_SPHERE] = MIZZLE_CONTAINER_SHAPE_SPHERE,
    };
    Vector size = vessel.half_size;
    MizzleContainer container = {.shape = SHAPES[vessel.shape],
                                 .axes = {[0] = (float)size.x, [4] = (float)size.y, [8] = (float)size.z}};
    store_floats(container.centre, subtract(vessel.centre, origin));
    return container;
}

double drawing_record(const Drawing *drawing, const MizzleRecordDesc *record) {
    double start = now_in_milliseconds();
    require(mizzle_record(drawing->context, record));
    return now_in_milliseconds() - start;
}

static void add_pass(MizzleViewStats *total, const MizzlePassStats *pass) {
    uint32_t index = 0;
    while (index < total->pass_count && strcmp(total->passes[index].name, pass->name) != 0) index++;
    if (index < total->pass_count) total->passes[index].gpu_ms += pass->gpu_ms;
    else if (index < MIZZLE_MAX_PASSES) total->passes[total->pass_count++] = *pass;
}

MizzleViewStats drawing_statistics(const Drawing *drawing, uint64_t finished_frame) {
    MizzleViewStats total, other;
    require(mizzle_frame_finished(drawing->context, finished_frame));
    require(mizzle_view_stats(drawing->context, drawing->views[VIEW_EYE], &total, sizeof total));
    for (ViewName name = VIEW_EYE + 1; name < VIEW_COUNT; name++) {
        require(mizzle_view_stats(drawing->context, drawing->views[name], &other, sizeof other));
        total.gpu_ms += other.gpu_ms;
        for (uint32_t pass = 0; pass < other.pass_count; pass++) add_pass(&total, &other.passes[pass]);
    }
    return total;
}
