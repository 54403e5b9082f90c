// Lava, for fluid or impostors: plates of dark crust over a glow, which melt away where the surface is steep.
// parameter(0) holds the time, then a particle's drawn radius. parameter(1) is the camera's origin.

fn chance(cell: vec3f) -> vec3f {
    var bits = bitcast<vec3u>(vec3i(cell)) * 1664525u + 1013904223u;
    bits += bits.yzx * bits.zxy;
    bits ^= bits >> vec3u(16u);
    return vec3f((bits + bits.yzx * bits.zxy) >> vec3u(8u)) / 16777216.0;
}

// 0 on the borders between scattered cells, and more toward their middles.
fn plates(point: vec3f) -> f32 {
    var nearest = vec2f(9.0);
    for (var index = 0; index < 27; index++) {
        let cell = floor(point) + vec3f(vec3i(index, index / 3, index / 9) % 3 - 1);
        let gap = distance(cell + chance(cell), point);
        nearest = vec2f(min(nearest.x, gap), clamp(gap, nearest.x, nearest.y));
    }
    return nearest.y - nearest.x;
}

fn shade(surface: Surface) -> vec4f {
    var point = (surface.position + parameter(1u).xyz) / (6.0 * parameter(0u).y);
    point.x -= 0.3 * parameter(0u).x;
    point += 0.16 * sin(2.7 * point.yzx) + 0.04 * sin(9.0 * point.zxy);
    let grain = plates(3.7 * point);
    let molten = smoothstep(0.9, -0.3, surface.normal.y);
    let heat = saturate(1.0 - (plates(point) + 0.12 * grain) / mix(0.17, 0.95, molten * molten));
    let glow = vec3f(1.4, 0.85, 0.08) * pow(vec3f(max(heat, 1e-4)), vec3f(1.7, 5.0, 12.0));

    let light = ambient_at(surface.normal) + light_color() * max(dot(surface.normal, light_direction()), 0.0);
    let sheen = 0.02 * sky_at(reflect(-surface.to_eye, surface.normal), 0.6);
    let crust = (vec3f(0.030, 0.020, 0.018) * light + sheen) * (0.5 + 1.5 * grain) * (1.0 - heat);
    return vec4f(crust + glow * pre_exposure(), 1.0);
}
