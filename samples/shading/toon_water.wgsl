// Cartoon water, for fluid: flat bands of colour by thickness, foam where it is thin, and a hard highlight.
// parameter(0).y is a particle's drawn radius.

fn band(threshold: f32, value: f32) -> f32 {
    return smoothstep(0.94 * threshold, 1.06 * threshold, value);
}

fn shade(surface: Surface) -> vec4f {
    let radii = surface.thickness / parameter(0u).y;
    var color = mix(vec3f(0.10, 0.68, 0.80), vec3f(0.02, 0.38, 0.72), band(7.0, radii));
    color = mix(color, vec3f(0.01, 0.20, 0.55), band(20.0, radii));
    color = mix(color, color * 3.0 * surface.behind.rgb, 0.2);

    let foam = max(1.0 - band(1.6, radii), 1.0 - band(0.16, dot(surface.normal, surface.to_eye)));
    color = mix(color, vec3f(0.88, 0.96, 1.0), foam);
    color *= mix(0.72, 1.0, band(0.25, dot(surface.normal, light_direction())));

    let halfway = normalize(light_direction() + surface.to_eye);
    color = mix(color, vec3f(1.0), smoothstep(0.994, 0.996, dot(surface.normal, halfway)));
    return vec4f(color * pre_exposure(), 1.0);
}
