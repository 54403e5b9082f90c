#include "sky.h"

#include <stdlib.h>

#include "half.h"
#include "noise.h"
#include "support.h"

enum { MIP_COUNT = 9, SIDE = 1 << (MIP_COUNT - 1), HARMONICS_SIDE = 16 };

typedef struct {
    Vector sun_direction, sun_color;
    Vector zenith, low_sky, horizon;
    Vector afterglow;        /* low in the sun's quarter */
    Vector cloud, low_cloud; /* where it is thin */
    Vector ground, bounce;   /* the floor of stage.frag, averaged, and its light on the props */
} Daylight;

/* Water shows by what it reflects, so the low sky is dark and the clouds above are bright. */
static const Daylight DAYLIGHTS[] = {
    [SKY_DAY] = {.sun_direction = {-0.30, 0.62, -0.72},
                 .sun_color = {1.25, 1.10, 0.88},
                 .zenith = {0.05, 0.18, 0.55},
                 .low_sky = {0.012, 0.06, 0.19},
                 .horizon = {0.05, 0.12, 0.25},
                 .cloud = {6, 5.82, 5.52},
                 .low_cloud = {0.125, 0.3, 0.625},
                 .ground = {0.33, 0.27, 0.20},
                 .bounce = {0.40, 0.37, 0.32}},
    [SKY_DUSK] = {.sun_direction = {-0.62, 0.58, -0.53},
                  .sun_color = {1.45, 1.0, 0.62},
                  .zenith = {0.03, 0.12, 0.36},
                  .low_sky = {0.008, 0.022, 0.075},
                  .horizon = {0.004, 0.016, 0.05},
                  .afterglow = {0.5, 0.15, 0.03},
                  .cloud = {4.6, 3.7, 3.3},
                  .low_cloud = {0.55, 0.2, 0.15},
                  .ground = {0.09, 0.08, 0.085},
                  .bounce = {0.16, 0.15, 0.15}},
};

static Vector radiance(const Daylight *day, Vector direction) {
    double height = direction.y;
    double from_sun = 1 - dot(direction, normalize(day->sun_direction));
    Vector glow = scale(day->afterglow, exp(-2 * from_sun - 12 * fabs(height - 0.12)));
    glow = scale(glow, pow(smooth_step(0, 0.14, height), 2));
    if (height <= 0) return mix(day->horizon, day->ground, smooth_step(0.02, 0.25, -height));

    Vector clear = mix(mix(day->low_sky, day->zenith, height), day->horizon, exp(-16 * height));
    Vector aureole = scale(day->sun_color, 14 * exp(-260 * from_sun));

    /* A layer of cloud that curves down to the horizon: bright at its edges, grey where it is thick. */
    double stretch = 2.2 / (height + 0.22);
    double density = fractal_noise(direction.x * stretch + 4, direction.z * stretch + 9);
    Vector thick = {0.55 * day->cloud.x, 0.6 * day->cloud.y, 0.717 * day->cloud.z};
    Vector cloud = mix(day->cloud, thick, smooth_step(0.64, 0.85, density));
    cloud = mix(day->low_cloud, cloud, pow(smooth_step(0.05, 0.6, height), 2));
    cloud = mix(cloud, scale(cloud, 0.15), smooth_step(0.5, 0.8, height));
    double cover = pow(smooth_step(0.48, 0.70, density), 2) * smooth_step(0, 0.1, height);
    return add(mix(clear, cloud, cover), add(aureole, glow));
}

/* The centre of a texel on the cube from -1 to 1, in Vulkan's order of faces. */
static Vector texel_position(uint32_t side, uint32_t texel) {
    double u = (texel % side + 0.5) * 2 / side - 1, v = (texel / side % side + 0.5) * 2 / side - 1;
    const Vector faces[6] = {{1, -v, -u}, {-1, -v, u}, {u, 1, v}, {u, -1, -v}, {u, -v, 1}, {-u, -v, -1}};
    return faces[texel / (side * side)];
}

/* Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps", 2001. */
static void project_harmonics(const Vector *texels, uint32_t side, Vector ambient[9]) {
    /* Each harmonic's squared normalisation times its band's share of the cosine lobe, times 4 pi. */
    static const double WEIGHTS[9] = {1, 2, 2, 2, 15.0 / 4, 15.0 / 4, 5.0 / 16, 15.0 / 4, 15.0 / 16};
    for (uint32_t texel = 0; texel < 6 * side * side; texel++) {
        Vector position = texel_position(side, texel), unit = normalize(position);
        double share_of_sphere = 1 / (PI * side * side * pow(length(position), 3));
        double x = unit.x, y = unit.y, z = unit.z;
        const double basis[9] = {1, y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y};
        for (int term = 0; term < 9; term++)
            ambient[term] = add_scaled(ambient[term], texels[texel], WEIGHTS[term] * basis[term] * share_of_sphere);
    }
}

/* Replaces six faces by their next mip. */
static void halve(Vector *texels, uint32_t side) {
    for (uint32_t row = 0; row < 6 * side; row += 2) {
        for (uint32_t column = 0; column < side; column += 2) {
            const Vector *corner = &texels[row * side + column];
            Vector sum = add(add(corner[0], corner[1]), add(corner[side], corner[side + 1]));
            texels[row / 2 * (side / 2) + column / 2] = scale(sum, 0.25);
        }
    }
}

static void store_halves(uint16_t (*halves)[4], const Vector *texels, uint32_t count) {
    for (uint32_t texel = 0; texel < count; texel++) {
        float color[4] = {0, 0, 0, 1};
        store_floats(color, texels[texel]);
        for (int channel = 0; channel < 4; channel++) halves[texel][channel] = half_from_float(color[channel]);
    }
}

Sky sky_create(const Gpu *gpu, SkyKind kind) {
    const Daylight *day = &DAYLIGHTS[kind];
    Sky sky = {.cube = image_create_cube(gpu, VK_FORMAT_R16G16B16A16_SFLOAT, SIDE, MIP_COUNT),
               .sun_direction = normalize(day->sun_direction),
               .sun_color = day->sun_color,
               .horizon = day->horizon,
               .bounce = day->bounce};
    Vector *texels = allocate(6 * SIDE * SIDE, sizeof *texels);
    for (uint32_t texel = 0; texel < 6 * SIDE * SIDE; texel++)
        texels[texel] = radiance(day, normalize(texel_position(SIDE, texel)));

    uint16_t(*halves)[4];
    Buffer staging = buffer_create(gpu, 6 * SIDE * SIDE * sizeof *halves * 4 / 3, VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
    halves = staging.data;
    VkBufferImageCopy regions[MIP_COUNT];
    for (uint32_t mip = 0, side = SIDE, start = 0; mip < MIP_COUNT; mip++, start += 6 * side * side, side /= 2) {
        regions[mip] = (VkBufferImageCopy){.bufferOffset = start * sizeof *halves,
                                           .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, 6},
                                           .imageExtent = {side, side, 1}};
        store_halves(halves + start, texels, 6 * side * side);
        if (side == HARMONICS_SIDE) project_harmonics(texels, side, sky.ambient);
        if (side > 1) halve(texels, side);
    }
    free(texels);

    VkCommandBuffer commands = gpu_begin_once(gpu);
    image_transition(commands, &sky.cube, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, staging.handle, sky.cube.handle, sky.cube.layout, MIP_COUNT, regions);
    image_transition(commands, &sky.cube, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    gpu_finish_once(gpu, commands);
    buffer_destroy(gpu, &staging);
    return sky;
}
