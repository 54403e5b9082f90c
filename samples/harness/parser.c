#include "parser.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

const char *parser_next(Parser *parser) {
    if (parser->attached_value) fail("%s takes no value", parser->name);
    char *argument = *parser->rest;
    if (!argument) return NULL;
    parser->rest++;
    if (argument[0] == '-') {
        char *equals = strchr(argument, '=');
        if (equals) *equals = '\0';
        parser->name = argument;
        parser->attached_value = equals ? equals + 1 : NULL;
    }
    return argument;
}

bool is(const Parser *parser, const char *name) { return strcmp(parser->name, name) == 0; }

void refuse_value(const Parser *parser, const char *expected) {
    fail("%s: expected %s, not '%s'", parser->name, expected, parser->value);
}

char *take_text(Parser *parser) {
    parser->value = parser->attached_value;
    parser->attached_value = NULL;
    if (!parser->value && *parser->rest && strncmp(*parser->rest, "--", 2) != 0) parser->value = *parser->rest++;
    if (!parser->value || !*parser->value) fail("%s needs a value; see --help", parser->name);
    return parser->value;
}

int read_numbers(const char *text, const char *separators, double *numbers) {
    for (int count = 0;; count++) {
        char *end;
        /* strtod would read the size 0x10 as one hexadecimal number. */
        numbers[count] = separators[0] == 'x' ? (double)strtol(text, &end, 10) : strtod(text, &end);
        if (end == text || !(fabs(numbers[count]) <= FLT_MAX)) return 0;
        if (*end == '\0') return count + 1;
        if (*end != separators[count]) return 0;
        text = end + 1;
    }
}

double take_number(Parser *parser, double least, double most, const char *expected) {
    double number;
    if (!read_numbers(take_text(parser), "", &number) || number < least || number > most)
        refuse_value(parser, expected);
    return number;
}

double take_positive(Parser *parser) { return take_number(parser, FLT_MIN, FLT_MAX, "a number above 0"); }

uint32_t take_whole(Parser *parser, uint32_t least) {
    const char *expected = least ? "a whole number from 1 to 4294967295" : "a whole number from 0 to 4294967295";
    double number = take_number(parser, least, UINT32_MAX, expected);
    if (number != floor(number)) refuse_value(parser, expected);
    return (uint32_t)number;
}

Vector take_point(Parser *parser) {
    double numbers[3];
    if (read_numbers(take_text(parser), ",,", numbers) != 3) refuse_value(parser, "X,Y,Z");
    return (Vector){numbers[0], numbers[1], numbers[2]};
}

int find_name(const char *text, size_t length, const char *const *names) {
    for (int index = 0; names[index]; index++)
        if (strlen(names[index]) == length && strncmp(text, names[index], length) == 0) return index;
    return -1;
}

int take_choice(Parser *parser, const char *const *names) {
    const char *text = take_text(parser);
    int choice = find_name(text, strlen(text), names);
    if (choice >= 0) return choice;
    char expected[256] = "";
    for (int index = 0; names[index]; index++) {
        const char *joint = index == 0 ? "" : names[index + 1] ? ", " : " or ";
        size_t used = strlen(expected);
        snprintf(expected + used, sizeof expected - used, "%s%s", joint, names[index]);
    }
    refuse_value(parser, expected);
}
