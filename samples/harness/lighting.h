/* The light of a picture, in Mizzle's terms. The host's own scene is lit from the same description. */
#pragma once

#include "shadows.h"
#include "sky.h"

/* Changes the defaults in `record` for an eye at `origin`. A zeroed sky leaves Mizzle's own daylight. */
void lighting_describe(MizzleRecordDesc *record, const Sequence *sequence, const Sky *sky, Vector origin);

void lighting_receive_shadows(MizzleRecordDesc *record, const Shadows *shadows, Vector origin);
