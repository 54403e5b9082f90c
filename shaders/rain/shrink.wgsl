// Makes a small copy of the picture, for drops to refract and mist to blur.

import package::rain::glass::{haze_step, rain, sample_picture};

@group(0) @binding(88) var rain_small: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(vec2i(id.xy) >= rain.haze_size) {
        return;
    }
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 4; tap++) {
        let color = sample_picture((vec2f(id.xy) + 0.25 + 0.5 * vec2f(vec2i(tap & 1, tap >> 1u))) * haze_step());
        sum += clamp(color, vec4f(0.0), vec4f(65000.0));
    }
    textureStore(rain_small, id.xy, 0.25 * sum);
}
