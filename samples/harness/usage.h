/* What --help prints. */
#pragma once

#include <stdio.h>

void usage_print(FILE *stream);
