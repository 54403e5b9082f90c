#include "scene.h"

#include "flat.frag.h"
#include "stage.frag.h"
#include "wall.frag.h"

/* The block of shaders/rays.glsl. */
typedef struct {
    float eye[3], near;
    float right[3], depth_scale;
    float down[3], depth_offset;
    float forward[3];
    VkBool32 orthographic;
    float sun_direction[3], pixel_size;
    float sun_color[3], far_depth;
    float sky_light[3], padding;
    float subject_half_size[3];
} SceneConstants;

Scene scene_create(const Gpu *gpu, SceneKind kind, const Sequence *sequence) {
    Scene scene = {.unit = 1};
    ScreenPassDescription pass = {.constants_size = sizeof(SceneConstants),
                                  .color_format = SCENE_COLOR_FORMAT,
                                  .depth_format = SCENE_DEPTH_FORMAT};
    bool is_stage = kind != SCENE_EMPTY && kind != SCENE_WALL && kind != SCENE_FLAT;
    if (is_stage) pass.shader = SPIRV(STAGE_FRAG);
    if (kind == SCENE_WALL) pass.shader = SPIRV(WALL_FRAG);
    if (kind == SCENE_FLAT) pass.shader = SPIRV(FLAT_FRAG);
    scene.pass = screen_pass_create(gpu, pass);
    if (!is_stage) return scene;

    scene.sky = sky_create(gpu);
    screen_pass_bind(gpu, &scene.pass, &scene.sky.cube);
    Vector half_size = box_half_size(sequence->subject);
    scene.origin = box_centre(sequence->subject);
    scene.origin.y = sequence->subject.low.y;
    scene.unit = length(half_size);
    scene.subject_half_size = scale(half_size, 1 / scene.unit);
    return scene;
}

void scene_destroy(const Gpu *gpu, Scene *scene) {
    screen_pass_destroy(gpu, &scene->pass);
    image_destroy(gpu, &scene->sky.cube);
}

/* The harmonics at +Y. */
static Vector light_from_above(const Vector ambient[9]) {
    return subtract(add(ambient[0], ambient[1]), add(ambient[6], ambient[8]));
}

void scene_record(const Scene *scene, VkCommandBuffer commands, const Framebuffer *targets, const Camera *camera) {
    VkExtent2D size = targets->color->size;
    Basis basis = camera_basis(camera);
    DepthMapping depth = camera_depth_mapping(camera);
    double half_height = camera->orthographic ? camera->half_height / scene->unit : camera->half_height;
    SceneConstants constants = {
        .near = (float)(camera->near / scene->unit),
        .depth_scale = (float)(camera->orthographic ? depth.scale * scene->unit : depth.scale),
        .depth_offset = (float)(camera->orthographic ? depth.offset : depth.offset / scene->unit),
        .orthographic = camera->orthographic,
        .pixel_size = (float)(2 * half_height / size.height),
        .far_depth = targets->far_depth,
    };
    store_floats(constants.eye, scale(subtract(camera->eye, scene->origin), 1 / scene->unit));
    store_floats(constants.right, scale(basis.right, half_height * size.width / size.height));
    store_floats(constants.down, scale(basis.up, -half_height));
    store_floats(constants.forward, basis.forward);
    store_floats(constants.sun_direction, scene->sky.sun_direction);
    store_floats(constants.sun_color, scene->sky.sun_color);
    store_floats(constants.sky_light, light_from_above(scene->sky.ambient));
    store_floats(constants.subject_half_size, scene->subject_half_size);
    screen_pass_record(&scene->pass, commands, targets, &constants);
}
