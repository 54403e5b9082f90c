// Pours, cools and shrinks the lava, and enters each particle in its cell.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "solver.glsl"

void pour(uint particle) {
    uint lava = particle - WATER_COUNT, in_layer = lava % LAVA_PER_LAYER;
    float age = velocities[particle].w + STEP;
    if (lava / LAVA_PER_LAYER == step_number % LAVA_LAYERS) {
        // A ring of nine around three.
        float angle = 6.2831853 * in_layer / (in_layer < 3u ? 3.0 : 9.0) + 0.35 * step_number;
        vec3 aside = vec3(cos(angle), 0.0, sin(angle)) * SPACING * (in_layer < 3u ? 0.58 : 1.5);
        positions[particle] = vec4(vec3(SPOUT) + aside + 0.1 * SPACING * chance(particle, 1).xyz, 0.0);
        velocities[particle].xyz = vec3(0.0, -0.8 * SPACING / STEP, 0.0);
        age = 0.0;
    }
    velocities[particle].w = age;
    float spent = age / LAVA_SECONDS;
    float heat = 1.0 - 0.5 * smoothstep(0.2, 0.9, spent + 0.2 * fract(0.618 * lava) * spent);
    lava_colors[lava] = vec4(heat, heat * heat * heat, heat * heat * heat, 1.0);
    positions[particle].w = 0.5 * SPACING * (1.0 - 0.9 * smoothstep(0.6, 1.0, spent));
    if (lava == 0u) live_lava_count = lava_count();
}

void main() {
    uint particle = gl_GlobalInvocationID.x;
    if (!exists(particle)) return;
    if (particle >= WATER_COUNT) pour(particle);
    vec3 place = midway(particle);
    uint cell = cell_index(ivec3(place)), slot = atomicAdd(cell_counts[cell], 1u);
    if (slot < CELL_CAPACITY) cell_entries[cell * CELL_CAPACITY + slot] = entry_of(particle, fract(place));
}
