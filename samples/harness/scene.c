#include "scene.h"

#include <string.h>

#include "casters.frag.h"
#include "flat.frag.h"
#include "glass.frag.h"
#include "script.h"
#include "stage.frag.h"
#include "wall.frag.h"

/* The block of shaders/rays.glsl. */
typedef struct {
    float eye[3], near;
    float right[3], depth_scale;
    float down[3], depth_offset;
    float forward[3];
    VkBool32 orthographic;
    float pixel_size, far_depth;
    VkBool32 near_side;
} SceneConstants;

/* The block of shaders/world.glsl. */
typedef struct {
    float sun_direction[3], unit;
    float sun_color[3], phase;
    float sky_light[3], shadow_transmission;
    float bounce[3], padding;
    float fog_color[3], fog_density;
    float container_centre[3];
    uint32_t container_shape;
    float container_half_size[4];
    Prop props[PROP_COUNT];
    float cascades[CASCADE_COUNT][16];
    struct {
        float position[3], inner_cosine;
        float direction[3], outer_cosine;
        float color[3], range;
    } lamps[MOST_LAMPS];
} SceneUniforms;

static ScreenPass create_pass(const Gpu *gpu, const Scene *scene, const Shadows *shadows,
                              ScreenPassDescription description) {
    const Options *options = scene->options;
    /* Those of shaders/world.glsl. */
    const uint32_t settings[SETTING_COUNT] = {options->shadows, options->lamp_count, options->fog > 0,
                                              options->scene == SCENE_LIVE};
    memcpy(description.settings, settings, sizeof settings);
    description.reads[SLOT_UNIFORMS] = true;
    description.reads[SLOT_PICTURE] = scene->sky.cube.handle != VK_NULL_HANDLE;
    description.reads[SLOT_SHADOW_MAP] = shadows != NULL;
    description.constants_size = sizeof(SceneConstants);
    ScreenPass pass = screen_pass_create(gpu, description);
    if (!pass.pipeline) return pass;
    bindings_set_buffer(gpu, &pass.bindings, SLOT_UNIFORMS, &scene->uniforms);
    if (scene->sky.cube.handle) bindings_set_image(gpu, &pass.bindings, SLOT_PICTURE, &scene->sky.cube);
    if (shadows) bindings_set_image(gpu, &pass.bindings, SLOT_SHADOW_MAP, &shadows->atlas);
    return pass;
}

static void set_stage(const Gpu *gpu, Scene *scene, const Sequence *sequence) {
    scene->sky = sky_create(gpu, scene->options->sky);
    scene->container = sequence->container;
    if (scene->options->scene == SCENE_LIVE) return;
    Vector half_size = box_half_size(sequence->subject);
    scene->origin = box_centre(sequence->subject);
    scene->origin.y = sequence->subject.low.y;
    scene->unit = length(half_size);
    props_place_around(scene->props, scale(half_size, 1 / scene->unit));
}

Scene scene_create(const Gpu *gpu, const Sequence *sequence, const Shadows *shadows) {
    const Options *options = sequence->options;
    Scene scene = {.options = options, .unit = 1};
    scene.uniforms = buffer_create_on_device(gpu, sizeof(SceneUniforms),
                                             VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    SceneKind kind = options->scene;
    bool is_stage = kind != SCENE_EMPTY && kind != SCENE_WALL && kind != SCENE_FLAT;
    if (is_stage) set_stage(gpu, &scene, sequence);

    ScreenPassDescription pass = {.color_format = SCENE_COLOR_FORMAT, .depth_format = SCENE_DEPTH_FORMAT};
    if (is_stage) pass.shader = SPIRV(STAGE_FRAG);
    if (kind == SCENE_WALL) pass.shader = SPIRV(WALL_FRAG);
    if (kind == SCENE_FLAT) pass.shader = SPIRV(FLAT_FRAG);
    scene.pass = create_pass(gpu, &scene, shadows, pass);
    if (scene.container.shape) {
        pass.shader = SPIRV(GLASS_FRAG);
        pass.overlay = true;
        pass.overlay_test = options->reversed_z ? VK_COMPARE_OP_GREATER_OR_EQUAL : VK_COMPARE_OP_LESS_OR_EQUAL;
        scene.glass = create_pass(gpu, &scene, NULL, pass);
    }
    if (options->shadows) {
        ScreenPassDescription casters = {.depth_format = SHADOW_FORMAT};
        if (is_stage) casters.shader = SPIRV(CASTERS_FRAG);
        scene.casters = create_pass(gpu, &scene, NULL, casters);
    }
    return scene;
}

void scene_destroy(const Gpu *gpu, Scene *scene) {
    screen_pass_destroy(gpu, &scene->pass);
    screen_pass_destroy(gpu, &scene->casters);
    screen_pass_destroy(gpu, &scene->glass);
    image_destroy(gpu, &scene->sky.cube);
    buffer_destroy(gpu, &scene->uniforms);
}

/* The harmonics at +Y. */
static Vector light_from_above(const Vector ambient[9]) {
    return subtract(add(ambient[0], ambient[1]), add(ambient[6], ambient[8]));
}

static void store_lighting(SceneUniforms *uniforms, const MizzleLighting *lighting) {
    memcpy(uniforms->fog_color, lighting->fog.color, sizeof uniforms->fog_color);
    uniforms->fog_density = lighting->fog.density;
    for (int index = 0; index < CASCADE_COUNT; index++)
        memcpy(uniforms->cascades[index], lighting->shadows.cascades[index].matrix, sizeof uniforms->cascades[index]);
    for (uint32_t index = 0; index < lighting->lamp_count; index++) {
        const MizzleLamp *lamp = &lighting->lamps[index];
        memcpy(uniforms->lamps[index].position, lamp->position, sizeof lamp->position);
        memcpy(uniforms->lamps[index].direction, lamp->direction, sizeof lamp->direction);
        memcpy(uniforms->lamps[index].color, lamp->color, sizeof lamp->color);
        uniforms->lamps[index].range = lamp->range;
        uniforms->lamps[index].inner_cosine = lamp->outer_angle > 0 ? cosf(lamp->inner_angle) : -2;
        uniforms->lamps[index].outer_cosine = lamp->outer_angle > 0 ? cosf(lamp->outer_angle) : -3;
    }
}

void scene_update(Scene *scene, VkCommandBuffer commands, const MizzleLighting *lighting, double time) {
    const Options *options = scene->options;
    if (options->scene == SCENE_LIVE) script_place_props(scene->props, time);
    SceneUniforms uniforms = {.unit = (float)scene->unit,
                              .phase = (float)(2 * PI * fraction(time / SCRIPT_SECONDS)),
                              .shadow_transmission = options->draw == DRAW_FLUID,
                              .container_shape = scene->container.shape};
    store_floats(uniforms.sun_direction, scene->sky.sun_direction);
    store_floats(uniforms.sun_color, scene->sky.sun_color);
    store_floats(uniforms.sky_light, light_from_above(scene->sky.ambient));
    store_floats(uniforms.bounce, scene->sky.bounce);
    store_floats(uniforms.container_centre, scale(subtract(scene->container.centre, scene->origin), 1 / scene->unit));
    store_floats(uniforms.container_half_size, scale(scene->container.half_size, 1 / scene->unit));
    memcpy(uniforms.props, scene->props, sizeof uniforms.props);
    store_lighting(&uniforms, lighting);
    memory_barrier(commands);
    vkCmdUpdateBuffer(commands, scene->uniforms.handle, 0, sizeof uniforms, &uniforms);
    memory_barrier(commands);
}

static void record_pass(const Scene *scene, const ScreenPass *pass, const SceneView *view, bool near_side) {
    const Camera *camera = view->camera;
    VkExtent2D size = view->area.extent;
    Basis basis = camera_basis(camera);
    DepthMapping depth = camera_depth_mapping(camera);
    double half_height = camera->orthographic ? camera->half_height / scene->unit : camera->half_height;
    SceneConstants constants = {
        .near = (float)(camera->near / scene->unit),
        .depth_scale = (float)(camera->orthographic ? depth.scale * scene->unit : depth.scale),
        .depth_offset = (float)(camera->orthographic ? depth.offset : depth.offset / scene->unit),
        .orthographic = camera->orthographic,
        .pixel_size = (float)(2 * half_height / size.height),
        .far_depth = view->targets->far_depth,
        .near_side = near_side,
    };
    store_floats(constants.eye, scale(subtract(camera->eye, scene->origin), 1 / scene->unit));
    store_floats(constants.right, scale(basis.right, half_height * size.width / size.height));
    store_floats(constants.down, scale(basis.up, -half_height));
    store_floats(constants.forward, basis.forward);
    screen_pass_record(pass, view->commands, view->targets, view->area, &constants);
}

void scene_record(const Scene *scene, const SceneView *view) { record_pass(scene, &scene->pass, view, false); }

void scene_record_casters(const Scene *scene, const SceneView *view) {
    record_pass(scene, &scene->casters, view, false);
}

void scene_record_glass(const Scene *scene, const SceneView *view, GlassSide side) {
    if (scene->glass.pipeline) record_pass(scene, &scene->glass, view, side == GLASS_NEAR);
}
