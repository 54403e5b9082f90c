// Lists each particle's neighbours, evens its velocity with theirs, and guesses where it goes in the first substep.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "solver.glsl"

// The share of the way to the neighbours' velocity that is gone in a step.
const float WATER_VISCOSITY = 0.04, LAVA_VISCOSITY = 0.4;

uint list_neighbours(uint particle) {
    vec3 place = midway(particle);
    uint count = 0u;
    for (int around = 0; around < 27; around++) {
        ivec3 cell = ivec3(place) + ivec3(around % 3, around / 9, around / 3 % 3) - 1;
        vec3 within = place - vec3(cell), gap = within - clamp(within, 0.0, 1.0);
        uint first = cell_index(cell) * CELL_CAPACITY;
        uint end = first + (dot(gap, gap) < 1.0 ? min(cell_counts[cell_index(cell)], CELL_CAPACITY) : 0u);
        for (uint slot = first; slot < end; slot++) {
            uint entry = entry_at(slot);
            vec3 offset = within - entry_place(entry);
            if (dot(offset, offset) < 1.0 && entry_particle(entry) != particle && count < MOST_NEIGHBOURS)
                neighbours[particle * MOST_NEIGHBOURS + count++] = entry_particle(entry);
        }
    }
    return count;
}

void main() {
    uint particle = gl_GlobalInvocationID.x;
    if (!exists(particle)) return;
    uint count = neighbour_counts[particle] = list_neighbours(particle);
    vec3 position = positions[particle].xyz, drag = vec3(0.0);
    vec4 velocity = velocities[particle];
    float churn = 0.0;
    for (uint slot = 0u; slot < count; slot++) {
        uint other = neighbours[particle * MOST_NEIGHBOURS + slot];
        vec3 relative = velocity_at(other) - velocity.xyz;
        drag += relative * (min(particle, other) < WATER_COUNT ? WATER_VISCOSITY : LAVA_VISCOSITY);
        churn += length(relative);
    }
    vec3 evened = velocity.xyz + drag / max(float(count), 12.0);
    evened += acceleration(particle, position, velocity.w) * SUBSTEP;
    guesses[particle] = vec4(position + evened * SUBSTEP, 0.0);
    churns[particle] = churn / max(float(count), 12.0);
}
