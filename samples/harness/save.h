/* Writes the last frame to the files that --out and --dump name. */
#pragma once

#include "renderer.h"

void save_last_frame(Renderer *renderer);
