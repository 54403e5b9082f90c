
uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap, repeat_disable;
// The rain over pure red. Its lights are white, so green is what it adds, and red has what it lets through as well.
uniform sampler2D over_red : filter_nearest, repeat_disable;
// The offset, right and up in picture heights, and the coverage. Haze has no offset.
uniform sampler2D offsets : filter_nearest, repeat_disable;

// Haze shows the picture as if it had this many rows.
const float HAZE_ROWS = 70.0;

void fragment() {
	vec3 rain = texture(offsets, UV).xyz;
	vec2 size = 1.0 / SCREEN_PIXEL_SIZE;
	vec2 shift = rain.xy * vec2(1.0, -1.0) * size.y;
	// A drop shrinks the scene, which would sparkle without a mip to match.
	float shrinking = min(length(dFdx(shift)), length(dFdy(shift)));
	if (rain.z == 0.0) {
		discard;
	}
	float haze = log2(size.y / HAZE_ROWS);
	float mip = shift == vec2(0.0) ? haze : min(log2(1.0 + 0.5 * shrinking), haze);
	vec4 sharp = decode(textureLod(screen, SCREEN_UV, 0.0), linear_canvas);
	vec4 bent = decode(textureLod(screen, SCREEN_UV + shift * SCREEN_PIXEL_SIZE, mip), linear_canvas);
	vec4 seen = mix(sharp, bent, rain.z);
	vec2 response = texture(over_red, UV).rg;
	COLOR = encode(vec4(seen.rgb * (response.r - response.g) + response.g * seen.a, seen.a), linear_canvas);
}
