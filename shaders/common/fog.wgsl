// The host's fog.

import package::common::job::job;
import package::common::lighting::{light, to_world};

override FOGGED: bool;

// How much of a point of view space shows through the fog.
fn fog_clearness(point: vec3f) -> f32 {
    if !FOGGED {
        return 1.0;
    }
    let fog = light.fog;
    let from_eye = point + vec3f(0.0, 0.0, job.z_offset);
    let distance = select(length(from_eye), from_eye.z, fog.along_axis != 0u);
    let squared = fog.squared_density * distance;
    let sunk = (fog.height - dot(to_world(point), light.up)) * fog.height_density;
    let thickest = max(max(fog.density * distance, squared * squared), max(sunk, 0.0));
    return min(exp(-thickest), saturate(1.0 - (distance - fog.start) * fog.per_unit));
}

// Light that a surface adds to a scene that is fogged already, of which it hides the share `covered`.
fn fogged(added: vec3f, covered: vec3f, clearness: f32) -> vec3f {
    if !FOGGED {
        return added;
    }
    return mix(light.fog.color * covered, added, clearness);
}
