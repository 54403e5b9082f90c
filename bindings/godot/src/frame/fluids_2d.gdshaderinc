
uniform sampler2D screen : hint_screen_texture, filter_linear, repeat_disable;
// The fluid over transparent black and over opaque white, and its normals.
uniform sampler2D over_black : filter_linear, repeat_disable;
uniform sampler2D over_white : filter_linear, repeat_disable;
uniform sampler2D normals : filter_linear, repeat_disable;
// How many pixels a slope of 1 shifts the picture by.
uniform float refraction;

varying vec4 modulation;

void vertex() {
	modulation = COLOR;
}

void fragment() {
	vec4 normal = texture(normals, UV);
	if (normal.a == 0.0) {
		discard;
	}
	vec2 shift = refraction * normal.a * normal.xy / normal.z;
	vec4 behind = decode(textureLod(screen, SCREEN_UV + shift * SCREEN_PIXEL_SIZE, 0.0), linear_canvas);
	vec4 fluid = encode(mix(texture(over_black, UV), texture(over_white, UV), behind), linear_canvas);
	COLOR = mix(textureLod(screen, SCREEN_UV, 0.0), fluid * vec4(modulation.rgb, 1.0), modulation.a);
}
