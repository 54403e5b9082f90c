// The live scene's floor: slate, and in the tank, sand under a painted pattern of caustics.

const vec3 SLATE = vec3(0.22, 0.30, 0.46), SAND = vec3(0.50, 0.46, 0.38);

float in_tank(vec3 point, vec2 footprint) {
    vec2 inside = clamp((world.container_half_size.xz - abs(point.xz)) / (footprint + 1e-6) + 0.5, 0.0, 1.0);
    return inside.x * inside.y;
}

// 1 where the sun has come through the tank.
float under_water(vec3 point) {
    vec2 low = abs(point.xz), high = abs(point.xz + world.sun_direction.xz / world.sun_direction.y * 0.25);
    vec2 beyond = min(low, high) - world.container_half_size.xz;
    return 1.0 - smoothstep(0.0, 0.1, max(beyond.x, beyond.y));
}

// Two nets of bright lines, along the zeros of warped waves. Each repeats with the loop.
vec3 caustics(vec3 point, vec2 footprint) {
    const float WAVES = 27.0;
    float blur = WAVES * length(footprint), sum = 0.0;
    vec2 place = point.xz * WAVES;
    [[unroll]] for (int net = 0; net < 2; net++) {
        place = mat2(0.9, 0.75, -0.75, 0.9) * place + 3.0;
        vec2 warped = place + 0.9 * sin(0.61 * place.yx + vec2(3.0, -4.0) * world.phase);
        float wave = sin(warped.x + 2.0 * world.phase) + sin(warped.y);
        wave += 0.7 * sin(0.7 * (warped.x + warped.y) - 3.0 * world.phase);
        float width = 0.2 + blur;
        sum += 0.2 * width / (width * width + wave * wave);
    }
    return vec3(0.2, 0.52, 0.8) * (0.4 + 3.6 * sum * sum);
}
