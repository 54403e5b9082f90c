// The host's point and spot lights.

import package::common::diffuse::lambert;
import package::common::lighting::light;

override LAMPS: bool;

struct Beam {
    // Toward the light.
    direction: vec3f,
    color: vec3f,
}

fn lamp_count() -> u32 {
    return select(0u, light.lamp_count, LAMPS);
}

fn lamp_beam(index: u32, position: vec3f) -> Beam {
    let lamp = light.lamps[index];
    let offset = lamp.position - position;
    let squared = max(dot(offset, offset), 1e-8);
    let direction = offset * inverseSqrt(squared);
    let reached = min(squared * lamp.per_range * lamp.per_range, 1.0);
    let window = (1.0 - reached * reached) * saturate(dot(lamp.cone, vec4f(direction, 1.0)));
    return Beam(direction, lamp.color * min(window * window * pow(squared, -0.5 * lamp.falloff), 1e4));
}

// On a white diffuse surface.
fn lamp_light(position: vec3f, normal: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 0u; index < lamp_count(); index++) {
        let beam = lamp_beam(index, position);
        sum += lambert(beam.direction, beam.color, normal);
    }
    return sum;
}
