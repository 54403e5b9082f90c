#include "options.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conflicts.h"
#include "exhibit.h"
#include "parser.h"
#include "script.h"
#include "support.h"
#include "usage.h"

static const char *const SCENE_NAMES[] = {"default", "empty", "wall", "smoke", "knot", "flat", "presets", "live", NULL};
static const char *const DRAW_NAMES[] = {"fluid", "simple-fluid",    "ellipsoids",   "spheres",
                                         "soft",  "mesh-ellipsoids", "mesh-spheres", NULL};
static const char *const PRESET_NAMES[] = {"water", "sea", "milk", "paint", "honey", "blood", "lava", "mercury", NULL};
static const char *const SHAPE_NAMES[] = {"box", "cylinder", "sphere", NULL};
static const char *const ANISOTROPY_NAMES[] = {"auto", NULL};
static const char *const SKY_NAMES[] = {"day", "dusk", NULL};
static const char *const LAYER_NAMES[] = {"1", "2", NULL};
static const char *const BLEND_NAMES[] = {"alpha", "premultiplied", "additive", "multiply", NULL};
static const char *const DOWNSAMPLE_NAMES[] = {"1", "2", "4", NULL};
static const char *const DUMP_NAMES[] = {"depth", "normal", "thickness", "rain", "motion", "color", NULL};
static const char *const FEATURE_NAMES[] = {"none", "all", NULL};

static void take_size(Parser *parser, Options *options) {
    double sides[2];
    if (read_numbers(take_text(parser), "x", sides) != 2 || fmin(sides[0], sides[1]) < 1 ||
        fmax(sides[0], sides[1]) > 65536)
        refuse_value(parser, "WIDTHxHEIGHT, each from 1 to 65536");
    options->width = (uint32_t)sides[0];
    options->height = (uint32_t)sides[1];
}

static void take_color(Parser *parser, Options *options) {
    double color[4] = {0, 0, 0, 1};
    if (read_numbers(take_text(parser), ",,,", color) < 3 || color[3] > 1 ||
        fmin(fmin(color[0], color[1]), fmin(color[2], color[3])) < 0)
        refuse_value(parser, "R,G,B or R,G,B,A, none negative and A at most 1");
    for (int channel = 0; channel < 4; channel++) options->color[channel] = (float)color[channel];
    options->has_color = true;
}

static Dump take_dump(Parser *parser) {
    const char *text = take_text(parser), *equals = strchr(text, '=');
    int kind = equals && equals[1] ? find_name(text, (size_t)(equals - text), DUMP_NAMES) : -1;
    if (kind < 0) refuse_value(parser, "NAME=FILE.pfm, where NAME is depth, normal, thickness, rain, motion or color");
    return (Dump){(DumpKind)kind, equals + 1};
}

/* A colon that is followed by a dot or a slash is part of the path. */
static ExtraFile take_fluid_file(Parser *parser) {
    char *path = take_text(parser), *colon = strrchr(path, ':');
    if (!colon || strpbrk(colon, "./\\")) return (ExtraFile){.path = path};
    int preset = find_name(colon + 1, strlen(colon + 1), PRESET_NAMES);
    if (preset < 0 || colon == path) refuse_value(parser, "FILE or FILE:PRESET, with a name that --preset takes");
    *colon = '\0';
    return (ExtraFile){.path = path, .preset = (uint32_t)preset};
}

static Vessel take_container(Parser *parser) {
    const char *text = take_text(parser);
    size_t name_length = strcspn(text, ":");
    int shape = find_name(text, name_length, SHAPE_NAMES);
    double n[6] = {0};
    if (shape < 0 || (text[name_length] &&
                      (read_numbers(text + name_length + 1, ",,:,,", n) != 6 || fmin(n[3], fmin(n[4], n[5])) <= 0)))
        refuse_value(parser, "box, cylinder or sphere, alone or with :X,Y,Z:HX,HY,HZ and half-sizes above 0");
    return (Vessel){(VesselShape)(VESSEL_BOX + shape), {n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
}

static void take_lamp(Parser *parser, Options *options) {
    double n[7] = {0, 0, 0, 1, 1, 1, 0};
    int count = read_numbers(take_text(parser), ",,:,,:", n);
    if ((count != 3 && count < 6) || fmin(n[3], fmin(n[4], n[5])) < 0 || (count == 7 && (n[6] <= 0 || n[6] > 180)))
        refuse_value(parser, "X,Y,Z[:R,G,B[:DEG]], with no negative colour and an angle above 0 and up to 180");
    if (options->lamp_count == MOST_LAMPS) fail("--lamp: the harness takes at most %d", MOST_LAMPS);
    options->lamps[options->lamp_count++] = (Lamp){{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, n[6]};
}

static bool parse_look_option(Parser *parser, Options *options) {
    if (is(parser, "--draw")) {
        options->draw = (DrawMode)take_choice(parser, DRAW_NAMES);
        options->has_draw = true;
    } else if (is(parser, "--shading")) options->shading_path = take_text(parser);
    else if (is(parser, "--mesh-vertex")) options->mesh_vertex_path = take_text(parser);
    else if (is(parser, "--mesh-fragment")) options->mesh_fragment_path = take_text(parser);
    else if (is(parser, "--radius")) options->radius = take_positive(parser);
    else if (is(parser, "--radius-scale"))
        options->radius_scale = take_number(parser, 0.01, 100, "a number from 0.01 to 100");
    else if (is(parser, "--color")) take_color(parser, options);
    else if (is(parser, "--no-culling")) options->no_culling = true;
    else if (is(parser, "--advance")) options->advance = take_number(parser, -10, 10, "seconds from -10 to 10");
    else if (is(parser, "--actors")) options->actors = take_whole(parser, 1);
    else if (is(parser, "--gpu-buffers")) options->gpu_buffers = true;
    else if (is(parser, "--refraction")) {
        options->refraction = take_number(parser, 0, 8, "a number from 0 to 8");
        options->has_refraction = true;
    } else if (is(parser, "--outline")) {
        options->outline = take_number(parser, 0, 1, "a number from 0 to 1");
        options->has_outline = true;
    } else return false;
    return true;
}

static bool parse_fluid_option(Parser *parser, Options *options) {
    if (is(parser, "--preset")) options->preset = take_choice(parser, PRESET_NAMES);
    else if (is(parser, "--layers")) options->layers = 1 + take_choice(parser, LAYER_NAMES);
    else if (is(parser, "--anisotropy")) options->auto_anisotropy = take_choice(parser, ANISOTROPY_NAMES) == 0;
    else if (is(parser, "--container")) options->container = take_container(parser);
    else if (is(parser, "--also")) options->extras[options->extra_count++] = take_fluid_file(parser);
    else if (is(parser, "--diffuse"))
        options->extras[options->extra_count++] = (ExtraFile){.path = take_text(parser), .diffuse = true};
    else if (is(parser, "--smoothing")) {
        options->smoothing = take_number(parser, 0, 8, "a number from 0 to 8");
        options->has_smoothing = true;
    } else if (is(parser, "--foam")) {
        options->foam = take_number(parser, 0, 4, "a number from 0 to 4");
        options->has_foam = true;
    } else return false;
    return true;
}

static bool parse_soft_option(Parser *parser, Options *options) {
    if (is(parser, "--softness")) {
        options->softness = take_number(parser, 0, FLT_MAX, "a distance, 0 or more");
        options->has_softness = true;
    } else if (is(parser, "--blend")) options->blend = (SoftBlend)take_choice(parser, BLEND_NAMES);
    else if (is(parser, "--lit")) options->lit = true;
    else if (is(parser, "--flipbook")) options->flipbook = true;
    else if (is(parser, "--stretch")) options->stretch = take_number(parser, 0, 1000, "seconds from 0 to 1000");
    else if (is(parser, "--downsample")) options->downsample = 1u << take_choice(parser, DOWNSAMPLE_NAMES);
    else return false;
    return true;
}

static bool parse_light_option(Parser *parser, Options *options) {
    if (is(parser, "--shadows")) options->shadows = true;
    else if (is(parser, "--lamp")) take_lamp(parser, options);
    else if (is(parser, "--sky")) {
        options->sky = (SkyKind)take_choice(parser, SKY_NAMES);
        options->has_sky = true;
    } else if (is(parser, "--fog")) {
        options->fog = take_number(parser, 0, FLT_MAX, "a density, 0 or more");
        options->has_fog = true;
    } else if (is(parser, "--rain")) {
        options->rain = take_number(parser, 0, 1, "a number from 0 to 1");
        options->has_rain = true;
    } else return false;
    return true;
}

static bool parse_camera_option(Parser *parser, Options *options) {
    if (is(parser, "--size")) take_size(parser, options);
    else if (is(parser, "--fov")) options->fov_degrees = take_number(parser, 0.001, 179, "degrees from 0.001 to 179");
    else if (is(parser, "--ortho")) options->ortho_height = take_positive(parser);
    else if (is(parser, "--stereo")) options->stereo = true;
    else if (is(parser, "--near")) options->near = take_positive(parser);
    else if (is(parser, "--reversed-z")) options->reversed_z = true;
    else if (is(parser, "--eye")) {
        options->eye = take_point(parser);
        options->has_eye = true;
    } else if (is(parser, "--target")) {
        options->target = take_point(parser);
        options->has_target = true;
    } else return false;
    return true;
}

static bool parse_run_option(Parser *parser, Options *options) {
    if (is(parser, "--scene")) options->scene = (SceneKind)take_choice(parser, SCENE_NAMES);
    else if (is(parser, "--frames")) options->frames = take_whole(parser, 1);
    else if (is(parser, "--fps")) options->fps = take_positive(parser);
    else if (is(parser, "--start")) options->start = take_number(parser, 0, 1e6, "seconds from 0 to 1000000");
    else if (is(parser, "--out-all")) options->frames_prefix = take_text(parser);
    else if (is(parser, "--seed")) options->seed = take_whole(parser, 0);
    else if (is(parser, "--out")) options->picture_path = take_text(parser);
    else if (is(parser, "--dump")) options->dumps[options->dump_count++] = take_dump(parser);
    else if (is(parser, "--stats")) options->stats = true;
    else if (is(parser, "--window")) options->window = true;
    else if (is(parser, "--device")) options->device = take_whole(parser, 0);
    else if (is(parser, "--features")) options->all_features = take_choice(parser, FEATURE_NAMES);
    else if (is(parser, "--validate")) options->validate = true;
    else return false;
    return true;
}

static void parse_option(Parser *parser, Options *options) {
    if (is(parser, "--help") || is(parser, "-h")) {
        usage_print(stdout);
        exit(EXIT_SUCCESS);
    }
    if (is(parser, "--list-scenes")) {
        for (const char *const *name = SCENE_NAMES; *name; name++) puts(*name);
        exit(EXIT_SUCCESS);
    }
    if (parse_fluid_option(parser, options)) options->fluid_option = parser->name;
    else if (parse_soft_option(parser, options)) options->soft_option = parser->name;
    else if (!parse_look_option(parser, options) && !parse_light_option(parser, options) &&
             !parse_camera_option(parser, options) && !parse_run_option(parser, options))
        fail("unknown argument %s; see --help", parser->name);
}

Options options_parse(int argument_count, char **arguments) {
    if (argument_count < 2) {
        usage_print(stderr);
        exit(EXIT_FAILURE);
    }
    Options options = {.width = 1280, .height = 720, .actors = 1, .downsample = 1, .fps = 60, .device = -1};
    options.files = allocate((size_t)argument_count, sizeof *options.files);
    options.extras = allocate((size_t)argument_count, sizeof *options.extras);
    options.dumps = allocate((size_t)argument_count, sizeof *options.dumps);

    Parser parser = {.rest = arguments + 1};
    for (const char *argument; (argument = parser_next(&parser));) {
        if (argument[0] == '-') parse_option(&parser, &options);
        else options.files[options.file_count++] = argument;
    }

    exhibit_complete_options(&options);
    if (options.scene == SCENE_LIVE) script_complete_options(&options);
    conflicts_refuse(&options);
    if (!options.fov_degrees) options.fov_degrees = 40;
    if (!options.frames && !options.window) options.frames = options.file_count ? options.file_count : 1;
    return options;
}

void options_free(Options *options) {
    free(options->files);
    free(options->extras);
    free(options->dumps);
}

bool options_want_dump(const Options *options, DumpKind kind) {
    for (uint32_t index = 0; index < options->dump_count; index++)
        if (options->dumps[index].kind == kind) return true;
    return false;
}
