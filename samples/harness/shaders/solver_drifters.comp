// One group moves the buoys, which the water carries, and the steam that rises from the lava.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "solver.glsl"

const uint STEAM_STEPS = 100;

void move_steam(uint puff) {
    uint lived = (step_number + puff * STEAM_STEPS / STEAM_COUNT) % STEAM_STEPS;
    vec4 position = steam_positions[puff], velocity = steam_velocities[puff], random = chance(puff, 4);
    if (lived == 0u) {
        uint layer = (step_number + LAVA_LAYERS - 20u - uint(30.0 * random.x)) % LAVA_LAYERS;
        uint source = WATER_COUNT + layer * LAVA_PER_LAYER;
        position = vec4(positions[source].xyz, 0.0);
        velocity = vec4(0.3 * random.y - 0.15, 0.3, 0.2 * random.z - 0.1, 6.28 * random.w);
    }
    float age = float(lived) / STEAM_STEPS;
    velocity += vec4(0.06, 0.08, -0.1, 0.8 * (float(puff % 2u) - 0.5)) * STEP;
    steam_positions[puff] = vec4(position.xyz + velocity.xyz * STEP, 0.06 + 0.14 * age);
    steam_velocities[puff] = velocity;
    float alpha = 0.3 * smoothstep(0.0, 0.2, age) * (1.0 - smoothstep(0.3, 1.0, age));
    // The first puffs rise before there is lava in the water.
    if (step_number < lived + LAVA_LAYERS) alpha = 0.0;
    steam_colors[puff] = vec4(mix(vec3(1.5, 0.8, 0.5), vec3(0.62, 0.64, 0.75), smoothstep(0.05, 0.45, age)), alpha);
    steam_frames[puff] = puff + 8.0 * age;
}

vec3 buoy_target(uint buoy) {
    vec3 position = buoy_positions[buoy].xyz, velocity = buoy_velocities[buoy].xyz;
    vec4 flow = flow_at(position);
    velocity += GRAVITY * (1.0 - 3.2 * min(flow.w, 1.0)) * STEP;
    vec3 target = position + mix(velocity, flow.xyz, 0.3 * min(2.0 * flow.w, 1.0)) * STEP;
    for (uint other = 0u; other < BUOY_COUNT; other++) {
        vec3 offset = position - buoy_positions[other].xyz;
        target += 0.3 * offset * max(2.1 * BUOY_RADIUS / (length(offset) + 1e-6) - 1.0, 0.0);
    }
    return outside_solids(target, BUOY_RADIUS);
}

void main() {
    uint index = gl_LocalInvocationIndex;
    if (index < STEAM_COUNT) move_steam(index);
    vec3 target = buoy_target(min(index, BUOY_COUNT - 1));
    memoryBarrierBuffer();
    barrier();
    if (index < BUOY_COUNT) {
        buoy_velocities[index].xyz = limited((target - buoy_positions[index].xyz) / STEP);
        buoy_positions[index].xyz = target;
    }
}
