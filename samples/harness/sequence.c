#include "sequence.h"

#include <stdlib.h>

#include "exhibit.h"
#include "script.h"
#include "support.h"

static const float FALLBACK_RADIUS = 0.05f;

/* The radius of diffuse particles that have none, over the fluid's. */
static const double SPECK_SHARE = 0.4;

static float estimate_radius(const Particles *particles, const char *path) {
    double spacing = particles_spacing(particles);
    if (spacing > 0) {
        note("%s has no radius; estimated %.6g, half the spacing of its particles (--radius overrides it)", path,
             spacing / 2);
        return (float)(spacing / 2);
    }
    note("%s has no radius, and no spacing to estimate one from; using %g (--radius overrides it)", path,
         FALLBACK_RADIUS);
    return FALLBACK_RADIUS;
}

static void include_ball(Box *box, Vector centre, double radius) {
    box->low = lower(box->low, subtract(centre, splat(radius)));
    box->high = upper(box->high, add(centre, splat(radius)));
}

/* A box well around the bulk of a frame, so that a particle which a solver flung away cannot shrink the picture. */
static Box neighbourhood(const Particles *particles, double *typical_reach) {
    enum { SAMPLE_COUNT = 1023 };
    double axes[3][SAMPLE_COUNT], reaches[SAMPLE_COUNT];
    size_t kept = 0;
    for (uint32_t sample = 0; sample < SAMPLE_COUNT && sample < particles->count; sample++) {
        uint32_t index = particles_sample(particles->count, sample, SAMPLE_COUNT);
        Vector position = particles_position(particles, index);
        reaches[kept] = particles_reach(particles, index);
        if (reaches[kept] == 0) continue;
        axes[0][kept] = position.x;
        axes[1][kept] = position.y;
        axes[2][kept++] = position.z;
    }
    *typical_reach = median(reaches, kept);
    if (kept == 0) return (Box){splat(-INFINITY), splat(INFINITY)};

    for (int axis = 0; axis < 3; axis++) sort_numbers(axes[axis], kept);
    size_t first = kept < 16 ? 0 : 1 + kept / 50, last = kept - 1 - first;
    Box bulk = {{axes[0][first], axes[1][first], axes[2][first]}, {axes[0][last], axes[1][last], axes[2][last]}};
    Vector margin = splat(4 * length(box_half_size(bulk)) + 20 * *typical_reach);
    return (Box){subtract(bulk.low, margin), add(bulk.high, margin)};
}

static void include_particles(Sequence *sequence, const Particles *particles) {
    double typical_reach;
    Box near_bulk = neighbourhood(particles, &typical_reach);
    sequence->typical_reach = fmax(sequence->typical_reach, typical_reach * sequence->radius_scale);
    for (uint32_t index = 0; index < particles->count; index++) {
        double reach = particles_reach(particles, index) * sequence->radius_scale;
        if (reach == 0) continue;
        Vector position = particles_position(particles, index);
        include_ball(&sequence->everything, position, reach);
        if (box_contains(near_bulk, position)) include_ball(&sequence->subject, position, reach);
    }
}

static void measure(Sequence *sequence) {
    sequence->subject = sequence->everything = (Box){splat(INFINITY), splat(-INFINITY)};
    for (uint32_t frame = 0; frame < sequence->frame_count; frame++)
        include_particles(sequence, &sequence->frames[frame]);
    for (uint32_t index = 0; index < sequence->extra_count; index++)
        include_particles(sequence, &sequence->extras[index].particles);
    if (!(sequence->subject.low.x < sequence->subject.high.x))
        sequence->subject = sequence->everything = (Box){{-1, 0, -1}, {1, 1, 1}};
    if (sequence->typical_reach == 0) sequence->typical_reach = FALLBACK_RADIUS;
}

/* `radius` is for files that have none, and is estimated from this one if it is 0. */
static void settle_radius(Particles *particles, const char *path, bool overridden, float *radius) {
    if (overridden) {
        free(particles->radii);
        particles->radii = NULL;
    }
    if (!*radius && !particles->radii && particles->count) *radius = estimate_radius(particles, path);
    particles->radius = *radius ? *radius : FALLBACK_RADIUS;
}

static void load_extras(Sequence *sequence, const Exhibit *exhibit, float radius) {
    const Options *options = sequence->options;
    uint32_t companions = exhibit && options->draw == DRAW_FLUID ? exhibit->companion_count : 0;
    sequence->extra_count = companions + options->extra_count;
    sequence->extras = allocate(sequence->extra_count, sizeof *sequence->extras);
    for (uint32_t index = 0; index < companions; index++) {
        sequence->extras[index] = exhibit_create_companion(exhibit, options, index);
        settle_radius(&sequence->extras[index].particles, NULL, options->radius, &radius);
    }
    for (uint32_t index = 0; index < options->extra_count; index++) {
        const ExtraFile *file = &options->extras[index];
        Extra *extra = &sequence->extras[companions + index];
        *extra = (Extra){particles_read(file->path), file->preset, file->diffuse};
        /* Foam is scattered, so its spacing says nothing of its size. */
        float speck = (float)(SPECK_SHARE * sequence->typical_reach / sequence->radius_scale);
        settle_radius(&extra->particles, file->path, options->radius && !file->diffuse,
                      file->diffuse ? &speck : &radius);
    }
}

/* The camera and the props go by the container, since nothing shows outside it. */
static void settle_container(Sequence *sequence) {
    Vessel *vessel = &sequence->container;
    *vessel = sequence->options->container;
    if (!vessel->shape) return;
    if (vessel->half_size.x == 0) {
        double bulge = sequence->typical_reach * fmax(1 - 1 / sequence->radius_scale, 0);
        Vector half_size = box_half_size(sequence->subject);
        vessel->centre = box_centre(sequence->subject);
        vessel->half_size = upper(subtract(half_size, splat(bulge)), scale(half_size, 0.5));
    }
    sequence->subject = (Box){subtract(vessel->centre, vessel->half_size), add(vessel->centre, vessel->half_size)};
}

Sequence sequence_load(const Options *options) {
    Sequence sequence = {
        .options = options,
        .frame_count = options->file_count ? options->file_count : 1,
        .radius_scale = options->radius_scale                ? options->radius_scale
                        : options->draw == DRAW_FLUID        ? 1.7
                        : options->draw == DRAW_SIMPLE_FLUID ? 1.5
                                                             : 1,
    };
    sequence.frames = allocate(sequence.frame_count, sizeof *sequence.frames);

    const Exhibit *exhibit = exhibit_of(options);

    /* One estimate serves every file, or the particles would pulse. */
    float radius = (float)options->radius;
    for (uint32_t frame = 0; frame < sequence.frame_count; frame++) {
        Particles *particles = &sequence.frames[frame];
        if (options->file_count) *particles = particles_read(options->files[frame]);
        else if (exhibit) *particles = exhibit_create(exhibit, options);
        settle_radius(particles, options->files[frame], options->radius, &radius);
    }
    measure(&sequence);
    load_extras(&sequence, exhibit, radius);
    if (sequence.extra_count) measure(&sequence);
    if (exhibit) sequence.subject = exhibit->subject;
    settle_container(&sequence);
    if (options->scene == SCENE_LIVE) script_measure(&sequence);
    return sequence;
}

void sequence_free(Sequence *sequence) {
    for (uint32_t frame = 0; frame < sequence->frame_count; frame++) particles_free(&sequence->frames[frame]);
    for (uint32_t index = 0; index < sequence->extra_count; index++) particles_free(&sequence->extras[index].particles);
    free(sequence->frames);
    free(sequence->extras);
}

const Particles *sequence_frame(Sequence *sequence, uint64_t frame) {
    const Options *options = sequence->options;
    const Exhibit *exhibit = exhibit_of(options);
    if (exhibit) exhibit_pose(exhibit, sequence->frames, options->seed, options_time(options, frame));
    return &sequence->frames[frame < sequence->frame_count ? frame : sequence->frame_count - 1];
}
