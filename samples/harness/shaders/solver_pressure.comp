// Finds the pressure that would bring each particle back to the density of rest.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "solver.glsl"

// All particles move at once, so each may go only part of the way.
const float RELAXATION = 0.7;

void main() {
    uint particle = gl_GlobalInvocationID.x;
    if (!exists(particle)) return;
    vec3 position = guess_at(particle).xyz;
    vec4 sum = solids(position) + vec4(0.0, 0.0, 0.0, weight(vec3(0.0)));
    float stiffness = 0.1;
    for (uint slot = 0u, count = neighbour_counts[particle]; slot < count; slot++) {
        vec3 offset = (position - guess_at(neighbour_of(particle, slot)).xyz) / REACH;
        float apart = length(offset) + 1e-6, steepness = slope(apart);
        sum += vec4(offset * (steepness / apart), weight(offset));
        stiffness += steepness * steepness;
    }
    float pressure = RELAXATION * max(sum.w - 1.0, 0.0) / (stiffness + dot(sum.xyz, sum.xyz));
    guesses[FLUID_COUNT + particle] = vec4(position, pressure);
}
