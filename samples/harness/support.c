#define _POSIX_C_SOURCE 200809L
#include "support.h"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void print_line(const char *prefix, const char *format, va_list arguments) {
    fprintf(stderr, "mizzle-harness: %s", prefix);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("error: ", format, arguments);
    va_end(arguments);
    fflush(NULL);
    /* exit() would run the driver's destructors under frames that are still in flight. */
    _Exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) fail("out of memory for %zu items of %zu bytes", count, size);
    return memory;
}

void *reallocate(void *memory, size_t count, size_t size) {
    memory = count <= SIZE_MAX / size ? realloc(memory, (count ? count : 1) * size) : NULL;
    if (!memory) fail("out of memory for %zu items of %zu bytes", count, size);
    return memory;
}

void *read_file(const char *option, const char *path, size_t *size) {
    enum { MOST_BYTES = 1 << 24 };
    FILE *stream = fopen(path, "rb");
    if (!stream) fail("%s: cannot open %s: %s", option, path, strerror(errno));
    char *bytes = allocate(MOST_BYTES + 1, 1);
    *size = fread(bytes, 1, MOST_BYTES + 1, stream);
    if (ferror(stream)) fail("%s: cannot read %s: %s", option, path, strerror(errno));
    if (*size > MOST_BYTES) fail("%s: %s is larger than %d bytes", option, path, MOST_BYTES);
    fclose(stream);
    return reallocate(bytes, *size + 1, 1);
}

static int compare_numbers(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_numbers(double *values, size_t count) {
    if (count > 1) qsort(values, count, sizeof *values, compare_numbers);
}

double median(double *values, size_t count) {
    if (count == 0) return 0;
    sort_numbers(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double now_in_milliseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec * 1e-6;
}
