#include "look.h"

#include <stdlib.h>
#include <string.h>

#include "flipbook.h"
#include "support.h"

void require(MizzleResult result) {
    if (result != MIZZLE_RESULT_OK) fail("Mizzle: %s", mizzle_last_error());
}

MizzleFluidLook look_describe_fluid(const Options *options, uint32_t preset) {
    MizzleFluidLook fluid;
    require(mizzle_fluid_look_preset(&fluid, sizeof fluid, preset));
    fluid.depth_layers = options->layers;
    if (options->has_foam) fluid.foam = (float)options->foam;
    if (options->radius_scale) fluid.radius_scale = (float)options->radius_scale;
    if (options->has_refraction) fluid.refraction = (float)options->refraction;
    if (options->has_smoothing) fluid.smoothing = (float)options->smoothing;
    fluid.auto_anisotropy = options->auto_anisotropy;
    /* Only a surface that writes depth has motion vectors. */
    fluid.write_depth = options_want_dump(options, DUMP_MOTION);
    return fluid;
}

MizzleLook look_create_fluid(MizzleContext context, MizzleFluidLook fluid) {
    MizzleLook look;
    require(mizzle_look_create_fluid(context, &fluid, &look));
    return look;
}

static MizzleLook create_simple_fluid(MizzleContext context, const Options *options) {
    MizzleSimpleFluidLook fluid;
    require(mizzle_simple_fluid_look_init(&fluid, sizeof fluid));
    if (options->radius_scale) fluid.radius_scale = (float)options->radius_scale;
    if (options->has_refraction) fluid.refraction = (float)options->refraction;
    if (options->has_outline) fluid.outline_width = (float)options->outline;
    /* A colour that was asked for replaces the default blue. */
    if (options->has_color) store_floats(fluid.tint, splat(1));
    MizzleLook look;
    require(mizzle_look_create_simple_fluid(context, &fluid, &look));
    return look;
}

static MizzleLook create_impostor(MizzleContext context, const Options *options) {
    MizzleImpostorLook impostor;
    require(mizzle_impostor_look_init(&impostor, sizeof impostor));
    if (options->draw == DRAW_SPHERES) impostor.shape = MIZZLE_IMPOSTOR_SHAPE_SPHERE;
    if (options->radius_scale) impostor.radius_scale = (float)options->radius_scale;
    MizzleLook look;
    require(mizzle_look_create_impostor(context, &impostor, &look));
    return look;
}

MizzleTexture look_create_flipbook(MizzleContext context, bool premultiplied) {
    uint8_t *pixels = flipbook_paint(premultiplied);
    MizzleTextureDesc description;
    require(mizzle_texture_desc_init(&description, sizeof description));
    if (premultiplied) description.kind = MIZZLE_PIXEL_KIND_PREMULTIPLIED;
    description.width = description.height = FLIPBOOK_PIXELS;
    description.pixels = pixels;
    MizzleTexture texture;
    require(mizzle_texture_create(context, &description, &texture));
    free(pixels);
    return texture;
}

static MizzleLook create_soft(MizzleContext context, const Options *options) {
    static const MizzleSoftBlend BLENDS[] = {
        [BLEND_ALPHA] = MIZZLE_SOFT_BLEND_ALPHA,
        [BLEND_PREMULTIPLIED] = MIZZLE_SOFT_BLEND_PREMULTIPLIED,
        [BLEND_ADDITIVE] = MIZZLE_SOFT_BLEND_ADDITIVE,
        [BLEND_MULTIPLY] = MIZZLE_SOFT_BLEND_MULTIPLY,
    };
    MizzleSoftLook soft;
    require(mizzle_soft_look_init(&soft, sizeof soft));
    if (options->radius_scale) soft.radius_scale = (float)options->radius_scale;
    if (options->has_softness) soft.softness = (float)options->softness;
    soft.blend = BLENDS[options->blend];
    soft.lit = options->lit;
    soft.stretch = (float)options->stretch;
    soft.downsample = options->downsample;
    if (options->flipbook) {
        soft.texture = look_create_flipbook(context, options->blend == BLEND_PREMULTIPLIED);
        soft.flipbook_columns = soft.flipbook_rows = FLIPBOOK_SIDE;
    }
    MizzleLook look;
    require(mizzle_look_create_soft(context, &soft, &look));
    return look;
}

static MizzleLook create_any(MizzleContext context, const Options *options) {
    switch (options->draw) {
    case DRAW_FLUID: return look_create_fluid(context, look_describe_fluid(options, options->preset));
    case DRAW_SIMPLE_FLUID: return create_simple_fluid(context, options);
    case DRAW_SOFT: return create_soft(context, options);
    default: return create_impostor(context, options);
    }
}

Look look_create(MizzleContext context, const Options *options) {
    Look look = {.handle = create_any(context, options), .shading_path = options->shading_path};
    if (look.shading_path) {
        size_t size;
        look.shading = read_file("--shading", look.shading_path, &size);
        if (strlen(look.shading) != size) fail("--shading: %s is not text", look.shading_path);
    }
    return look;
}

void look_free(Look *look) { free(look->shading); }

void look_animate(MizzleContext context, const Look *look, double time, double drawn_radius, Vector eye) {
    if (!look->shading) return;
    float parameters[2][4] = {{(float)time, (float)drawn_radius}};
    store_floats(parameters[1], eye);
    MizzleShadingDesc shading;
    require(mizzle_shading_desc_init(&shading, sizeof shading));
    shading.source = look->shading;
    shading.parameters = parameters[0];
    shading.parameter_count = COUNT_OF(parameters);
    if (mizzle_look_set_shading(context, look->handle, &shading) != MIZZLE_RESULT_OK)
        fail("--shading: %s: %s", look->shading_path, mizzle_last_error());
}
