/* Writes the last frame to the files that --out and --dump name. */
#pragma once

#include "renderer.h"

void save_last_frame(Renderer *renderer);

/* Saves the frame that was submitted last, for --out-all. */
void save_numbered_frame(Renderer *renderer, uint64_t number);
