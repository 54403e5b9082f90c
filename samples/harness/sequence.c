#include "sequence.h"

#include <stdlib.h>

#include "exhibit.h"
#include "support.h"

static const float FALLBACK_RADIUS = 0.05f;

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

static void measure(Sequence *sequence) {
    sequence->subject = sequence->everything = (Box){splat(INFINITY), splat(-INFINITY)};
    for (uint32_t frame = 0; frame < sequence->frame_count; frame++) {
        const Particles *particles = &sequence->frames[frame];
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
    if (!(sequence->subject.low.x < sequence->subject.high.x))
        sequence->subject = sequence->everything = (Box){{-1, 0, -1}, {1, 1, 1}};
    if (sequence->typical_reach == 0) sequence->typical_reach = FALLBACK_RADIUS;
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
        if (options->radius) {
            free(particles->radii);
            particles->radii = NULL;
        }
        if (!radius && !particles->radii && particles->count)
            radius = estimate_radius(particles, options->files[frame]);
        particles->radius = radius ? radius : FALLBACK_RADIUS;
    }
    measure(&sequence);
    if (exhibit) sequence.subject = exhibit->subject;
    return sequence;
}

void sequence_free(Sequence *sequence) {
    for (uint32_t frame = 0; frame < sequence->frame_count; frame++) particles_free(&sequence->frames[frame]);
    free(sequence->frames);
}

const Particles *sequence_frame(Sequence *sequence, uint64_t frame) {
    const Options *options = sequence->options;
    const Exhibit *exhibit = exhibit_of(options);
    if (exhibit) exhibit_pose(exhibit, sequence->frames, options->seed, (double)(frame + 1) / options->fps);
    return &sequence->frames[frame < sequence->frame_count ? frame : sequence->frame_count - 1];
}
