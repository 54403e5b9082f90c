#include "save.h"

#include <errno.h>
#include <inttypes.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "half.h"
#include "support.h"
#include "tonemap.h"

static FILE *open_output(const char *option, const char *path) {
    FILE *stream = fopen(path, "wb");
    if (!stream) fail("%s: cannot write %s: %s", option, path, strerror(errno));
    return stream;
}

static void close_output(FILE *stream, const char *option, const char *path) {
    if (ferror(stream) || fclose(stream) != 0) fail("%s: cannot write %s: %s", option, path, strerror(errno));
}

static void save_picture(const Gpu *gpu, Image *linear, const char *option, const char *path) {
    Image encoded = image_create(gpu, VK_FORMAT_R8G8B8A8_UNORM, linear->size,
                                 VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    ScreenPass tonemap = tonemap_create(gpu, encoded.format);
    Framebuffer target = framebuffer_create(gpu, &tonemap, &encoded, NULL);
    bindings_set_image(gpu, &tonemap.bindings, SLOT_PICTURE, linear);
    VkCommandBuffer commands = gpu_begin_once(gpu);
    tonemap_record(&tonemap, commands, linear, &target);
    gpu_finish_once(gpu, commands);

    Buffer pixels = image_download(gpu, &encoded, 4);
    uint8_t *bytes = pixels.data;
    for (size_t pixel = 0; pixel < (size_t)encoded.size.width * encoded.size.height; pixel++)
        memmove(&bytes[3 * pixel], &bytes[4 * pixel], 3);

    png_image picture = {.version = PNG_IMAGE_VERSION,
                         .width = encoded.size.width,
                         .height = encoded.size.height,
                         .format = PNG_FORMAT_RGB};
    FILE *stream = open_output(option, path);
    if (!png_image_write_to_stdio(&picture, stream, 0, bytes, 0, NULL))
        fail("%s: cannot write %s: %s", option, path, picture.message);
    close_output(stream, option, path);

    buffer_destroy(gpu, &pixels);
    framebuffer_destroy(gpu, &target);
    screen_pass_destroy(gpu, &tonemap);
    image_destroy(gpu, &encoded);
}

/* A portable float map: one channel of an R32F image, or three of an RGBA16F or RGBA32F one. */
static void save_dump(const Gpu *gpu, Image *image, const char *path) {
    bool is_grey = image->format == VK_FORMAT_R32_SFLOAT, is_half = image->format == VK_FORMAT_R16G16B16A16_SFLOAT;
    size_t stored_channels = is_grey ? 1 : 4, channels = is_grey ? 1 : 3, width = image->size.width;
    Buffer pixels = image_download(gpu, image, stored_channels * (is_half ? sizeof(uint16_t) : sizeof(float)));
    const uint16_t *halves = pixels.data;
    const float *floats = pixels.data;

    FILE *stream = open_output("--dump", path);
    fprintf(stream, "%s\n%u %u\n-1.0\n", is_grey ? "Pf" : "PF", image->size.width, image->size.height);
    float *values = allocate(width * channels, sizeof *values);
    for (size_t row = image->size.height; row-- > 0;) {
        for (size_t index = 0; index < width * channels; index++) {
            size_t stored = (row * width + index / channels) * stored_channels + index % channels;
            values[index] = is_half ? half_to_float(halves[stored]) : floats[stored];
        }
        fwrite(values, sizeof *values, width * channels, stream);
    }
    close_output(stream, "--dump", path);
    free(values);
    buffer_destroy(gpu, &pixels);
}

void save_numbered_frame(Renderer *renderer, uint64_t number) {
    const char *prefix = renderer->options->frames_prefix;
    size_t size = strlen(prefix) + 32;
    char *path = allocate(size, 1);
    snprintf(path, size, "%s%04" PRIu64 ".png", prefix, number);
    save_picture(renderer->gpu, &renderer->color, "--out-all", path);
    free(path);
}

void save_last_frame(Renderer *renderer) {
    const Options *options = renderer->options;
    if (options->picture_path) save_picture(renderer->gpu, &renderer->color, "--out", options->picture_path);
    for (const Dump *dump = options->dumps; dump < options->dumps + options->dump_count; dump++)
        save_dump(renderer->gpu, dump->kind == DUMP_COLOR ? &renderer->color : &renderer->outputs[dump->kind],
                  dump->path);
}
