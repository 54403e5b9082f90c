// Sorts each cell's entries, which came in the order of threads, and sums its flow.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "solver.glsl"

void main() {
    uint cell = gl_GlobalInvocationID.x;
    if (cell >= CELL_COUNT) return;
    uint first = cell * CELL_CAPACITY, end = first + min(cell_counts[cell], CELL_CAPACITY);
    for (uint next = first + 1u; next < end; next++) {
        uint entry = cell_entries[next], slot = next;
        for (; slot > first && cell_entries[slot - 1u] > entry; slot--) cell_entries[slot] = cell_entries[slot - 1u];
        cell_entries[slot] = entry;
    }
    vec4 flow = vec4(0.0);
    for (uint slot = first; slot < end; slot++) flow += vec4(velocities[entry_particle(cell_entries[slot])].xyz, 1.0);
    flows[cell] = flow;
}
