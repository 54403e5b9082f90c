/* Options that are each well formed, but at odds with one another. */
#pragma once

#include "options.h"

/* Exits with a message that names them. */
void conflicts_refuse(const Options *options);
