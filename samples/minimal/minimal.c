/* The least that a Vulkan program needs to draw water with Mizzle. It has no window, and writes a PPM picture.
 *
 *     cc minimal.c -I ../../include -L ../../target/release -lmizzle -lvulkan -lm -o minimal
 *     LD_LIBRARY_PATH=../../target/release ./minimal water.ppm
 *
 * The first half is plain Vulkan, which an engine has already. Mizzle's part begins at create_water.
 */
#include <math.h>
#include <mizzle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 640, HEIGHT = 360, TILE = 40 };

#define COLOR_FORMAT VK_FORMAT_R8G8B8A8_SRGB
#define COLOR_USAGE                                                                                                    \
    (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |              \
     VK_IMAGE_USAGE_TRANSFER_DST_BIT)

static void fail(const char *what, const char *cause) {
    fprintf(stderr, "%s: %s\n", what, cause);
    exit(EXIT_FAILURE);
}

#define VULKAN(call) ((call) >= VK_SUCCESS ? (void)0 : fail(#call, "failed"))
#define MIZZLE(call) ((call) == MIZZLE_RESULT_OK ? (void)0 : fail(#call, mizzle_last_error()))

typedef struct {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    uint32_t queue_family;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkImage color;
    VkBuffer transfer; /* carries the backdrop to `color`, and the picture back */
    VkDeviceMemory color_memory, transfer_memory;
    uint8_t (*pixels)[WIDTH][4]; /* `transfer`, mapped */
} Host;

/* Vulkan 1.1, with no extension and no optional feature. */
static void create_device(Host *host) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VULKAN(vkCreateInstance(&instance, NULL, &host->instance));
    uint32_t count = 1;
    VULKAN(vkEnumeratePhysicalDevices(host->instance, &count, &host->physical_device));
    if (count == 0) fail("Vulkan", "there is no device");

    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[16];
    count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(host->physical_device, &count, families);
    while ((families[host->queue_family].queueFlags & needed) != needed)
        if (++host->queue_family == count) fail("Vulkan", "the first device cannot draw");

    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = host->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    VULKAN(vkCreateDevice(host->physical_device, &device, NULL, &host->device));

    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = host->queue_family};
    VULKAN(vkCreateCommandPool(host->device, &pool, NULL, &host->command_pool));
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = host->command_pool,
                                            .commandBufferCount = 1};
    VULKAN(vkAllocateCommandBuffers(host->device, &commands, &host->commands));
}

static VkDeviceMemory allocate(const Host *host, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties offer;
    vkGetPhysicalDeviceMemoryProperties(host->physical_device, &offer);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (offer.memoryTypes[type].propertyFlags & flags) != flags)
        if (++type == offer.memoryTypeCount) fail("Vulkan", "there is no suitable memory");
    VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type};
    VkDeviceMemory memory;
    VULKAN(vkAllocateMemory(host->device, &allocation, NULL, &memory));
    return memory;
}

static void create_picture(Host *host) {
    VkMemoryRequirements needs;
    VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = COLOR_FORMAT,
                               .extent = {WIDTH, HEIGHT, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = COLOR_USAGE};
    VULKAN(vkCreateImage(host->device, &image, NULL, &host->color));
    vkGetImageMemoryRequirements(host->device, host->color, &needs);
    host->color_memory = allocate(host, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VULKAN(vkBindImageMemory(host->device, host->color, host->color_memory, 0));

    VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                 .size = WIDTH * HEIGHT * 4,
                                 .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    VULKAN(vkCreateBuffer(host->device, &buffer, NULL, &host->transfer));
    vkGetBufferMemoryRequirements(host->device, host->transfer, &needs);
    host->transfer_memory =
        allocate(host, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VULKAN(vkBindBufferMemory(host->device, host->transfer, host->transfer_memory, 0));
    void *mapped;
    VULKAN(vkMapMemory(host->device, host->transfer_memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    host->pixels = mapped;
}

static const VkBufferImageCopy WHOLE_PICTURE = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                                .imageExtent = {WIDTH, HEIGHT, 1}};

/* A chequerboard stands in for the game's own scene. */
static void begin_frame(const Host *host) {
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            memset(host->pixels[y][x], (x / TILE + y / TILE) % 2 ? 170 : 220, 3);
            host->pixels[y][x][3] = 255;
        }
    }
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VULKAN(vkBeginCommandBuffer(host->commands, &begin));
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                    .image = host->color,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(host->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL,
                         0, NULL, 1, &barrier);
    vkCmdCopyBufferToImage(host->commands, host->transfer, host->color, barrier.newLayout, 1, &WHOLE_PICTURE);
}

/* Reads the picture back, submits the frame and waits for it. */
static void end_frame(const Host *host) {
    vkCmdCopyImageToBuffer(host->commands, host->color, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, host->transfer, 1,
                           &WHOLE_PICTURE);
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(host->commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                         NULL, 0, NULL);
    VULKAN(vkEndCommandBuffer(host->commands));

    VkQueue queue;
    vkGetDeviceQueue(host->device, host->queue_family, 0, &queue);
    VkSubmitInfo submit = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &host->commands};
    VULKAN(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    VULKAN(vkQueueWaitIdle(queue));
}

static void save_picture(const Host *host, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) fail(path, "cannot be written");
    fprintf(file, "P6\n%d %d\n255\n", WIDTH, HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) fwrite(host->pixels[y][x], 1, 3, file);
    if (ferror(file) || fclose(file) != 0) fail(path, "cannot be written");
    printf("Wrote %s\n", path);
}

static void destroy_host(const Host *host) {
    vkDestroyImage(host->device, host->color, NULL);
    vkDestroyBuffer(host->device, host->transfer, NULL);
    vkFreeMemory(host->device, host->color_memory, NULL);
    vkFreeMemory(host->device, host->transfer_memory, NULL);
    vkDestroyCommandPool(host->device, host->command_pool, NULL);
    vkDestroyDevice(host->device, NULL);
    vkDestroyInstance(host->instance, NULL);
}

typedef struct {
    MizzleContext context;
    MizzleActor actor;
    MizzleView view;
} Water;

/* Once: a context on the host's device, an actor that looks like water, and a view for the camera. */
static Water create_water(const Host *host) {
    Water water;
    MizzleContextDesc context;
    MIZZLE(mizzle_context_desc_init(&context, sizeof context));
    context.vulkan.get_instance_proc_addr = vkGetInstanceProcAddr;
    context.vulkan.instance = host->instance;
    context.vulkan.physical_device = host->physical_device;
    context.vulkan.device = host->device;
    context.vulkan.queue_family_index = host->queue_family;
    MIZZLE(mizzle_context_create(&context, &water.context));

    MizzleFluidLook fluid;
    MizzleActorDesc actor;
    MIZZLE(mizzle_fluid_look_init(&fluid, sizeof fluid));
    MIZZLE(mizzle_actor_desc_init(&actor, sizeof actor));
    MIZZLE(mizzle_look_create_fluid(water.context, &fluid, &actor.look));
    MIZZLE(mizzle_actor_create(water.context, &actor, &water.actor));

    MizzleViewDesc view;
    MIZZLE(mizzle_view_desc_init(&view, sizeof view));
    MIZZLE(mizzle_view_create(water.context, &view, &water.view));
    return water;
}

/* After each step of the simulation, from any thread. A ring of particles stands in for the solver's. */
static void push_particles(const Water *water) {
    enum { SIDE = 40 };
    const float spacing = 0.05f;
    static float positions[SIDE * SIDE * SIDE][3];
    uint32_t count = 0;
    for (int cell = 0; cell < SIDE * SIDE * SIDE; cell++) {
        float x = (cell % SIDE - SIDE / 2) * spacing;
        float y = (cell / SIDE % SIDE - SIDE / 2) * spacing;
        float z = (cell / SIDE / SIDE - SIDE / 2) * spacing;
        if (hypotf(hypotf(x, y) - 0.65f, z) < 0.28f) memcpy(positions[count++], (float[]){x, y, z}, sizeof *positions);
    }

    MizzleParticles particles;
    MIZZLE(mizzle_particles_init(&particles, sizeof particles));
    particles.count = count;
    particles.positions = (MizzleArray){positions, sizeof *positions};
    particles.radius = spacing / 2;
    MIZZLE(mizzle_actor_push(water->context, water->actor, &particles));
    MIZZLE(mizzle_commit(water->context));
}

/* Each frame, after the host's own scene and outside any render pass. */
static void record_water(const Water *water, const Host *host) {
    MizzleRecordDesc record;
    MIZZLE(mizzle_record_desc_init(&record, sizeof record));
    record.view = water->view;
    record.command_buffer = host->commands;
    record.frame = 1;          /* a game counts this up, */
    record.finished_frame = 0; /* and passes the newest frame whose fence it has seen signalled */

    /* Column-major. The eye is at z = 3 and looks along -Z, with no far plane. */
    const float zoom = 2.4f, near = 0.1f;
    const float view[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, -3, 1}};
    const float projection[4][4] = {
        {zoom * HEIGHT / WIDTH, 0, 0, 0}, {0, -zoom, 0, 0}, {0, 0, -1, -1}, {0, 0, -near, 0}};
    memcpy(record.camera.view, view, sizeof view);
    memcpy(record.camera.projection, projection, sizeof projection);

    /* Mizzle adds the barriers. A game also fills record.depth_target, so that its scene hides the water. */
    record.color_target.image = host->color;
    record.color_target.format = COLOR_FORMAT;
    record.color_target.usage = COLOR_USAGE;
    record.color_target.width = WIDTH;
    record.color_target.height = HEIGHT;
    record.color_target.entry_layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    record.color_target.exit_layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    MIZZLE(mizzle_record(water->context, &record));
}

int main(int argument_count, char **arguments) {
    Host host = {0};
    create_device(&host);
    create_picture(&host);
    Water water = create_water(&host);

    push_particles(&water);
    begin_frame(&host);
    record_water(&water, &host);
    end_frame(&host);
    save_picture(&host, argument_count > 1 ? arguments[1] : "water.ppm");

    MIZZLE(mizzle_context_destroy(water.context));
    destroy_host(&host);
    return EXIT_SUCCESS;
}
