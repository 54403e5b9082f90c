/* All the particle files of a run, and the space that they take up. */
#pragma once

#include "options.h"
#include "particles.h"

typedef struct {
    Vector low, high;
} Box;

/* Particles that every frame draws beside the sequence's own. */
typedef struct {
    Particles particles;
    uint32_t preset;
    bool diffuse;
} Extra;

typedef struct {
    const Options *options;
    Particles *frames;
    uint32_t frame_count; /* at least 1 */
    Extra *extras;
    uint32_t extra_count;
    Vessel container;     /* with its size settled */
    double radius_scale;  /* roughly what the look draws at */
    double typical_reach; /* of one drawn particle */
    Box subject;          /* the particles but for far strays; never empty */
    Box everything;       /* the strays too */
} Sequence;

/* Reads every file, so that no frame waits for the disk, and gives each particle a radius. */
Sequence sequence_load(const Options *options);
void sequence_free(Sequence *sequence);

/* The particles of a frame counted from 0, until the next call. The last file holds; an exhibit moves on. */
const Particles *sequence_frame(Sequence *sequence, uint64_t frame);

static inline Vector box_centre(Box box) { return mix(box.low, box.high, 0.5); }
static inline Vector box_half_size(Box box) { return scale(subtract(box.high, box.low), 0.5); }
static inline bool box_contains(Box box, Vector point) {
    return point.x >= box.low.x && point.y >= box.low.y && point.z >= box.low.z && point.x <= box.high.x &&
           point.y <= box.high.y && point.z <= box.high.z;
}
