// Leaves all below the shoulder as it is. Brighter colours keep their hue, and only the brightest fade to white.
#version 450

layout(binding = 0) uniform sampler2D linear_picture;
layout(push_constant) uniform Constants { bool target_encodes_srgb; };
layout(location = 0) out vec4 result;

const float SHOULDER = 0.75;

vec3 compress_highlights(vec3 color) {
    float peak = max(color.r, max(color.g, color.b));
    if (peak <= SHOULDER) return color;
    float room = 1.0 - SHOULDER;
    float new_peak = 1.0 - room * room / (room + peak - SHOULDER);
    return mix(vec3(new_peak), color * (new_peak / peak), 1.0 / (1.0 + 0.2 * (peak - new_peak)));
}

vec3 encode_srgb(vec3 color) {
    return mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308)));
}

void main() {
    vec3 color = compress_highlights(clamp(texelFetch(linear_picture, ivec2(gl_FragCoord.xy), 0).rgb, 0.0, 65504.0));
    result = vec4(target_encodes_srgb ? color : encode_srgb(color), 1.0);
}
