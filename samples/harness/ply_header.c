/* The text header of a PLY file. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "ply.h"
#include "support.h"

enum { MOST_WORDS = 5, MOST_DECLARATIONS = 4096 };

typedef struct {
    char text[256]; /* the start of the line: only comments are longer */
    char storage[256];
    const char *words[MOST_WORDS];
    size_t word_count;
} Line;

static _Noreturn void refuse_line(const PlyFile *file, const Line *line, const char *cause) {
    fail("%s: header line %" PRIu64 ", '%.80s': %s", file->path, file->line, line->text, cause);
}

static bool take_if_next(FILE *stream, int wanted) {
    int next = getc(stream);
    if (next != wanted) ungetc(next, stream);
    return next == wanted;
}

/* Returns whether lines end in a bare CR. If so, an LF after the header's last CR is binary data. */
static bool read_signature(PlyFile *file) {
    FILE *stream = file->stream;
    int first = getc(stream);
    if (ferror(stream)) fail("%s: cannot read it: %s", file->path, strerror(errno));
    if (first == EOF) fail("%s: not a PLY file: it is empty", file->path);
    if (first == 0xFF || first == 0xFE) fail("%s: not a PLY file; if it is UTF-16 text, save it as UTF-8", file->path);
    if (first == 0xEF && take_if_next(stream, 0xBB) && take_if_next(stream, 0xBF)) first = getc(stream);

    bool is_ply = tolower(first) == 'p' && tolower(getc(stream)) == 'l' && tolower(getc(stream)) == 'y';
    int end = getc(stream);
    while (end == ' ' || end == '\t') end = getc(stream);
    if (!is_ply || (end != '\r' && end != '\n' && end != EOF))
        fail("%s: not a PLY file: its first line is not 'ply'", file->path);
    file->line = 1;
    return end == '\r' && !take_if_next(stream, '\n');
}

static void read_line(PlyFile *file, bool bare_cr, Line *line) {
    *line = (Line){0};
    file->line++;
    size_t length = 0;
    int next;
    while ((next = getc(file->stream)) != EOF && next != '\n' && next != '\r')
        if (length + 1 < sizeof line->text)
            line->text[length++] = next == '\t' ? ' ' : isprint(next) ? (char)next : '?';
    if (next == '\r' && !bare_cr) take_if_next(file->stream, '\n');
    if (next == EOF && strcmp(line->text, "end_header") != 0)
        fail("%s: the file is cut off in its header, before 'end_header'", file->path);

    memcpy(line->storage, line->text, sizeof line->text);
    for (char *word = strtok(line->storage, " "); word; word = strtok(NULL, " "), line->word_count++)
        if (line->word_count < MOST_WORDS) line->words[line->word_count] = word;
}

static PlyType parse_type(const PlyFile *file, const Line *line, const char *word) {
    static const char *const NAMES[][2] = {
        [PLY_INT8] = {"char", "int8"},        [PLY_UINT8] = {"uchar", "uint8"},
        [PLY_INT16] = {"short", "int16"},     [PLY_UINT16] = {"ushort", "uint16"},
        [PLY_INT32] = {"int", "int32"},       [PLY_UINT32] = {"uint", "uint32"},
        [PLY_INT64] = {"int64", "int64"},     [PLY_UINT64] = {"uint64", "uint64"},
        [PLY_FLOAT32] = {"float", "float32"}, [PLY_FLOAT64] = {"double", "float64"},
    };
    for (size_t type = 0; type < COUNT_OF(NAMES); type++)
        if (strcmp(word, NAMES[type][0]) == 0 || strcmp(word, NAMES[type][1]) == 0) return (PlyType)type;
    refuse_line(file, line, "unknown property type");
}

static void parse_format(PlyFile *file, const Line *line) {
    const char *name = line->word_count > 1 ? line->words[1] : "";
    if (strcmp(name, "ascii") == 0) file->format = PLY_ASCII;
    else if (strcmp(name, "binary_little_endian") == 0) file->format = PLY_LITTLE_ENDIAN;
    else if (strcmp(name, "binary_big_endian") == 0) file->format = PLY_BIG_ENDIAN;
    else refuse_line(file, line, "the format must be ascii, binary_little_endian or binary_big_endian");
}

static void parse_element(PlyFile *file, const Line *line) {
    if (line->word_count != 3) refuse_line(file, line, "expected 'element NAME COUNT'");
    if (file->element_count == MOST_DECLARATIONS) refuse_line(file, line, "too many elements");
    const char *count = line->words[2];
    if (count[strspn(count, "0123456789")]) refuse_line(file, line, "the count must be a whole number from 0 up");

    PlyElement element = {.row_count = strtoull(count, NULL, 10)};
    if (element.row_count > UINT32_MAX) refuse_line(file, line, "the count is too large: the limit is 4294967295");
    snprintf(element.name, sizeof element.name, "%s", line->words[1]);
    file->elements = reallocate(file->elements, file->element_count + 1, sizeof element);
    file->elements[file->element_count++] = element;
}

static void parse_property(PlyFile *file, const Line *line) {
    if (file->element_count == 0) refuse_line(file, line, "a property must follow an element");
    PlyElement *element = &file->elements[file->element_count - 1];
    if (element->property_count == MOST_DECLARATIONS) refuse_line(file, line, "too many properties");

    PlyProperty property = {.is_list = line->word_count > 1 && strcmp(line->words[1], "list") == 0};
    if (line->word_count != (property.is_list ? 5u : 3u))
        refuse_line(file, line, "expected 'property TYPE NAME' or 'property list TYPE TYPE NAME'");
    if (property.is_list) property.length_type = parse_type(file, line, line->words[2]);
    property.type = parse_type(file, line, line->words[line->word_count - 2]);
    snprintf(property.name, sizeof property.name, "%s", line->words[line->word_count - 1]);
    for (char *letter = property.name; *letter; letter++) *letter = (char)tolower(*letter);

    element->properties = reallocate(element->properties, element->property_count + 1, sizeof property);
    element->properties[element->property_count++] = property;
}

void ply_read_header(PlyFile *file) {
    bool bare_cr = read_signature(file), has_format = false;
    for (;;) {
        Line line;
        read_line(file, bare_cr, &line);
        const char *keyword = line.word_count ? line.words[0] : "comment";
        if (strcmp(keyword, "end_header") == 0) break;
        if (strcmp(keyword, "format") == 0) {
            parse_format(file, &line);
            has_format = true;
        } else if (strcmp(keyword, "element") == 0) parse_element(file, &line);
        else if (strcmp(keyword, "property") == 0) parse_property(file, &line);
        else if (strcmp(keyword, "comment") != 0 && strcmp(keyword, "obj_info") != 0)
            refuse_line(file, &line, "expected format, element, property, comment or end_header");
    }
    file->line++;
    if (!has_format) fail("%s: the header has no 'format' line", file->path);
    for (size_t index = 0; index < file->element_count && !file->vertices; index++)
        if (strcmp(file->elements[index].name, "vertex") == 0) file->vertices = &file->elements[index];
    if (!file->vertices) fail("%s: the header has no 'vertex' element, so there are no particles", file->path);
}
