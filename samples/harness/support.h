/* Messages, memory and time. Every error in the harness ends the process. */
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__GNUC__) && !defined(_WIN32)
#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))
#else
#define PRINTF_LIKE
#endif

/* Prints one line to stderr. */
void note(const char *format, ...) PRINTF_LIKE;

/* Prints one line to stderr and exits with status 1. */
_Noreturn void fail(const char *format, ...) PRINTF_LIKE;

/* Zeroed memory. Never null. */
void *allocate(size_t count, size_t size);

/* Grows or shrinks an array. Never null. */
void *reallocate(void *memory, size_t count, size_t size);

/* A whole file, followed by a zero that `size` leaves out. `option` is named if it cannot be read. */
void *read_file(const char *option, const char *path, size_t *size);

/* Sorts `values` in ascending order. They must not be NaN. */
void sort_numbers(double *values, size_t count);

/* Sorts `values` and returns their median, or 0 if there are none. */
double median(double *values, size_t count);

/* A monotonic clock. */
double now_in_milliseconds(void);
