// Moves each particle by the pressures and its surface tension, and guesses where it goes in the next substep.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "solver.glsl"

// Neighbours are drawn to this distance, in REACH.
const float REST = 0.56;
const float TENSION = 0.03;

void main() {
    uint particle = gl_GlobalInvocationID.x;
    if (!exists(particle)) return;
    vec3 position = guess_at(FLUID_COUNT + particle).xyz;
    float pressure = guess_at(FLUID_COUNT + particle).w;
    vec3 push = solids(position).xyz * pressure;
    for (uint slot = 0u, count = neighbour_counts[particle]; slot < count; slot++) {
        vec4 theirs = guess_at(FLUID_COUNT + neighbour_of(particle, slot));
        vec3 offset = (position - theirs.xyz) / REACH;
        float apart = length(offset) + 1e-6;
        float force = (pressure + theirs.w) * slope(apart) + TENSION * (REST - apart) * max(1.0 - apart, 0.0);
        push += offset * (force / apart);
    }
    position = outside_solids(position + push * REACH, SPACING * (0.2 + 0.1 * fract(0.618 * particle)));
    vec3 velocity = limited((position - positions[particle].xyz) / SUBSTEP);
    positions[particle].xyz = position;
    velocities[particle].xyz = velocity;
    velocity += acceleration(particle, position, velocities[particle].w) * SUBSTEP;
    guesses[particle].xyz = position + velocity * SUBSTEP;
}
