#include "bodies.h"

#include <stdlib.h>
#include <string.h>

#include "support.h"
#include "upload.h"

Bodies bodies_create(MizzleContext context, MizzleLook look, const Sequence *sequence) {
    const Options *options = sequence->options;
    Bodies bodies = {.sequence = sequence, .context = context, .count = options->actors + sequence->extra_count};
    bodies.bodies = allocate(bodies.count, sizeof *bodies.bodies);
    bodies.lent = allocate(bodies.count, sizeof *bodies.lent);
    for (uint32_t index = 0; index < bodies.count; index++) {
        const Extra *extra = index < options->actors ? NULL : &sequence->extras[index - options->actors];
        MizzleActorDesc *settings = &bodies.bodies[index].settings;
        require(mizzle_actor_desc_init(settings, sizeof *settings));
        settings->look = look;
        settings->advance = (float)options->advance;
        if (extra && extra->diffuse) settings->diffuse = true;
        else if (extra) settings->look = look_create_fluid(context, look_describe_fluid(options, extra->preset));
        else if (options->has_color) memcpy(settings->color, options->color, sizeof options->color);
        if (options_draw_mesh(options)) settings->layers = 0;
        require(mizzle_actor_create(context, settings, &bodies.bodies[index].actor));
    }
    return bodies;
}

void bodies_destroy(const Gpu *gpu, Bodies *bodies) {
    for (uint32_t index = 0; index < bodies->count; index++)
        for (int slot = 0; slot < FRAMES_IN_FLIGHT; slot++) buffer_destroy(gpu, &bodies->bodies[index].buffers[slot]);
    free(bodies->bodies);
    free(bodies->lent);
}

static MizzleParticles describe_arrays(const Particles *particles) {
    MizzleParticles arrays;
    require(mizzle_particles_init(&arrays, sizeof arrays));
    arrays.count = particles->count;
    arrays.positions.data = particles->positions;
    arrays.radii.data = particles->radii;
    arrays.radius = particles->radius;
    arrays.colors.data = particles->colors;
    arrays.velocities.data = particles->velocities;
    arrays.rotations.data = particles->rotations;
    arrays.frames.data = particles->frames;
    for (int axis = 0; particles->anisotropy && axis < 3; axis++)
        arrays.axes[axis] = (MizzleArray){particles->anisotropy[0][axis], sizeof particles->anisotropy[0]};
    return arrays;
}

void bodies_push(const Gpu *gpu, Bodies *bodies, const Particles *frame, uint32_t slot) {
    const Sequence *sequence = bodies->sequence;
    uint32_t shares = sequence->options->actors;
    bodies->lent_count = 0;
    for (uint32_t index = 0; index < bodies->count; index++) {
        Body *body = &bodies->bodies[index];
        Particles share =
            index < shares ? particles_share(frame, index, shares) : sequence->extras[index - shares].particles;
        const Particles *particles = &share;
        store_doubles(body->settings.translation, particles->origin);
        if (sequence->container.shape)
            body->settings.container = drawing_describe_container(sequence->container, particles->origin);
        require(mizzle_actor_update(bodies->context, body->actor, &body->settings));

        if (sequence->options->gpu_buffers && particles->count) {
            uint64_t name = index + 1;
            MizzleBufferParticles arrays = upload_particles(gpu, &body->buffers[slot], name, particles);
            require(mizzle_actor_push_buffers(bodies->context, body->actor, &arrays));
            bodies->lent[bodies->lent_count++] = drawing_describe_buffer(name, &body->buffers[slot]);
        } else {
            MizzleParticles arrays = describe_arrays(particles);
            require(mizzle_actor_push(bodies->context, body->actor, &arrays));
        }
    }
}
