#include "lighting.h"

static void describe_sky(MizzleRecordDesc *record, const Sky *sky) {
    drawing_describe_image(&record->environment, &sky->cube);
    store_floats(record->lighting.light_direction, sky->sun_direction);
    store_floats(record->lighting.light_color, sky->sun_color);
    store_floats(record->lighting.horizon_color, sky->horizon);
    for (int term = 0; term < 9; term++) store_floats(record->lighting.ambient[term], sky->ambient[term]);
}

static void describe_lamp(MizzleLamp *description, const Lamp *lamp, Box subject, Vector origin) {
    Vector to_subject = subtract(box_centre(subject), lamp->position);
    store_floats(description->position, subtract(lamp->position, origin));
    store_floats(description->color, lamp->color);
    description->range = (float)(10 * (length(to_subject) + length(box_half_size(subject))));
    store_floats(description->direction, length(to_subject) > 0 ? normalize(to_subject) : (Vector){0, -1, 0});
    description->outer_angle = (float)(lamp->cone_degrees * PI / 360);
    description->inner_angle = 0.7f * description->outer_angle;
}

void lighting_describe(MizzleRecordDesc *record, const Sequence *sequence, const Sky *sky, Vector origin) {
    const Options *options = sequence->options;
    MizzleLighting *lighting = &record->lighting;
    if (sky->cube.handle) describe_sky(record, sky);
    lighting->fog.density = (float)options->fog;
    store_floats(lighting->fog.color, load_floats(lighting->horizon_color));
    lighting->lamp_count = options->lamp_count;
    for (uint32_t index = 0; index < options->lamp_count; index++)
        describe_lamp(&lighting->lamps[index], &options->lamps[index], sequence->subject, origin);
}

void lighting_receive_shadows(MizzleRecordDesc *record, const Shadows *shadows, Vector origin) {
    shadows_describe(shadows, origin, &record->lighting.shadows);
    drawing_describe_image(&record->shadow_maps[0], &shadows->atlas);
}
