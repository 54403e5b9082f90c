#include "camera.h"

#include <math.h>
#include <string.h>

#include "require.h"

static const VkImageLayout COLOR_LAYOUT = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
static const VkImageLayout DEPTH_LAYOUT = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;

static VkAttachmentDescription attachment(const Texture *texture, VkImageLayout layout) {
    return (VkAttachmentDescription){.format = texture->info.format,
                                     .samples = texture->info.samples,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                     .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                     .initialLayout = layout,
                                     .finalLayout = layout};
}

Camera camera_create(uint32_t width, uint32_t height, VkSampleCountFlagBits samples) {
    ImageInfo color = {.format = VK_FORMAT_B10G11R11_UFLOAT_PACK32, .extent = {width, height, 1}, .samples = samples};
    ImageInfo depth = color;
    color.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    depth.usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    depth.format = VK_FORMAT_D32_SFLOAT_S8_UINT;
    Camera camera = {.width = width, .height = height, .color = texture_create(color), .depth = texture_create(depth)};
    color.samples = 1;
    if (samples > 1) camera.color->resolved = texture_create(color);

    VkAttachmentDescription attachments[] = {attachment(camera.color, COLOR_LAYOUT),
                                             attachment(camera.depth, DEPTH_LAYOUT)};
    VkSubpassDescription subpass = {.colorAttachmentCount = 1,
                                    .pColorAttachments = &(VkAttachmentReference){0, COLOR_LAYOUT},
                                    .pDepthStencilAttachment = &(VkAttachmentReference){1, DEPTH_LAYOUT}};
    VkRenderPassCreateInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = 2,
                                   .pAttachments = attachments,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    VULKAN(vkCreateRenderPass(gpu.device, &pass, NULL, &camera.pass));
    VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                           .renderPass = camera.pass,
                                           .attachmentCount = 2,
                                           .pAttachments = (VkImageView[]){camera.color->view, camera.depth->view},
                                           .width = width,
                                           .height = height,
                                           .layers = 1};
    VULKAN(vkCreateFramebuffer(gpu.device, &framebuffer, NULL, &camera.framebuffer));
    return camera;
}

void camera_destroy(Camera *camera) {
    vkDestroyFramebuffer(gpu.device, camera->framebuffer, NULL);
    vkDestroyRenderPass(gpu.device, camera->pass, NULL);
    if (camera->color->resolved) texture_destroy(camera->color->resolved);
    texture_destroy(camera->color);
    texture_destroy(camera->depth);
}

static void use(VkCommandBuffer commands, Texture *texture, VkImageLayout layout) {
    texture_transition(commands, texture, layout, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT);
}

void camera_draw_scene(const Camera *camera, VkCommandBuffer commands) {
    use(commands, camera->color, COLOR_LAYOUT);
    use(commands, camera->depth, DEPTH_LAYOUT);
    VkClearValue sky[] = {{.color.float32 = {SKY[0], SKY[1], SKY[2], 1}}, {.depthStencil.depth = 0}};
    VkRenderPassBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   .renderPass = camera->pass,
                                   .framebuffer = camera->framebuffer,
                                   .renderArea.extent = {camera->width, camera->height},
                                   .clearValueCount = 2,
                                   .pClearValues = sky};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    VkClearAttachment wall[] = {{VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color.float32 = {WALL[0], WALL[1], WALL[2], 1}}},
                                {VK_IMAGE_ASPECT_DEPTH_BIT, 0, {.depthStencil.depth = depth_at(WALL_DISTANCE)}}};
    VkClearRect left = {.rect.extent = {camera->width / 2, camera->height}, .layerCount = 1};
    vkCmdClearAttachments(commands, 2, wall, 1, &left);
}

static void copy(VkCommandBuffer commands, Texture *texture, const BufferInfo *buffer, size_t offset) {
    use(commands, texture, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    VkBufferImageCopy region = {.bufferOffset = offset,
                                .imageSubresource = {texture->info.aspect & ~VK_IMAGE_ASPECT_STENCIL_BIT, 0, 0, 1},
                                .imageExtent = texture->info.extent};
    vkCmdCopyImageToBuffer(commands, texture->info.image, texture->info.layout, buffer->buffer, 1, &region);
}

BufferInfo *camera_download(const Camera *camera, VkCommandBuffer commands) {
    size_t bytes = sizeof(uint32_t) * camera->width * camera->height;
    BufferInfo *buffer = buffer_create(2 * bytes, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    Texture *color = camera->color, *resolved = color->resolved;
    if (resolved) {
        use(commands, color, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        use(commands, resolved, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        VkImageSubresourceLayers part = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
        VkImageResolve all = {.srcSubresource = part, .dstSubresource = part, .extent = color->info.extent};
        vkCmdResolveImage(commands, color->info.image, color->info.layout, resolved->info.image, resolved->info.layout,
                          1, &all);
    } else {
        copy(commands, camera->depth, buffer, bytes);
    }
    copy(commands, resolved ? resolved : color, buffer, 0);
    VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL,
                         0, NULL);
    return buffer;
}

/* An unsigned float with five bits of exponent. */
static float small_float(uint32_t bits, int fraction_bits) {
    int one = 1 << fraction_bits, exponent = bits >> fraction_bits & 31, fraction = bits & (one - 1);
    return exponent ? ldexpf(one + fraction, exponent - 15 - fraction_bits) : ldexpf(fraction, -14 - fraction_bits);
}

Picture camera_read(const Camera *camera, BufferInfo *download) {
    size_t count = camera->width * camera->height;
    const uint32_t *words = download->memory.mapped;
    Picture picture = {camera->width, camera->height, calloc(count, sizeof *picture.color), NULL};
    for (size_t pixel = 0; pixel < count; pixel++)
        for (int channel = 0; channel < 3; channel++)
            picture.color[pixel][channel] = small_float(words[pixel] >> 11 * channel, channel == 2 ? 5 : 6);
    if (!camera->color->resolved) picture.depth = memcpy(calloc(count, sizeof(float)), words + count, 4 * count);
    buffer_destroy(download);
    return picture;
}
