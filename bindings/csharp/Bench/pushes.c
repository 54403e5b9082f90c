/* The benchmark's pushes from C. The C# side calls this once for each timed round. */
#include <mizzle.h>

MizzleResult push_all(MizzleContext context, const MizzleActor *actors, uint32_t actor_count, const float *positions,
                      uint32_t count) {
    for (uint32_t index = 0; index < actor_count; index++) {
        MizzleParticles particles;
        mizzle_particles_init(&particles, sizeof particles);
        particles.count = count;
        particles.positions = (MizzleArray){positions + 3 * (size_t)count * index, 3 * sizeof *positions};
        particles.radius = 0.01f;
        MizzleResult result = mizzle_actor_push(context, actors[index], &particles);
        if (result != MIZZLE_RESULT_OK) return result;
    }
    return MIZZLE_RESULT_OK;
}
