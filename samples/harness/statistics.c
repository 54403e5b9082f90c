#include "statistics.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

void statistics_add(Statistics *statistics, const FrameStatistics *frame) {
    if (statistics->frame_count == statistics->capacity) {
        statistics->capacity = 2 * statistics->capacity + 16;
        statistics->frames = reallocate(statistics->frames, statistics->capacity, sizeof *frame);
    }
    statistics->frames[statistics->frame_count++] = *frame;
}

void statistics_free(Statistics *statistics) { free(statistics->frames); }

/* All but printable ASCII is escaped byte by byte, so that even a name that is not UTF-8 gives valid JSON. */
static void print_string(const char *text) {
    putchar('"');
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (*byte < ' ' || *byte > '~' || *byte == '"' || *byte == '\\') printf("\\u%04x", *byte);
        else putchar(*byte);
    }
    putchar('"');
}

static double pass_milliseconds(const MizzleViewStats *view, const char *name) {
    double sum = 0;
    for (uint32_t pass = 0; pass < view->pass_count; pass++)
        if (strcmp(view->passes[pass].name, name) == 0) sum += view->passes[pass].gpu_ms;
    return sum;
}

static bool repeats_a_name(const MizzleViewStats *view, uint32_t pass) {
    for (uint32_t earlier = 0; earlier < pass; earlier++)
        if (strcmp(view->passes[earlier].name, view->passes[pass].name) == 0) return true;
    return false;
}

void statistics_print(const Statistics *statistics, const char *device_name) {
    const FrameStatistics *frames = statistics->frames;
    size_t count = statistics->frame_count;
    const MizzleViewStats *last = &frames[count - 1].view;
    double *values = allocate(count, sizeof *values);

    printf("{\"device\":");
    print_string(device_name);
    printf(",\"frames\":%zu,\"particles\":%u,\"skipped\":%u,\"drawn\":%u,\"thinned\":%u", count, last->particles,
           last->skipped, last->drawn, last->thinned);
    for (size_t frame = 0; frame < count; frame++) values[frame] = frames[frame].frame_milliseconds;
    printf(",\"frame_ms\":%.4f", median(values, count));
    for (size_t frame = 0; frame < count; frame++) values[frame] = frames[frame].view.gpu_ms;
    printf(",\"gpu_ms\":%.4f", median(values, count));
    for (size_t frame = 0; frame < count; frame++) values[frame] = frames[frame].record_milliseconds;
    printf(",\"record_us\":%.1f", 1000 * median(values, count));

    printf(",\"memory_bytes\":%" PRIu64 ",\"passes\":{", last->memory_bytes);
    for (uint32_t pass = 0; pass < last->pass_count; pass++) {
        if (repeats_a_name(last, pass)) continue;
        const char *name = last->passes[pass].name;
        for (size_t frame = 0; frame < count; frame++) values[frame] = pass_milliseconds(&frames[frame].view, name);
        if (pass > 0) putchar(',');
        print_string(name);
        printf(":%.4f", median(values, count));
    }
    puts("}}");
    free(values);
}
