// Fills the tank with still water, and sets the buoys on it. All else starts at zero.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "solver.glsl"

const vec3 BUOY_COLORS[] = {vec3(0.95, 0.62, 0.04), vec3(0.9, 0.88, 0.82), vec3(0.85, 0.08, 0.05)};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= WATER_COUNT) return;
    vec3 random = chance(index, 0).xyz;
    vec3 place = vec3(index % WATER_COLUMNS, index / (WATER_COLUMNS * WATER_ROWS), index / WATER_COLUMNS % WATER_ROWS);
    vec3 extent = vec3(HIGH.x - LOW.x, 0.96 * SPACING * WATER_LAYERS, HIGH.z - LOW.z);
    vec3 lattice = vec3(WATER_COLUMNS, WATER_LAYERS, WATER_ROWS);
    positions[index] = vec4(LOW + extent * (place + 0.4 + 0.2 * random) / lattice, 0.0);
    if (index < BUOY_COUNT) {
        buoy_positions[index] = vec4(LOW + extent * vec3((index + 0.5) / BUOY_COUNT, 1.0, 0.1 + 0.8 * random.z), 0.0);
        buoy_colors[index] = vec4(BUOY_COLORS[index % 3], 1.0);
    }
}
