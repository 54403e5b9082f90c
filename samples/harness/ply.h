/* Reads the vertices of a PLY file: ASCII or binary in either byte order, with any other elements around them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef enum {
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_INT64,
    PLY_UINT64,
    PLY_FLOAT32,
    PLY_FLOAT64
} PlyType;
typedef enum { PLY_ASCII, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } PlyFormat;

typedef struct {
    char name[64];
    PlyType type;
    bool is_list;
    PlyType length_type;
} PlyProperty;

typedef struct {
    char name[64];
    uint64_t row_count;
    PlyProperty *properties;
    size_t property_count;
} PlyElement;

typedef struct {
    const char *path;
    FILE *stream;
    PlyFormat format;
    PlyElement *elements;
    size_t element_count;
    const PlyElement *vertices;

    /* Where reading stands, for messages. */
    const PlyElement *element;
    uint64_t row, line;
} PlyFile;

/* Reads the header and stops before the first vertex. Like the rest, it exits on any fault in the file. */
void ply_open(PlyFile *file, const char *path);

/* The index of a vertex property that is not a list, or -1. */
int ply_find_property(const PlyFile *file, const char *name);

/* Reads the next vertex into one value a property. */
void ply_read_vertex(PlyFile *file, double *values);

/* Checks that the rest of the file is whole. */
void ply_close(PlyFile *file);

/* The first half of ply_open, in ply_header.c. */
void ply_read_header(PlyFile *file);
