//! Ellipsoids as `shaders/common/particles.wgsl` reads them: a quaternion in four 16-bit fractions, then three lengths
//! of 21 bits. They are packed four at a time, with each vector holding one number of all four.

use glam::{Mat4, Quat, Vec3, Vec4};

use super::pack::{LARGEST, SMALLEST};
use super::particles::{Anisotropy, Picks};

pub(crate) type Shape = [u32; 4];

/// Room for a block of each array.
#[derive(Default)]
pub(super) struct Scratch {
    quads: [Vec<[f32; 4]>; 3],
    triples: Vec<[f32; 3]>,
}

/// Appends the picked particles' shapes. A bad one is all zero.
pub(super) fn extend(shapes: &mut Vec<Shape>, anisotropy: &Anisotropy, picks: &Picks, scratch: &mut Scratch) {
    let Scratch { quads: [first, second, third], triples } = scratch;
    match anisotropy {
        Anisotropy::Axes([a, b, c]) => {
            let (a, b, c) = (a.block(picks, first), b.block(picks, second), c.block(picks, third));
            extend_by_fours(shapes, a.len(), |picked| {
                let [a, b, c] = [a, b, c].map(|axes| transposed(picked.map(|n| axes[n].into())));
                // An ellipsoid is symmetric, so the third axis may as well complete a right-handed frame.
                let x = normalized([a[0], a[1], a[2]]);
                let z = normalized(cross(x, [b[0], b[1], b[2]]));
                let nan_if_bad = c[0] * 0.0 + c[1] * 0.0 + c[2] * 0.0;
                pack(quaternion(x, cross(z, x), z).map(|part| part + nan_if_bad), [a[3], b[3], c[3]])
            });
        }
        Anisotropy::Oriented { orientations, radii } => {
            let (orientations, radii) = (orientations.block(picks, first), radii.block(picks, triples));
            extend_by_fours(shapes, radii.len(), |picked| {
                let [x, y, z, _] = transposed(picked.map(|n| Vec3::from(radii[n]).extend(0.0)));
                pack(transposed(picked.map(|n| orientations[n].into())), [x, y, z])
            });
        }
    }
}

pub(super) fn orientation([xy, zw, ..]: Shape) -> Quat {
    Quat::from_array([xy, xy >> 16, zw, zw >> 16].map(|bits| f32::from(bits as i16))).normalize()
}

pub(super) fn lengths([.., x, y]: Shape) -> Vec3 {
    [x >> 11, y >> 11, (x & 0x7ff) << 10 | y & 0x3ff].map(|bits| f32::from_bits(bits << 10)).into()
}

#[inline(always)]
fn extend_by_fours(shapes: &mut Vec<Shape>, count: usize, four: impl Fn([usize; 4]) -> [Shape; 4]) {
    for first in (0..count).step_by(4) {
        let packed = four([0, 1, 2, 3].map(|n| (first + n).min(count - 1)));
        if count - first >= 4 { shapes.extend(packed) } else { shapes.extend(&packed[..count - first]) }
    }
}

#[inline(always)]
fn transposed([a, b, c, d]: [Vec4; 4]) -> [Vec4; 4] {
    let rows = Mat4::from_cols(a, b, c, d).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis, rows.w_axis]
}

#[inline(always)]
fn cross(a: [Vec4; 3], b: [Vec4; 3]) -> [Vec4; 3] {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// What has no direction becomes NaN.
#[inline(always)]
fn normalized<const N: usize>(parts: [Vec4; N]) -> [Vec4; N] {
    let length = parts.iter().fold(Vec4::ZERO, |sum, &part| sum + part * part).sqrt();
    let factor = length.recip() + (length * 0.0 + length.recip() * 0.0);
    parts.map(|part| part * factor)
}

/// Of a right-handed frame, and not of unit length.
#[inline(always)]
fn quaternion(x: [Vec4; 3], y: [Vec4; 3], z: [Vec4; 3]) -> [Vec4; 4] {
    // Each row is the quaternion times one of its own components; the largest is the most exact.
    let (xy, xz, yz) = (x[1] + y[0], x[2] + z[0], y[2] + z[1]);
    let (wx, wy, wz) = (y[2] - z[1], z[0] - x[2], x[1] - y[0]);
    let (mut best, mut largest) = ([wx, wy, wz, 1.0 + x[0] + y[1] + z[2]], 1.0 + x[0] + y[1] + z[2]);
    let rows = [
        [1.0 + x[0] - y[1] - z[2], xy, xz, wx],
        [xy, 1.0 + y[1] - x[0] - z[2], yz, wy],
        [xz, yz, 1.0 + z[2] - x[0] - y[1], wz],
    ];
    for (own, row) in rows.into_iter().enumerate() {
        best = std::array::from_fn(|part| Vec4::select(row[own].cmpgt(largest), row[part], best[part]));
        largest = largest.max(row[own]);
    }
    best
}

#[inline(always)]
fn pack(orientation: [Vec4; 4], lengths: [Vec4; 3]) -> [Shape; 4] {
    let unit = normalized(orientation);
    let is_sound = |length: Vec4| length.cmpge(Vec4::splat(SMALLEST)) & length.cmple(Vec4::splat(LARGEST));
    let good = unit[0].cmpeq(unit[0]) & is_sound(lengths[0]) & is_sound(lengths[1]) & is_sound(lengths[2]);
    let bits = |values: Vec4| Vec4::select(good, values, Vec4::ZERO).to_array().map(f32::to_bits);
    // Adding 1.5 * 2^23 leaves the nearest integer in the lowest bits.
    let [qx, qy, qz, qw] = unit.map(|part| bits(part * 32767.0 + 12_582_912.0));
    let [x, y, z] = lengths.map(|length| bits(length).map(|bits| bits.wrapping_add(0x200) >> 10));
    let words: [[u32; 4]; 4] = [
        std::array::from_fn(|n| qx[n] & 0xffff | qy[n] << 16),
        std::array::from_fn(|n| qz[n] & 0xffff | qw[n] << 16),
        std::array::from_fn(|n| x[n] << 11 | z[n] >> 10),
        std::array::from_fn(|n| y[n] << 11 | z[n] & 0x3ff),
    ];
    std::array::from_fn(|n| words.map(|word| word[n]))
}
