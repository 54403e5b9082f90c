// Square tiles on each face of a box, in the world's space.
shader_type spatial;

uniform vec3 light_tile : source_color;
uniform vec3 dark_tile : source_color;
uniform vec3 grout : source_color;
uniform float size = 0.25;
uniform float roughness = 0.6;

varying vec3 place;
varying vec3 facing;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = abs(MODEL_NORMAL_MATRIX * NORMAL);
}

void fragment() {
	vec2 at = (facing.y > 0.5 ? place.xz : facing.x > 0.5 ? place.zy : place.xy) / size;
	vec2 pixel = fwidth(at);
	float chance = fract(sin(dot(floor(at), vec2(41.3, 17.9))) * 913.7);
	float detail = 1.0 - smoothstep(0.15, 0.6, max(pixel.x, pixel.y));
	vec2 lines = smoothstep(0.475 - pixel, 0.475 + pixel, abs(fract(at) - 0.5));
	vec3 tile = mix(light_tile, dark_tile, mix(0.4, chance * chance, detail));
	ALBEDO = mix(tile, grout, max(lines.x, lines.y) * detail);
	ROUGHNESS = roughness;
}
