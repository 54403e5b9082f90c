/* The host's own geometry, ray traced in fragment shaders that write colour and depth. */
#pragma once

#include "props.h"
#include "screen_pass.h"
#include "shadows.h"
#include "sky.h"

#define SCENE_COLOR_FORMAT VK_FORMAT_R16G16B16A16_SFLOAT
#define SCENE_DEPTH_FORMAT VK_FORMAT_D32_SFLOAT

typedef struct {
    const Options *options;
    ScreenPass pass;
    ScreenPass casters; /* with --shadows */
    ScreenPass glass;   /* with a container on the stage */
    Sky sky;            /* zeroed in scenes that have none */
    Buffer uniforms;

    /* The shaders' space, in which the particles stand on the origin and are about 1 in half-size. */
    Vector origin;
    double unit;
    Prop props[PROP_COUNT];
    Vessel container; /* in the world */
} Scene;

/* Part of some targets, seen through a camera. */
typedef struct {
    VkCommandBuffer commands;
    const Framebuffer *targets;
    VkRect2D area;
    const Camera *camera;
} SceneView;

typedef enum { GLASS_FAR, GLASS_NEAR } GlassSide;

Scene scene_create(const Gpu *gpu, const Sequence *sequence, const Shadows *shadows);
void scene_destroy(const Gpu *gpu, Scene *scene);

/* Sets the time and the light for what follows. `lighting` is relative to the eye of the next view that has colour. */
void scene_update(Scene *scene, VkCommandBuffer commands, const MizzleLighting *lighting, double time);

/* Each clears its area first. */
void scene_record(const Scene *scene, const SceneView *view);
void scene_record_casters(const Scene *scene, const SceneView *view);

/* The container's far walls go before the particles, and its near ones after them. */
void scene_record_glass(const Scene *scene, const SceneView *view, GlassSide side);
