shader_type canvas_item;
render_mode unshaded, blend_disabled;

// Whether the viewport has HDR 2D on. If not, its pixels are sRGB-encoded.
uniform bool linear_canvas;

vec4 decode(vec4 color, bool linear) {
	vec3 curve = pow((max(color.rgb, 0.0) + 0.055) / 1.055, vec3(2.4));
	return linear ? color : vec4(mix(curve, color.rgb / 12.92, lessThan(color.rgb, vec3(0.04045))), color.a);
}

vec4 encode(vec4 color, bool linear) {
	vec3 curve = 1.055 * pow(max(color.rgb, 0.0), vec3(1.0 / 2.4)) - 0.055;
	return linear ? color : vec4(mix(curve, color.rgb * 12.92, lessThan(color.rgb, vec3(0.0031308))), color.a);
}
