// Whitewater is born where the water churns. It flies as spray, rises as bubbles and drifts as foam.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "solver.glsl"

// A bubble that has burst tries one particle of the water in each step.
void try_birth(uint bubble, inout vec4 position, inout vec4 velocity) {
    vec4 random = chance(bubble, 2), aside = chance(bubble, 3);
    uint source = uint(random.x * WATER_COUNT);
    vec3 flow = velocities[source].xyz;
    if (random.y >= smoothstep(0.33, 0.7, churns[source]) * smoothstep(0.3, 0.9, length(flow))) return;
    position.xyz = positions[source].xyz + (aside.xyz - 0.5) * (1.5 * SPACING);
    velocity = vec4(flow + 0.3 * (aside.xyz - 0.5), 0.5 + 1.5 * random.w * random.w);
}

void main() {
    uint bubble = gl_GlobalInvocationID.x;
    if (bubble >= BUBBLE_COUNT) return;
    vec4 position = bubble_positions[bubble], velocity = bubble_velocities[bubble];
    velocity.w -= STEP;
    float sunk = 1.0;
    if (velocity.w > 0.0) {
        vec4 flow = flow_at(position.xyz);
        sunk = smoothstep(0.65, 1.0, flow.w);
        vec3 rising = flow.xyz + vec3(0.0, 0.7 * (min(flow.w, 1.0) - 0.4), 0.0);
        velocity.xyz = limited(mix(velocity.xyz + GRAVITY * STEP, rising, smoothstep(0.08, 0.35, flow.w)));
        position.xyz += velocity.xyz * STEP;
    } else {
        try_birth(bubble, position, velocity);
    }
    float radius = mix(0.0017, 0.0010, sunk) * (1.0 + pow(fract(0.618034 * bubble), 8.0));
    bubble_positions[bubble] = vec4(outside_solids(position.xyz, 0.003), radius);
    bubble_velocities[bubble] = velocity;
    bubble_colors[bubble] = vec4(1.0, 1.0, 1.0, 0.35 * smoothstep(0.0, 0.5, velocity.w));
    if (velocity.w > 0.0) live_bubbles[atomicAdd(live_bubble_count, 1u)] = bubble;
}
