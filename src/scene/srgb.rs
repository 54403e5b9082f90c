//! The sRGB transfer function.

use std::sync::LazyLock;

use glam::Vec4;

/// Encoded colour and linear alpha, to linear.
#[inline]
pub(super) fn decode(bytes: [u8; 4]) -> Vec4 {
    static DECODED: LazyLock<[f32; 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| match byte as f32 / 255.0 {
            value if value <= 0.04045 => value / 12.92,
            value => ((value + 0.055) / 1.055).powf(2.4),
        })
    });
    let [red, green, blue, alpha] = bytes.map(usize::from);
    Vec4::new(DECODED[red], DECODED[green], DECODED[blue], alpha as f32 / 255.0)
}

pub(super) fn encode(linear: f32) -> f32 {
    if linear <= 0.0031308 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
