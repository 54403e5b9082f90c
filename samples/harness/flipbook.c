#include "flipbook.h"

#include <string.h>

#include "noise.h"
#include "support.h"
#include "vector.h"

enum { FRAME_PIXELS = FLIPBOOK_PIXELS / FLIPBOOK_SIDE };

/* Domes around scattered points, each of which goes round a small circle as the phase turns. */
static double domes(double x, double y, double phase) {
    double nearest_squared = 1;
    for (int row = (int)floor(y) - 1; row <= y + 1; row++) {
        for (int column = (int)floor(x) - 1; column <= x + 1; column++) {
            double angle = phase + 2 * PI * lattice_value(column, row + 100);
            double across = column + 0.2 + 0.6 * lattice_value(column, row + 200) + 0.2 * cos(angle) - x;
            double along = row + 0.2 + 0.6 * lattice_value(column, row + 300) + 0.2 * sin(angle) - y;
            nearest_squared = fmin(nearest_squared, across * across + along * along);
        }
    }
    return 1 - sqrt(nearest_squared);
}

/* Brightness and alpha at a point of a frame, from -1 to 1 each way. Creases are darker. */
static void puff(double x, double y, double phase, double *brightness, double *alpha) {
    double wisps = fractal_noise(4 * x + 0.3 * cos(phase), 4 * y + 0.3 * sin(phase)) - 0.5;
    double billows = 0.6 * domes(2.2 * x + 0.3 * wisps, 2.2 * y, phase) + 0.4 * domes(5 * x, 5 * y + wisps, -phase);
    double from_middle = hypot(x, y), density = 0.3 - from_middle + 0.9 * billows + 0.35 * wisps;
    *alpha = smooth_step(0, 0.5, density) * smooth_step(0.97, 0.75, from_middle);
    *brightness = clamp(0.2 + 1.05 * billows + 0.25 * wisps, 0, 1);
}

static uint8_t encode_srgb(double linear) {
    return (uint8_t)lround(255 * (linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055));
}

uint8_t *flipbook_paint(bool premultiplied) {
    uint8_t *pixels = allocate(FLIPBOOK_PIXELS * FLIPBOOK_PIXELS, 4), *pixel = pixels;
    for (int row = 0; row < FLIPBOOK_PIXELS; row++) {
        for (int column = 0; column < FLIPBOOK_PIXELS; column++, pixel += 4) {
            int frame = row / FRAME_PIXELS * FLIPBOOK_SIDE + column / FRAME_PIXELS;
            double x = (column % FRAME_PIXELS + 0.5) * 2 / FRAME_PIXELS - 1;
            double y = (row % FRAME_PIXELS + 0.5) * 2 / FRAME_PIXELS - 1;
            double brightness, alpha;
            puff(x, y, 2 * PI * frame / (FLIPBOOK_SIDE * FLIPBOOK_SIDE), &brightness, &alpha);
            memset(pixel, encode_srgb(premultiplied ? brightness * alpha : brightness), 3);
            pixel[3] = (uint8_t)lround(255 * alpha);
        }
    }
    return pixels;
}
