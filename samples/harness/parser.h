/* Reads the values of options. Each function exits with a message that names the option if its value is bad. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "vector.h"

/* The arguments still to be read, and the option in hand. */
typedef struct {
    char **rest;
    const char *name;
    char *attached_value; /* from --name=value */
    char *value;
} Parser;

/* Returns the next argument, or null after the last. One that begins with a dash becomes the option in hand. */
const char *parser_next(Parser *parser);

bool is(const Parser *parser, const char *name);
_Noreturn void refuse_value(const Parser *parser, const char *expected);

char *take_text(Parser *parser);
double take_number(Parser *parser, double least, double most, const char *expected);
double take_positive(Parser *parser);
uint32_t take_whole(Parser *parser, uint32_t least);
Vector take_point(Parser *parser);

/* The index of the value among `names`, which end with null. */
int take_choice(Parser *parser, const char *const *names);

/* The index among `names` of `length` characters of `text`, or -1. */
int find_name(const char *text, size_t length, const char *const *names);

/* Reads finite numbers with the characters of `separators` between them, in turn: ",,:" reads up to four. Returns how
 * many the text has, or 0 if it has anything else. */
int read_numbers(const char *text, const char *separators, double *numbers);
