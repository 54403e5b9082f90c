// Conversions for inner loops. WGSL's own saturate or divide, which software drivers do one lane at a time.

// Rounds down. The values must lie within 2^22 of zero.
fn floor_int(values: vec2f) -> vec2i {
    return bitcast<vec2i>(floor(values) + 12582912.0) - 0x4b400000;
}

// Four bytes as fractions of 255.
fn unpack_fractions(bytes: u32) -> vec4f {
    return vec4f(vec4i((vec4u(bytes) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu))) * (1.0 / 255.0);
}

// Four signed bytes as fractions of 127.
fn unpack_signed_fractions(bytes: u32) -> vec4f {
    return vec4f(bitcast<vec4i>(vec4u(bytes) << vec4u(24u, 16u, 8u, 0u)) >> vec4u(24u)) * (1.0 / 127.0);
}

// Exact, for exponents from -126 to 127.
fn power_of_two(exponent: i32) -> f32 {
    return bitcast<f32>((127 + exponent) << 23u);
}
