/* What --stats prints: the medians of every timed frame, and the counts of the last. */
#pragma once

#include <mizzle.h>

typedef struct {
    double frame_milliseconds, record_milliseconds;
    MizzleViewStats view;
} FrameStatistics;

typedef struct {
    FrameStatistics *frames;
    size_t frame_count, capacity;
} Statistics;

void statistics_add(Statistics *statistics, const FrameStatistics *frame);

/* Prints one line of JSON to stdout. There must be at least one frame. */
void statistics_print(const Statistics *statistics, const char *device_name);
void statistics_free(Statistics *statistics);
