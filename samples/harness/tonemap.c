#include "tonemap.h"

#include "tonemap.frag.h"

ScreenPass tonemap_create(const Gpu *gpu, VkFormat format) {
    return screen_pass_create(gpu, (ScreenPassDescription){.shader = SPIRV(TONEMAP_FRAG),
                                                           .reads[SLOT_PICTURE] = true,
                                                           .constants_size = sizeof(VkBool32),
                                                           .color_format = format});
}

void tonemap_record(const ScreenPass *pass, VkCommandBuffer commands, Image *linear, const Framebuffer *target) {
    VkFormat format = target->color->format;
    VkBool32 target_encodes_srgb = format == VK_FORMAT_B8G8R8A8_SRGB || format == VK_FORMAT_R8G8B8A8_SRGB;
    image_transition(commands, linear, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    screen_pass_record(pass, commands, target, (VkRect2D){.extent = linear->size}, &target_encodes_srgb);
}
