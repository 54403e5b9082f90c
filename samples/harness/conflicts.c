#include "conflicts.h"

#include <mizzle.h>

#include "support.h"

static void check_look(const Options *options) {
    DrawMode draw = options->draw;
    if (options->fluid_option && draw != DRAW_FLUID) fail("%s needs --draw fluid", options->fluid_option);
    if (options->soft_option && draw != DRAW_SOFT) fail("%s needs --draw soft", options->soft_option);
    if (options->has_refraction && draw != DRAW_FLUID && draw != DRAW_SIMPLE_FLUID)
        fail("--refraction needs --draw fluid or simple-fluid");
    if (options->has_outline && draw != DRAW_SIMPLE_FLUID) fail("--outline needs --draw simple-fluid");
    if (options->shading_path && draw != DRAW_FLUID && draw != DRAW_ELLIPSOIDS && draw != DRAW_SPHERES)
        fail("--shading needs --draw fluid, ellipsoids or spheres");
}

static void check_mesh(const Options *options) {
    if (!options_draw_mesh(options)) {
        if (options->mesh_vertex_path || options->mesh_fragment_path)
            fail("--mesh-vertex and --mesh-fragment need --draw mesh-ellipsoids or mesh-spheres");
        return;
    }
    const char *other = options->gpu_buffers                      ? "--gpu-buffers"
                        : options->actors > 1                     ? "--actors"
                        : options->stereo                         ? "--stereo"
                        : options->shadows                        ? "--shadows"
                        : options->lamp_count                     ? "--lamp"
                        : options->fog                            ? "--fog"
                        : options->advance                        ? "--advance"
                        : options_want_dump(options, DUMP_MOTION) ? "--dump motion"
                                                                  : NULL;
    if (other) fail("%s needs particles that Mizzle draws, not a mesh; choose another --draw", other);
}

static void check_live(const Options *options) {
    const char *other = options->file_count           ? options->files[0]
                        : options->extra_count        ? "--also or --diffuse"
                        : options->draw != DRAW_FLUID ? "--draw"
                        : options->actors > 1         ? "--actors"
                        : options->radius             ? "--radius"
                        : options->container.shape    ? "--container"
                        : options->advance            ? "--advance"
                                                      : NULL;
    if (other) fail("--scene live has a solver and a tank of its own, and takes no %s", other);
    if (options->start + 1 / options->fps > 60)
        fail("--start and --fps: the live scene simulates at most 60 seconds before a frame");
}

void conflicts_refuse(const Options *options) {
    if (options->fov_degrees && options->ortho_height) fail("--fov and --ortho exclude each other; give one");
    if (options->has_eye && options->has_target && length(subtract(options->eye, options->target)) == 0)
        fail("--eye and --target are the same point, so the camera has no direction");
    if (options->stereo && options->width % 2) fail("--stereo needs an even width in --size");
    if (options->actors > MIZZLE_MAX_ACTORS - options->extra_count)
        fail("--actors: a scene has at most %d, with one for each --also and --diffuse", MIZZLE_MAX_ACTORS);
    check_look(options);
    check_mesh(options);
    if (options->scene == SCENE_LIVE) check_live(options);
}
