/* Turns the linear picture into one for a screen. */
#pragma once

#include "screen_pass.h"

/* `format` is the target's: UNORM or sRGB. Bind the linear picture at SLOT_PICTURE. */
ScreenPass tonemap_create(const Gpu *gpu, VkFormat format);
void tonemap_record(const ScreenPass *pass, VkCommandBuffer commands, Image *linear, const Framebuffer *target);
