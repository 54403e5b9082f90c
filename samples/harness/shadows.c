#include "shadows.h"

/* Each cascade's width over the subject's. */
static const double WIDTHS[CASCADE_COUNT] = {0.55, 1.05};

/* How far towards the sun things cast shadows from, in the subject's half-sizes. */
static const double HEADROOM = 4;

Shadows shadows_create(const Gpu *gpu, const Options *options) {
    uint32_t side = options->shadows ? (uint32_t)clamp(1.5 * options->height, 128, 2048) : 1;
    return (Shadows){.atlas = image_create(gpu, SHADOW_FORMAT, (VkExtent2D){CASCADE_COUNT * side, side},
                                           VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT)};
}

/* A cascade moves by whole texels, or the shadows' edges would crawl. */
static Vector snapped(Vector offset, Basis basis, double texel) {
    return add_scaled(scale(basis.right, texel * round(dot(offset, basis.right) / texel)), basis.up,
                      texel * round(dot(offset, basis.up) / texel));
}

void shadows_fit(Shadows *shadows, const Camera *camera, Box subject, Vector sun_direction) {
    Vector centre = box_centre(subject);
    double size = length(box_half_size(subject));
    Basis basis = camera_basis(&(Camera){.eye = sun_direction});
    for (int cascade = 0; cascade < CASCADE_COUNT; cascade++) {
        double half_width = WIDTHS[cascade] * size, room = fmax(size - half_width, 0);
        Vector ahead = subtract(add_scaled(camera->eye, camera_basis(camera).forward, half_width), centre);
        Vector offset = scale(ahead, room / fmax(length(ahead), fmax(room, 1e-9 * size)));
        Vector target = add(centre, snapped(offset, basis, 2 * half_width / shadows->atlas.size.height));
        shadows->cameras[cascade] = (Camera){.eye = add_scaled(target, sun_direction, HEADROOM * size),
                                             .target = target,
                                             .orthographic = true,
                                             .half_height = half_width,
                                             .near = size / 100,
                                             .content = subject};
    }
}

VkRect2D shadows_tile(const Shadows *shadows, uint32_t cascade) {
    uint32_t side = shadows->atlas.size.height;
    return (VkRect2D){{(int32_t)(cascade * side), 0}, {side, side}};
}

void shadows_describe(const Shadows *shadows, Vector origin, MizzleShadows *description) {
    description->cascade_count = CASCADE_COUNT;
    for (int index = 0; index < CASCADE_COUNT; index++) {
        MizzleCascade *cascade = &description->cascades[index];
        cascade->low[0] = (float)index / CASCADE_COUNT;
        cascade->high[0] = (float)(index + 1) / CASCADE_COUNT;
        camera_clip_matrix(&shadows->cameras[index], 1, origin, cascade->matrix);
        for (float *column = cascade->matrix; column < cascade->matrix + 16; column += 4) {
            column[0] = (0.5f * column[0] + (0.5f + (float)index) * column[3]) / CASCADE_COUNT;
            column[1] = 0.5f * (column[1] + column[3]);
        }
    }
}
