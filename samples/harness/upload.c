#include "upload.h"

#include <string.h>

#include "look.h"
#include "support.h"

/* What a solver knows of its particles without reading them back. */
static void describe_limits(MizzleBufferParticles *arrays, const Particles *particles) {
    Vector low = splat(INFINITY), high = splat(-INFINITY);
    double radii = 0, largest = 0, fastest = 0, good = 0;
    for (uint32_t index = 0; index < particles->count; index++) {
        double reach = particles_reach(particles, index);
        double radius = particles->radii ? particles->radii[index] : particles->radius;
        double speed = particles->velocities ? length(load_floats(particles->velocities[index])) : 0;
        Vector position = load_floats(particles->positions[index]);
        if (reach == 0 || !(fmax(fmax(reach, radius), length(position)) < 1e18) || !(speed < 1e18)) continue;
        low = lower(low, subtract(position, splat(reach)));
        high = upper(high, add(position, splat(reach)));
        largest = fmax(largest, fmax(reach, radius));
        fastest = fmax(fastest, speed);
        radii += radius;
        good++;
    }
    arrays->radius = particles->radius;
    if (good == 0) return;
    arrays->radius = (float)(radii / good);
    arrays->max_radius = (float)largest;
    arrays->max_speed = (float)fastest;
    store_floats(arrays->bounds_min, low);
    store_floats(arrays->bounds_max, high);
}

MizzleBufferParticles upload_particles(const Gpu *gpu, Buffer *buffer, uint64_t name, const Particles *particles) {
    MizzleBufferParticles arrays;
    require(mizzle_buffer_particles_init(&arrays, sizeof arrays));
    arrays.count = particles->count;
    describe_limits(&arrays, particles);

    const struct {
        MizzleBufferArray *array;
        const void *values;
        uint32_t stride;
    } parts[] = {
        {&arrays.positions, particles->positions, sizeof *particles->positions},
        {&arrays.radii, particles->radii, sizeof *particles->radii},
        {&arrays.colors, particles->colors, sizeof *particles->colors},
        {&arrays.velocities, particles->velocities, sizeof *particles->velocities},
        {&arrays.rotations, particles->rotations, sizeof *particles->rotations},
        {&arrays.frames, particles->frames, sizeof *particles->frames},
        {&arrays.axes[0], particles->anisotropy, sizeof *particles->anisotropy},
    };
    size_t size = 0;
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        if (!parts[part].values) continue;
        *parts[part].array = (MizzleBufferArray){name, (uint32_t)size, parts[part].stride};
        size += (size_t)parts[part].stride * particles->count;
    }
    if (size > UINT32_MAX) fail("--gpu-buffers: %u particles do not fit in one buffer", particles->count);
    for (uint32_t axis = 1; particles->anisotropy && axis < 3; axis++) {
        arrays.axes[axis] = arrays.axes[0];
        arrays.axes[axis].offset += axis * sizeof particles->anisotropy[0][0];
    }

    if (buffer->size < size) {
        buffer_destroy(gpu, buffer);
        *buffer = buffer_create(gpu, size, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    }
    for (size_t part = 0; part < COUNT_OF(parts); part++)
        if (parts[part].values)
            memcpy((char *)buffer->data + parts[part].array->offset, parts[part].values,
                   (size_t)parts[part].stride * particles->count);
    return arrays;
}
