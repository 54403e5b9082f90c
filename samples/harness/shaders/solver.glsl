// What the passes of the live scene's solver share. It is Macklin and Müller's "Position Based Fluids", 2013, in
// small steps of one iteration each. No sum depends on the order of threads, so a run repeats exactly.
#include "tank.h"

layout(local_size_x = 64) in;
layout(binding = 0) buffer State { SOLVER_STATE };

// SolverConstants in solver.c.
layout(push_constant) uniform Step {
    vec3 ball;
    uint step_number;
    uint seed;
    float sway;
    uint first_velocity, first_guess, first_entry, first_neighbour;
};

// The inner loops read the same buffer as texels, which lavapipe does several times faster.
layout(binding = 1) uniform samplerBuffer vectors;
layout(binding = 2) uniform usamplerBuffer words;

vec3 velocity_at(uint particle) { return texelFetch(vectors, int(first_velocity + particle)).xyz; }
vec4 guess_at(uint index) { return texelFetch(vectors, int(first_guess + index)); }
uint entry_at(uint slot) { return texelFetch(words, int(first_entry + slot)).x; }

uint neighbour_of(uint particle, uint slot) {
    return texelFetch(words, int(first_neighbour + particle * MOST_NEIGHBOURS + slot)).x;
}

const float STEP = 1.0 / STEPS_A_SECOND, SUBSTEP = STEP / SUBSTEPS;

// Less than the Earth's, which makes the tank look larger.
const vec3 GRAVITY = vec3(0.0, -6.5, 0.0);

// The kernel's radius.
const float REACH = 1.8 * SPACING;

const vec3 LOW = vec3(-TANK_HALF_LENGTH, 0.0, -TANK_HALF_WIDTH);
const vec3 HIGH = vec3(TANK_HALF_LENGTH, CEILING, TANK_HALF_WIDTH);
const float LAVA_SECONDS = LAVA_LAYERS * STEP;

// Four values from 0 to 1. The hash is pcg4d, from Jarzynski and Olano's "Hash Functions for GPU Rendering", 2020.
vec4 chance(uint index, uint purpose) {
    uvec4 v = uvec4(index, purpose, step_number, seed) * 1664525u + 1013904223u;
    for (int round = 0; round < 2; round++) {
        v.x += v.y * v.w;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v.w += v.y * v.z;
        v ^= v >> 16u;
    }
    return vec4(v >> 8u) / 16777216.0;
}

uint lava_count() { return min(step_number + 1u, LAVA_LAYERS) * LAVA_PER_LAYER; }
bool exists(uint particle) { return particle < WATER_COUNT + lava_count(); }

// In cells, of which there is an empty one beyond each wall.
vec3 to_grid(vec3 position) { return (clamp(position, LOW, HIGH) - LOW) / CELL_WIDTH + 1.0; }
uint cell_index(ivec3 cell) { return uint((cell.y * CELLS_Z + cell.z) * CELLS_X + cell.x); }

// Neighbours are found once a step, for its middle.
vec3 midway(uint particle) { return to_grid(positions[particle].xyz + velocities[particle].xyz * (0.6 * STEP)); }

// A cell's entry is a particle's index, and its place in the cell to five bits each way.
uint entry_of(uint particle, vec3 within) {
    uvec3 steps = uvec3(within * 32.0);
    return particle << 15 | steps.z << 10 | steps.y << 5 | steps.x;
}

uint entry_particle(uint entry) { return entry >> 15; }
vec3 entry_place(uint entry) { return (vec3(uvec3(entry) >> uvec3(0, 5, 10) & 31u) + 0.5) / 32.0; }

// The kernel is poly6 and its slope is the spiky kernel's, both times a particle's volume. Offsets are in REACH.
float weight(vec3 offset) {
    float inside = max(1.0 - dot(offset, offset), 0.0);
    return 0.2687 * inside * inside * inside;
}

float slope(float apart) { return 2.457 * max(1.0 - apart, 0.0) * max(1.0 - apart, 0.0); }

// The walls and the ball count as fluid at rest: the way away from them in xyz, and their density in w.
vec4 solids(vec3 position) {
    vec3 below = max(1.0 - (position - LOW) / REACH, 0.0), above = max(1.0 - (HIGH - position) / REACH, 0.0);
    below = min(below, 1.0);
    above = min(above, 1.0);
    float inside = clamp(1.0 - (distance(position, ball) - BALL_RADIUS) / REACH, 0.0, 1.0);
    vec3 away = below * below - above * above + normalize(position - ball + 1e-9) * inside * inside;
    return vec4(1.5 * away, 0.5 * (dot(below * below, below) + dot(above * above, above) + inside * inside * inside));
}

vec3 outside_solids(vec3 position, float radius) {
    float sunk = max(BALL_RADIUS + radius - distance(position, ball), 0.0);
    return clamp(position + normalize(position - ball + 1e-9) * sunk, LOW + radius, HIGH - radius);
}

vec3 limited(vec3 velocity) { return velocity * (TOP_SPEED / max(length(velocity), TOP_SPEED)); }

// The fluid's velocity at a point, and in w how full the space around it is, from 0 to about 1.
vec4 flow_at(vec3 position) {
    const float FULL = CELL_WIDTH * CELL_WIDTH * CELL_WIDTH / (SPACING * SPACING * SPACING);
    vec3 place = to_grid(clamp(position, LOW + CELL_WIDTH, HIGH - CELL_WIDTH)) - 0.5;
    vec4 sum = vec4(0.0);
    for (int index = 0; index < 8; index++) {
        ivec3 corner = ivec3(index) >> ivec3(0, 1, 2) & 1;
        vec3 weights = abs(vec3(1 - corner) - fract(place));
        sum += weights.x * weights.y * weights.z * flows[cell_index(ivec3(place) + corner)];
    }
    return vec4(sum.xyz / max(sum.w, 1e-3), sum.w / FULL);
}

// Lava floats. Spray above the glass is blown back over the tank.
vec3 acceleration(uint particle, vec3 position, float age) {
    float heaviness = 1.0;
    if (particle >= WATER_COUNT && age > 0.2) {
        heaviness -= 2.0 * min(flow_at(position + vec3(0.0, CELL_WIDTH, 0.0)).w, 1.0);
    }
    vec2 near_wall = smoothstep(HIGH.xz - 0.15, HIGH.xz, abs(position.xz)) * sign(position.xz);
    vec2 blown = -9.0 * near_wall * smoothstep(TANK_HEIGHT - 0.12, TANK_HEIGHT, position.y);
    return GRAVITY * heaviness + vec3(blown.x + sway * (1.0 - smoothstep(0.3, 0.5, position.y)), 0.0, blown.y);
}
