// Slanted stripes with dots, for the 2D liquid to bend.
shader_type canvas_item;

varying vec2 place;

void vertex() {
	place = VERTEX;
}

void fragment() {
	float stripe = smoothstep(0.24, 0.26, abs(fract((place.x + place.y) / 90.0) - 0.5));
	float spot = 1.0 - smoothstep(4.0, 5.2, length(mod(place, 45.0) - 22.5));
	vec3 paper = mix(vec3(0.99, 0.95, 0.87), vec3(0.96, 0.87, 0.74), stripe);
	COLOR = vec4(mix(paper, vec3(0.8, 0.62, 0.5), spot), 1.0);
}
