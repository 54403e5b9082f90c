//! Godot's values as the core takes them.

use glam::{Mat3, Vec3, Vec4};
use godot::prelude::*;

pub fn vec3(vector: Vector3) -> Vec3 {
    vector.to_array().into()
}

pub fn mat3(basis: Basis) -> Mat3 {
    Mat3::from_cols(vec3(basis.col_a()), vec3(basis.col_b()), vec3(basis.col_c()))
}

/// A point of a canvas, at a depth of zero.
pub fn flat(point: Vector2) -> Vector3 {
    Vector3::new(point.x, point.y, 0.0)
}

/// A canvas's transform, which scales depth by its mean scale.
pub fn lifted(transform: Transform2D) -> Transform3D {
    let depth = Vector3::BACK * transform.determinant().abs().sqrt();
    Transform3D::from_cols(flat(transform.a), flat(transform.b), depth, flat(transform.origin))
}

/// Godot's colours are sRGB-encoded.
pub fn linear(color: Color) -> Vec4 {
    let decode = |value: f32| if value < 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
    Vec3::new(color.r, color.g, color.b).map(decode).extend(color.a)
}

/// An element of a packed array that is nothing but `N` floats.
///
/// # Safety
///
/// The type must be `repr(C)`, with `N` fields of `f32` and no others.
#[allow(unsafe_code)]
pub unsafe trait Floats<const N: usize>: Sized {}

#[allow(unsafe_code)]
// SAFETY: Godot's single-precision vectors are `repr(C)` structs of floats.
unsafe impl Floats<3> for Vector3 {}
#[allow(unsafe_code)]
// SAFETY: As above.
unsafe impl Floats<4> for Vector4 {}

/// The same memory, since a copy of a million particles in each frame would show.
#[allow(unsafe_code)]
pub fn floats<T: Floats<N>, const N: usize>(values: &[T]) -> &[[f32; N]] {
    const { assert!(size_of::<T>() == size_of::<[f32; N]>() && align_of::<T>() == align_of::<f32>()) };
    // SAFETY: `Floats` promises the layout, and any bits are a float.
    unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), values.len()) }
}
