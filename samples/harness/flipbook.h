/* A texture of a billowing puff, whose frames loop. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { FLIPBOOK_SIDE = 4, FLIPBOOK_PIXELS = 512 }; /* frames and pixels, each way */

/* Rows of sRGB red, green and blue, and alpha. The caller frees them. */
uint8_t *flipbook_paint(bool premultiplied);
