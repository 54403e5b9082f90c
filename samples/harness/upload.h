/* Puts particles where a GPU solver would have them, for --gpu-buffers. */
#pragma once

#include <mizzle.h>

#include "particles.h"
#include "resources.h"

/* Copies them into `buffer`, which grows to fit and must not be in use, and describes them under its `name`. */
MizzleBufferParticles upload_particles(const Gpu *gpu, Buffer *buffer, uint64_t name, const Particles *particles);
