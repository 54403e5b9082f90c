// Thin glass: it reflects more at a slant, and has a faint tint.
shader_type spatial;
render_mode cull_disabled, shadows_disabled;

void fragment() {
	float slant = pow(1.0 - abs(dot(NORMAL, VIEW)), 4.0);
	ALBEDO = vec3(0.85, 0.95, 0.95);
	METALLIC = 1.0;
	ROUGHNESS = 0.08;
	ALPHA = 0.02 + 0.75 * slant;
}
