/* The rows of a PLY file. They are streamed, so a header's counts never size an allocation. */
#define _POSIX_C_SOURCE 200809L
#include "ply.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

#ifdef _WIN32
#define getc_unlocked _getc_nolock
#endif

static _Noreturn void refuse_cut_off(const PlyFile *file) {
    if (ferror(file->stream)) fail("%s: cannot read it: %s", file->path, strerror(errno));
    fail("%s: the file is cut off: it ends after %" PRIu64 " of the %" PRIu64 " '%s' rows that its header promises",
         file->path, file->row, file->element->row_count, file->element->name);
}

static double read_binary_value(PlyFile *file, PlyType type) {
    static const int SIZES[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    uint64_t bits = 0;
    for (int index = 0; index < SIZES[type]; index++) {
        int byte = getc_unlocked(file->stream);
        if (byte == EOF) refuse_cut_off(file);
        bits = file->format == PLY_BIG_ENDIAN ? bits << 8 | (uint64_t)byte : bits | (uint64_t)byte << 8 * index;
    }
    switch (type) {
    case PLY_INT8: return (int8_t)bits;
    case PLY_INT16: return (int16_t)bits;
    case PLY_INT32: return (int32_t)bits;
    case PLY_INT64: return (double)(int64_t)bits;
    case PLY_FLOAT32:
        return (union {
                   uint32_t bits;
                   float value;
               }){(uint32_t)bits}
            .value;
    case PLY_FLOAT64:
        return (union {
                   uint64_t bits;
                   double value;
               }){bits}
            .value;
    default: return (double)bits;
    }
}

static bool ends_line(int character) { return character == '\n' || character == '\r' || character == EOF; }

/* Skips spaces and returns the character after them, which stays unread. */
static int peek_past_spaces(PlyFile *file) {
    int next;
    do next = getc_unlocked(file->stream);
    while (next == ' ' || next == '\t');
    ungetc(next, file->stream);
    return next;
}

/* Skips line ends and blank lines. Returns whether anything follows them. */
static bool skip_to_next_row(PlyFile *file) {
    for (int previous = 0, next; ends_line(next = peek_past_spaces(file)); previous = next) {
        if (getc_unlocked(file->stream) == EOF) return false;
        if (next == '\r' || previous != '\r') file->line++;
    }
    return true;
}

static double read_text_value(PlyFile *file, PlyType type, const char *name) {
    int next = peek_past_spaces(file);
    if (next == EOF) refuse_cut_off(file);
    if (ends_line(next))
        fail("%s: line %" PRIu64 " has too few values for a '%s' row: '%s' is missing", file->path, file->line,
             file->element->name, name);

    char word[400], *end;
    size_t length = 0;
    while ((next = getc_unlocked(file->stream)) != EOF && !isspace(next) && length + 1 < sizeof word)
        word[length++] = isprint(next) ? (char)next : '?';
    ungetc(next, file->stream);
    word[length] = '\0';

    double value = strtod(word, &end);
    if (*end == '\0' && length > 0 && length + 1 < sizeof word) return type == PLY_FLOAT32 ? (float)value : value;
    /* Microsoft's C library once wrote 1.#INF, -1.#IND and 1.#QNAN. */
    if (*end == '#' && end > word) return NAN;
    if (next == EOF) refuse_cut_off(file);
    fail("%s: line %" PRIu64 ": '%.40s' is not a number (property '%s')%s", file->path, file->line, word, name,
         *end == ',' ? "; PLY has decimal points, and spaces between values" : "");
}

static double read_value(PlyFile *file, PlyType type, const char *name) {
    return file->format == PLY_ASCII ? read_text_value(file, type, name) : read_binary_value(file, type);
}

static void skip_list(PlyFile *file, const PlyProperty *list) {
    double length = read_value(file, list->length_type, list->name);
    if (!(length >= 0 && length <= UINT32_MAX) || length != floor(length))
        fail("%s: '%s' row %" PRIu64 ": the list '%s' cannot have length %g", file->path, file->element->name,
             file->row + 1, list->name, length);
    for (uint32_t left = (uint32_t)length; left > 0; left--) read_value(file, list->type, list->name);
}

/* `values` may be null. */
static void read_row(PlyFile *file, double *values) {
    const PlyElement *element = file->element;
    if (file->format == PLY_ASCII && !skip_to_next_row(file)) refuse_cut_off(file);
    for (size_t index = 0; index < element->property_count; index++) {
        const PlyProperty *property = &element->properties[index];
        double value = 0;
        if (property->is_list) skip_list(file, property);
        else value = read_value(file, property->type, property->name);
        if (values) values[index] = value;
    }
    if (file->format == PLY_ASCII && !ends_line(peek_past_spaces(file)))
        fail("%s: line %" PRIu64 " has more values than the header declares for a '%s' row", file->path, file->line,
             element->name);
    file->row++;
}

static void skip_to_element(PlyFile *file, const PlyElement *wanted) {
    for (; file->element != wanted; file->element++, file->row = 0)
        while (file->element->property_count > 0 && file->row < file->element->row_count) read_row(file, NULL);
}

void ply_open(PlyFile *file, const char *path) {
    *file = (PlyFile){.path = path, .stream = fopen(path, "rb")};
    if (!file->stream) fail("%s: cannot open it: %s", path, strerror(errno));
    ply_read_header(file);
    file->element = file->elements;
    skip_to_element(file, file->vertices);
}

int ply_find_property(const PlyFile *file, const char *name) {
    for (size_t index = 0; index < file->vertices->property_count; index++) {
        const PlyProperty *property = &file->vertices->properties[index];
        if (!property->is_list && strcmp(property->name, name) == 0) return (int)index;
    }
    return -1;
}

void ply_read_vertex(PlyFile *file, double *values) { read_row(file, values); }

void ply_close(PlyFile *file) {
    skip_to_element(file, file->elements + file->element_count);
    if (skip_to_next_row(file)) note("%s: ignoring data after the last row that the header declares", file->path);
    fclose(file->stream);
    for (size_t index = 0; index < file->element_count; index++) free(file->elements[index].properties);
    free(file->elements);
}
