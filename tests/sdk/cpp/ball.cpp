// Draws a ball from C++, and fails unless it covers a disc of the right area.
#include <mizzle.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

static void require(bool holds, const char *what) {
    if (holds) return;
    std::fprintf(stderr, "%s failed. %s\n", what, mizzle_last_error());
    std::exit(EXIT_FAILURE);
}

#define VULKAN(call) require((call) >= VK_SUCCESS, #call)
#define MIZZLE(call) require((call) == MIZZLE_RESULT_OK, #call)

constexpr uint32_t SIZE = 64;
constexpr float RADIUS = 0.4f;

template <typename Desc> static Desc defaults(MizzleResult (*init)(Desc *, size_t)) {
    Desc desc;
    MIZZLE(init(&desc, sizeof desc));
    return desc;
}

// Lavapipe's first queue family and memory type can do everything.
static void open_device(MizzleVulkan &vulkan) {
    VkApplicationInfo application{VK_STRUCTURE_TYPE_APPLICATION_INFO};
    application.apiVersion = VK_API_VERSION_1_1;
    VkInstanceCreateInfo instance{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
    VULKAN(vkCreateInstance(&instance, nullptr, &vulkan.instance));
    uint32_t count = 1;
    VULKAN(vkEnumeratePhysicalDevices(vulkan.instance, &count, &vulkan.physical_device));
    const float priority = 1;
    VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
    VkDeviceCreateInfo device{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, nullptr, 0, 1, &queue};
    VULKAN(vkCreateDevice(vulkan.physical_device, &device, nullptr, &vulkan.device));
    vulkan.get_instance_proc_addr = vkGetInstanceProcAddr;
}

// Makes a linear image, and gives its pixels. Its rows are wide enough to need no padding.
static const uint32_t *create_target(VkDevice device, MizzleImage &target) {
    target.format = VK_FORMAT_R8G8B8A8_UNORM;
    target.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    target.width = target.height = SIZE;
    target.entry_layout = VK_IMAGE_LAYOUT_GENERAL;
    VkImageCreateInfo image{VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, nullptr, 0, VK_IMAGE_TYPE_2D, target.format};
    image.extent = {SIZE, SIZE, 1};
    image.mipLevels = image.arrayLayers = 1;
    image.samples = VK_SAMPLE_COUNT_1_BIT;
    image.tiling = VK_IMAGE_TILING_LINEAR;
    image.usage = target.usage;
    VULKAN(vkCreateImage(device, &image, nullptr, &target.image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, target.image, &needs);
    VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, 0};
    VkDeviceMemory memory;
    void *pixels;
    VULKAN(vkAllocateMemory(device, &allocation, nullptr, &memory));
    VULKAN(vkBindImageMemory(device, target.image, memory, 0));
    VULKAN(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &pixels));
    return static_cast<const uint32_t *>(pixels);
}

static VkCommandBuffer begin_and_clear(VkDevice device, VkImage image) {
    VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO};
    allocation.commandBufferCount = 1;
    VkCommandBuffer commands;
    VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VULKAN(vkCreateCommandPool(device, &pool, nullptr, &allocation.commandPool));
    VULKAN(vkAllocateCommandBuffers(device, &allocation, &commands));
    VULKAN(vkBeginCommandBuffer(commands, &begin));

    VkImageMemoryBarrier barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, nullptr, 0, VK_ACCESS_TRANSFER_WRITE_BIT};
    barrier.newLayout = VK_IMAGE_LAYOUT_GENERAL;
    barrier.image = image;
    barrier.subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0,
                         nullptr, 1, &barrier);
    const VkClearColorValue clear{};
    vkCmdClearColorImage(commands, image, barrier.newLayout, &clear, 1, &barrier.subresourceRange);
    return commands;
}

static void submit_and_wait(VkDevice device, VkCommandBuffer commands) {
    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    VkSubmitInfo submit{VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 0, nullptr, nullptr, 1, &commands};
    VULKAN(vkEndCommandBuffer(commands));
    VULKAN(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    VULKAN(vkQueueWaitIdle(queue));
}

static void add_ball(MizzleContext context) {
    const auto look = defaults(mizzle_impostor_look_init);
    auto desc = defaults(mizzle_actor_desc_init);
    MizzleActor actor;
    MIZZLE(mizzle_look_create_impostor(context, &look, &desc.look));
    MIZZLE(mizzle_actor_create(context, &desc, &actor));
    const float centre[] = {0, 0, 0.5f};
    auto particles = defaults(mizzle_particles_init);
    particles.count = 1;
    particles.positions.data = centre;
    particles.radius = RADIUS;
    MIZZLE(mizzle_actor_push(context, actor, &particles));
    MIZZLE(mizzle_commit(context));
}

int main() {
    require(mizzle_abi_version() == MIZZLE_ABI_VERSION, "the check of the ABI's version");
    auto desc = defaults(mizzle_context_desc_init);
    open_device(desc.vulkan);
    MizzleContext context;
    MIZZLE(mizzle_context_create(&desc, &context));
    add_ball(context);

    // The default camera is orthographic, and sees from -1 to 1.
    const auto view = defaults(mizzle_view_desc_init);
    auto record = defaults(mizzle_record_desc_init);
    MIZZLE(mizzle_view_create(context, &view, &record.view));
    const uint32_t *pixels = create_target(desc.vulkan.device, record.color_target);
    record.command_buffer = begin_and_clear(desc.vulkan.device, record.color_target.image);
    record.frame = 1;
    MIZZLE(mizzle_record(context, &record));
    submit_and_wait(desc.vulkan.device, record.command_buffer);
    MIZZLE(mizzle_context_destroy(context));

    int covered = 0;
    for (uint32_t pixel = 0; pixel < SIZE * SIZE; pixel++) covered += pixels[pixel] != 0;
    std::printf("C++ drew a ball of %d pixels\n", covered);
    require(std::abs(covered / (M_PI * std::pow(RADIUS * SIZE / 2, 2)) - 1) < 0.03, "the check of the ball's area");
}
