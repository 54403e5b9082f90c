#include "options.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "exhibit.h"
#include "support.h"

static const char USAGE[] =
    "Usage: mizzle-harness FILE.ply ... [OPTIONS]\n"
    "Draws particles with Mizzle. Several files are a sequence, one a frame.\n"
    "\n"
    "Look\n"
    "  --draw MODE           fluid (default), simple-fluid, ellipsoids, spheres or soft; or\n"
    "                        mesh-ellipsoids or mesh-spheres, with the harness's own shaders\n"
    "  --radius R            overrides the files' radius\n"
    "  --radius-scale S      drawn size, in radii\n"
    "  --color R,G,B[,A]     linear; multiplies each particle's colour\n"
    "  --preset NAME         the fluid: water (default), sea, milk, paint, honey, blood, lava or mercury\n"
    "  --foam AMOUNT         foam and spray from the particles' velocities, from 0 to 4\n"
    "  --layers N            2 gives the fluid behind the nearest a surface of its own\n"
    "  --anisotropy auto     shapes the fluid's particles by their neighbours\n"
    "  --smoothing S         the fluid's blur, in drawn radii; 0 turns it off\n"
    "  --refraction R        how far either fluid shifts the scene\n"
    "  --outline W           the simple fluid's outline, in drawn radii\n"
    "  --no-culling          draws hidden particles too\n"
    "  --shading FILE.wgsl   a shading function for fluid, ellipsoids or spheres\n"
    "  --mesh-vertex FILE.spv  --mesh-fragment FILE.spv   other shaders for a mesh\n"
    "Soft particles\n"
    "  --softness D          the distance over which they fade before the scene\n"
    "  --blend MODE          alpha (default), premultiplied, additive or multiply\n"
    "  --lit                 lights them as spheres\n"
    "  --flipbook            textures them with billowing smoke\n"
    "  --stretch SECONDS     lengthens them along their velocity\n"
    "  --downsample N        blends them at 1 (default), 2 or 4 times less each way\n"
    "Rain on the lens\n"
    "  --rain AMOUNT         from 0 to 1\n"
    "Scene and camera (right-handed, +Y up; frames the particles unless told otherwise)\n"
    "  --scene NAME          default, empty or wall; or smoke, knot or flat, which need no file\n"
    "  --list-scenes         names them\n"
    "  --size WxH            default 1280x720\n"
    "  --eye X,Y,Z  --target X,Y,Z\n"
    "  --fov DEG             whole vertical angle, default 40\n"
    "  --ortho HEIGHT        orthographic, whole vertical height\n"
    "  --near Z  --reversed-z\n"
    "Frames and output\n"
    "  --frames N            default: one a file; the last file holds\n"
    "  --fps HZ  --seed N    frame k shows time k/HZ (default 60); the seed of all chance\n"
    "  --out FILE.png        saves the last frame\n"
    "  --dump NAME=FILE.pfm  depth, normal, thickness, rain or color; may repeat\n"
    "  --stats               prints timings and counts as one line of JSON\n"
    "  --window              drag to orbit, wheel to zoom, Escape to close\n"
    "Vulkan\n"
    "  --device N            the Nth physical device, from 0\n"
    "  --features none|all   Vulkan 1.1 with no feature (default), or all that the device has\n"
    "  --validate            Khronos validation with synchronization checks\n";

static const char *const SCENE_NAMES[] = {"default", "empty", "wall", "smoke", "knot", "flat", NULL};
static const char *const DRAW_NAMES[] = {"fluid", "simple-fluid",    "ellipsoids",   "spheres",
                                         "soft",  "mesh-ellipsoids", "mesh-spheres", NULL};
static const char *const PRESET_NAMES[] = {"water", "sea", "milk", "paint", "honey", "blood", "lava", "mercury", NULL};
static const char *const LAYER_NAMES[] = {"1", "2", NULL};
static const char *const BLEND_NAMES[] = {"alpha", "premultiplied", "additive", "multiply", NULL};
static const char *const DOWNSAMPLE_NAMES[] = {"1", "2", "4", NULL};
static const char *const DUMP_NAMES[] = {"depth", "normal", "thickness", "rain", "color", NULL};
static const char *const FEATURE_NAMES[] = {"none", "all", NULL};

/* The arguments still to be read, and the option in hand. */
typedef struct {
    char **rest;
    const char *name;
    const char *attached_value; /* from --name=value */
    const char *value;
    const char *soft_option; /* the last that only soft particles have */
    const char *fluid_option;
} Parser;

static bool is(const Parser *parser, const char *name) { return strcmp(parser->name, name) == 0; }

static const char *take_text(Parser *parser) {
    parser->value = parser->attached_value;
    parser->attached_value = NULL;
    if (!parser->value && *parser->rest && strncmp(*parser->rest, "--", 2) != 0) parser->value = *parser->rest++;
    if (!parser->value || !*parser->value) fail("%s needs a value; see --help", parser->name);
    return parser->value;
}

static _Noreturn void refuse_value(const Parser *parser, const char *expected) {
    fail("%s: expected %s, not '%s'", parser->name, expected, parser->value);
}

/* Takes up to `most` finite numbers with `separator` between them. Returns how many, or 0 for anything else. */
static int take_numbers(Parser *parser, char separator, double *numbers, int most) {
    const char *text = take_text(parser);
    for (int count = 0; count < most; count++) {
        char *end;
        /* strtod would read the size 0x10 as one hexadecimal number. */
        numbers[count] = separator == 'x' ? (double)strtol(text, &end, 10) : strtod(text, &end);
        if (end == text || !(fabs(numbers[count]) <= FLT_MAX)) return 0;
        if (*end == '\0') return count + 1;
        if (*end != separator) return 0;
        text = end + 1;
    }
    return 0;
}

static double take_number(Parser *parser, double least, double most, const char *expected) {
    double number;
    if (!take_numbers(parser, ',', &number, 1) || number < least || number > most) refuse_value(parser, expected);
    return number;
}

static double take_positive(Parser *parser) { return take_number(parser, FLT_MIN, FLT_MAX, "a number above 0"); }

static uint32_t take_whole(Parser *parser, uint32_t least) {
    const char *expected = least ? "a whole number from 1 to 4294967295" : "a whole number from 0 to 4294967295";
    double number = take_number(parser, least, UINT32_MAX, expected);
    if (number != floor(number)) refuse_value(parser, expected);
    return (uint32_t)number;
}

static Vector take_point(Parser *parser) {
    double numbers[3];
    if (take_numbers(parser, ',', numbers, 3) != 3) refuse_value(parser, "X,Y,Z");
    return (Vector){numbers[0], numbers[1], numbers[2]};
}

static void take_size(Parser *parser, Options *options) {
    double sides[2];
    if (take_numbers(parser, 'x', sides, 2) != 2 || fmin(sides[0], sides[1]) < 1 || fmax(sides[0], sides[1]) > 65536)
        refuse_value(parser, "WIDTHxHEIGHT, each from 1 to 65536");
    options->width = (uint32_t)sides[0];
    options->height = (uint32_t)sides[1];
}

static void take_color(Parser *parser, Options *options) {
    double color[4] = {0, 0, 0, 1};
    if (take_numbers(parser, ',', color, 4) < 3 || color[3] > 1 ||
        fmin(fmin(color[0], color[1]), fmin(color[2], color[3])) < 0)
        refuse_value(parser, "R,G,B or R,G,B,A, none negative and A at most 1");
    for (int channel = 0; channel < 4; channel++) options->color[channel] = (float)color[channel];
    options->has_color = true;
}

/* The index in `names` of the first `length` characters of the value. */
static int choose(const Parser *parser, size_t length, const char *const *names, const char *expected) {
    for (int index = 0; names[index]; index++)
        if (strlen(names[index]) == length && strncmp(parser->value, names[index], length) == 0) return index;
    refuse_value(parser, expected);
}

static int take_choice(Parser *parser, const char *const *names, const char *expected) {
    return choose(parser, strlen(take_text(parser)), names, expected);
}

static Dump take_dump(Parser *parser) {
    const char *expected = "NAME=FILE.pfm, where NAME is depth, normal, thickness, rain or color";
    const char *text = take_text(parser), *equals = strchr(text, '=');
    if (!equals || !equals[1]) refuse_value(parser, expected);
    return (Dump){(DumpKind)choose(parser, (size_t)(equals - text), DUMP_NAMES, expected), equals + 1};
}

static bool parse_look_option(Parser *parser, Options *options) {
    if (is(parser, "--draw")) {
        options->draw = (DrawMode)take_choice(
            parser, DRAW_NAMES, "fluid, simple-fluid, ellipsoids, spheres, soft, mesh-ellipsoids or mesh-spheres");
        options->has_draw = true;
    } else if (is(parser, "--shading")) options->shading_path = take_text(parser);
    else if (is(parser, "--mesh-vertex")) options->mesh_vertex_path = take_text(parser);
    else if (is(parser, "--mesh-fragment")) options->mesh_fragment_path = take_text(parser);
    else if (is(parser, "--radius")) options->radius = take_positive(parser);
    else if (is(parser, "--radius-scale"))
        options->radius_scale = take_number(parser, 0.01, 100, "a number from 0.01 to 100");
    else if (is(parser, "--color")) take_color(parser, options);
    else if (is(parser, "--no-culling")) options->no_culling = true;
    else if (is(parser, "--smoothing")) {
        options->smoothing = take_number(parser, 0, 8, "a number from 0 to 8");
        options->has_smoothing = true;
    } else if (is(parser, "--refraction")) {
        options->refraction = take_number(parser, 0, 8, "a number from 0 to 8");
        options->has_refraction = true;
    } else if (is(parser, "--outline")) {
        options->outline = take_number(parser, 0, 1, "a number from 0 to 1");
        options->has_outline = true;
    } else if (is(parser, "--rain")) {
        options->rain = take_number(parser, 0, 1, "a number from 0 to 1");
        options->has_rain = true;
    } else if (is(parser, "--anisotropy")) {
        if (strcmp(take_text(parser), "auto") != 0) refuse_value(parser, "auto");
        options->auto_anisotropy = true;
    } else return false;
    return true;
}

static bool parse_fluid_option(Parser *parser, Options *options) {
    if (is(parser, "--preset"))
        options->preset = take_choice(parser, PRESET_NAMES, "water, sea, milk, paint, honey, blood, lava or mercury");
    else if (is(parser, "--layers")) options->layers = 1 + take_choice(parser, LAYER_NAMES, "1 or 2");
    else if (is(parser, "--foam")) {
        options->foam = take_number(parser, 0, 4, "a number from 0 to 4");
        options->has_foam = true;
    } else return false;
    parser->fluid_option = parser->name;
    return true;
}

static bool parse_soft_option(Parser *parser, Options *options) {
    if (is(parser, "--softness")) {
        options->softness = take_number(parser, 0, FLT_MAX, "a distance, 0 or more");
        options->has_softness = true;
    } else if (is(parser, "--blend"))
        options->blend = (SoftBlend)take_choice(parser, BLEND_NAMES, "alpha, premultiplied, additive or multiply");
    else if (is(parser, "--lit")) options->lit = true;
    else if (is(parser, "--flipbook")) options->flipbook = true;
    else if (is(parser, "--stretch")) options->stretch = take_number(parser, 0, 1000, "seconds from 0 to 1000");
    else if (is(parser, "--downsample")) options->downsample = 1u << take_choice(parser, DOWNSAMPLE_NAMES, "1, 2 or 4");
    else return false;
    parser->soft_option = parser->name;
    return true;
}

static bool parse_camera_option(Parser *parser, Options *options) {
    if (is(parser, "--size")) take_size(parser, options);
    else if (is(parser, "--fov")) options->fov_degrees = take_number(parser, 0.001, 179, "degrees from 0.001 to 179");
    else if (is(parser, "--ortho")) options->ortho_height = take_positive(parser);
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
    if (is(parser, "--scene"))
        options->scene = (SceneKind)take_choice(parser, SCENE_NAMES, "default, empty, wall, smoke, knot or flat");
    else if (is(parser, "--frames")) options->frames = take_whole(parser, 1);
    else if (is(parser, "--fps")) options->fps = take_positive(parser);
    else if (is(parser, "--seed")) options->seed = take_whole(parser, 0);
    else if (is(parser, "--out")) options->picture_path = take_text(parser);
    else if (is(parser, "--dump")) options->dumps[options->dump_count++] = take_dump(parser);
    else if (is(parser, "--stats")) options->stats = true;
    else if (is(parser, "--window")) options->window = true;
    else if (is(parser, "--device")) options->device = take_whole(parser, 0);
    else if (is(parser, "--features")) options->all_features = take_choice(parser, FEATURE_NAMES, "none or all");
    else if (is(parser, "--validate")) options->validate = true;
    else return false;
    return true;
}

static void parse_option(Parser *parser, Options *options) {
    if (is(parser, "--help") || is(parser, "-h")) {
        fputs(USAGE, stdout);
        exit(EXIT_SUCCESS);
    }
    if (is(parser, "--list-scenes")) {
        for (const char *const *name = SCENE_NAMES; *name; name++) puts(*name);
        exit(EXIT_SUCCESS);
    }
    if (!parse_look_option(parser, options) && !parse_fluid_option(parser, options) &&
        !parse_soft_option(parser, options) &&
        !parse_camera_option(parser, options) && !parse_run_option(parser, options))
        fail("unknown argument %s; see --help", parser->name);
    if (parser->attached_value) fail("%s takes no value", parser->name);
}

static void check_look(const Options *options, const char *soft_option) {
    DrawMode draw = options->draw;
    if (options->auto_anisotropy && draw != DRAW_FLUID) fail("--anisotropy needs --draw fluid");
    if (options->has_smoothing && draw != DRAW_FLUID) fail("--smoothing needs --draw fluid");
    if (options->has_refraction && draw != DRAW_FLUID && draw != DRAW_SIMPLE_FLUID)
        fail("--refraction needs --draw fluid or simple-fluid");
    if (options->has_outline && draw != DRAW_SIMPLE_FLUID) fail("--outline needs --draw simple-fluid");
    if (soft_option && draw != DRAW_SOFT) fail("%s needs --draw soft", soft_option);
    if (options->shading_path && draw != DRAW_FLUID && draw != DRAW_ELLIPSOIDS && draw != DRAW_SPHERES)
        fail("--shading needs --draw fluid, ellipsoids or spheres");
    if ((options->mesh_vertex_path || options->mesh_fragment_path) && !options_draw_mesh(options))
        fail("--mesh-vertex and --mesh-fragment need --draw mesh-ellipsoids or mesh-spheres");
}

Options options_parse(int argument_count, char **arguments) {
    if (argument_count < 2) {
        fputs(USAGE, stderr);
        exit(EXIT_FAILURE);
    }
    Options options = {.width = 1280, .height = 720, .downsample = 1, .fps = 60, .device = -1};
    options.files = allocate((size_t)argument_count, sizeof *options.files);
    options.dumps = allocate((size_t)argument_count, sizeof *options.dumps);

    Parser parser = {.rest = arguments + 1};
    while (*parser.rest) {
        char *argument = *parser.rest++;
        if (argument[0] != '-') {
            options.files[options.file_count++] = argument;
            continue;
        }
        char *equals = strchr(argument, '=');
        if (equals) *equals = '\0';
        parser.name = argument;
        parser.attached_value = equals ? equals + 1 : NULL;
        parse_option(&parser, &options);
    }

    if (options.fov_degrees && options.ortho_height) fail("--fov and --ortho exclude each other; give one");
    if (options.has_eye && options.has_target && length(subtract(options.eye, options.target)) == 0)
        fail("--eye and --target are the same point, so the camera has no direction");
    exhibit_complete_options(&options);
    check_look(&options, parser.soft_option);
    if (parser.fluid_option && options.draw != DRAW_FLUID) fail("%s needs --draw fluid", parser.fluid_option);
    if (!options.fov_degrees) options.fov_degrees = 40;
    if (!options.frames && !options.window) options.frames = options.file_count ? options.file_count : 1;
    return options;
}

void options_free(Options *options) {
    free(options->files);
    free(options->dumps);
}

bool options_want_dump(const Options *options, DumpKind kind) {
    for (uint32_t index = 0; index < options->dump_count; index++)
        if (options->dumps[index].kind == kind) return true;
    return false;
}
