/* Loads the library, uses it on a thread that outlives it, and unloads it, several times over.
 *
 *     reload LIBRARY GAME
 *
 * GAME is samples/minimal as a shared object that links the library, like the code that an engine reloads. */
#include <dlfcn.h>
#include <mizzle.h>
#include <pthread.h>
#include <string.h>

#include "../unity/require.h"

#define FIND(library, name) (__extension__(__typeof__(name) *) dlsym(library, #name))

int play(int argument_count, char **arguments);

static const char *library_path, *game_path;
static MizzleContextDesc host;
static MizzleContext last_context;
static bool out_of_memory;

static VkResult create_buffer(VkDevice device, const VkBufferCreateInfo *info, const VkAllocationCallbacks *allocator,
                              VkBuffer *buffer) {
    return out_of_memory ? VK_ERROR_OUT_OF_DEVICE_MEMORY : vkCreateBuffer(device, info, allocator, buffer);
}

static PFN_vkVoidFunction find_for_device(VkDevice device, const char *name) {
    return strcmp(name, "vkCreateBuffer") == 0 ? (PFN_vkVoidFunction)create_buffer : vkGetDeviceProcAddr(device, name);
}

static PFN_vkVoidFunction find(VkInstance instance, const char *name) {
    bool is_ours = strcmp(name, "vkGetDeviceProcAddr") == 0;
    return is_ours ? (PFN_vkVoidFunction)find_for_device : vkGetInstanceProcAddr(instance, name);
}

static void open_device(MizzleVulkan *vulkan) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    REQUIRE(vkCreateInstance(&instance, NULL, &vulkan->instance) == VK_SUCCESS &&
                vkEnumeratePhysicalDevices(vulkan->instance, &(uint32_t){1}, &vulkan->physical_device) >= VK_SUCCESS &&
                vkCreateDevice(vulkan->physical_device, &device, NULL, &vulkan->device) == VK_SUCCESS,
            "there is no Vulkan device");
    vulkan->get_instance_proc_addr = find;
    vulkan->api_version = VK_API_VERSION_1_1;
}

#define MIZZLE(name, ...)                                                                                              \
    REQUIRE(FIND(library, mizzle_##name)(__VA_ARGS__) == MIZZLE_RESULT_OK, "%s", FIND(library, mizzle_last_error)())

/* A record call that runs out of memory never uses the command buffer. */
static void run_out_of_memory(void *library, MizzleContext context) {
    MizzleLensDesc rain;
    MizzleViewDesc view;
    MizzleRecordDesc record;
    MIZZLE(lens_desc_init, &rain, sizeof rain);
    MIZZLE(view_desc_init, &view, sizeof view);
    MIZZLE(record_desc_init, &record, sizeof record);
    MIZZLE(lens_create, context, &rain, &view.lens);
    MIZZLE(lens_splash, context, view.lens, 0, 0, 0.2f);
    MIZZLE(view_create, context, &view, &record.view);
    MIZZLE(commit, context);

    VkImageCreateInfo image = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = VK_FORMAT_R16G16B16A16_SFLOAT,
                               .extent = {16, 16, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    MizzleImage *target = &record.rain_output;
    REQUIRE(vkCreateImage(host.vulkan.device, &image, NULL, &target->image) == VK_SUCCESS, "there is no image");
    target->format = image.format, target->usage = image.usage, target->width = target->height = 16;
    target->entry_layout = VK_IMAGE_LAYOUT_GENERAL;
    record.command_buffer = (VkCommandBuffer)&record;
    record.frame = 1;
    out_of_memory = true;
    REQUIRE(FIND(library, mizzle_record)(context, &record) == MIZZLE_RESULT_OUT_OF_MEMORY, "memory did not run out");
    out_of_memory = false;
    vkDestroyImage(host.vulkan.device, target->image, NULL);
}

static bool is_loaded(void) {
    void *library = dlopen(library_path, RTLD_NOW | RTLD_NOLOAD);
    if (library) dlclose(library);
    return library;
}

static void *session(void *fails) {
    void *game = dlopen(game_path, RTLD_NOW), *library = dlopen(library_path, RTLD_NOW);
    REQUIRE(game && library, "%s", dlerror());
    MizzleContext context;
    MIZZLE(context_create, &host, &context);
    REQUIRE(FIND(library, mizzle_commit)(last_context) == MIZZLE_RESULT_INVALID_HANDLE, "a stale handle was taken");
    if (fails) run_out_of_memory(library, context);
    else FIND(game, play)(2, (char *[]){"game", "water.ppm"});
    MIZZLE(context_destroy, context);
    last_context = context;
    dlclose(game);
    dlclose(library);
    REQUIRE(fails || !is_loaded(), "the library stays loaded");
    return NULL;
}

int main(int argument_count, char **arguments) {
    REQUIRE(argument_count == 3, "usage: %s LIBRARY GAME", arguments[0]);
    library_path = arguments[1], game_path = arguments[2];
    host.size = sizeof host;
    open_device(&host.vulkan);
    for (int round = 0; round < 3; round++) {
        pthread_t thread;
        REQUIRE(pthread_create(&thread, NULL, session, round == 1 ? &round : NULL) == 0, "cannot start a thread");
        pthread_join(thread, NULL);
        /* The library stays for a thread that must yet run its code, and goes at the next dlclose. */
        dlclose(dlopen(library_path, RTLD_NOW));
        REQUIRE(!is_loaded(), "the library outlives the thread that used it");
    }
    vkDestroyDevice(host.vulkan.device, NULL);
    vkDestroyInstance(host.vulkan.instance, NULL);
}
