// The backdrop of a 2D game: a wall of glazed tiles just behind the plane z = 0.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "rays.glsl"
#include "world.glsl"

layout(location = 0) out vec4 result;

const float WALL = -0.25, TILE = 0.125;

float chance(vec2 cell) { return fract(sin(dot(cell, vec2(12.9898, 78.233))) * 437.585); }

vec3 tiles(vec2 place, float pixel_width) {
    vec2 cell = floor(place / TILE), within = abs(fract(place / TILE) - 0.5);
    float blur = pixel_width / TILE;
    vec3 glaze = mix(vec3(0.74, 0.66, 0.52), vec3(0.66, 0.56, 0.42), chance(cell));
    if (cell.y == 1.0) {
        float diamond = smoothstep(blur, -blur, within.x + within.y - 0.32);
        glaze = mix(vec3(0.55, 0.13, 0.06), vec3(0.80, 0.55, 0.20), diamond);
    } else if (cell.y < 1.0 && mod(cell.x + cell.y, 2.0) == 0.0) {
        glaze *= vec3(0.55, 0.50, 0.48);
    }
    float from_edge = 0.06 - length(max(within - 0.415, 0.0));
    glaze *= 0.88 + 0.12 * smoothstep(0.0, 0.06, from_edge);
    return mix(vec3(0.22, 0.17, 0.13), glaze, smoothstep(-0.5 * blur, 0.5 * blur, from_edge));
}

void main() {
    Ray ray = camera_ray(vec2(0.0));
    float travelled = (WALL - ray.origin.z) / ray.direction.z;
    vec2 place = ray.origin.xy + travelled * ray.direction.xy;
    float pixel_width = max(length(fwidth(place)), 1e-6);
    if (!(travelled > 0.0)) discard;
    vec3 color = tiles(place, pixel_width) * (0.45 + 0.55 / (1.0 + dot(place, place)));
    result = vec4(fogged(color, ray, travelled), 1.0);
    gl_FragDepth = depth_at(ray, travelled);
}
