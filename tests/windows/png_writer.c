/* The one function of libpng that the harness calls, since Debian has no libpng for Windows. */
#include <png.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

static void append(void *stream, void *bytes, int count) { fwrite(bytes, 1, (size_t)count, stream); }

int png_image_write_to_stdio(png_imagep image, FILE *stream, int narrow, const void *pixels, png_int_32 row_stride,
                             const void *colormap) {
    int channels = (int)PNG_IMAGE_PIXEL_CHANNELS(image->format);
    return !narrow && !colormap &&
           stbi_write_png_to_func(append, stream, (int)image->width, (int)image->height, channels, pixels, row_stride);
}
