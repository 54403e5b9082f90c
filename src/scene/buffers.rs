//! Particles that stay in the host's GPU buffers.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::pack::{LARGEST, SMALLEST};
use super::{MAX_PARTICLES, Packed};
use crate::error::{Result, check_range, ensure};

/// How far from its origin an actor without bounds is taken to reach, in radii.
const UNBOUNDED: f32 = 1e9;
/// The default `max_radius`, and how much smaller than `radius` the work is sized for.
const SIZE_RANGE: f32 = 16.0;

/// One value for each particle, in a storage buffer that each frame lends.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct BufferArray {
    /// Any number but 0 that the host chooses, and under which each frame lends the buffer. 0 is no array.
    pub buffer: u64,
    /// The bytes before the first value; a multiple of 4.
    pub offset: u32,
    /// The bytes from one value to the next; a multiple of 4, and 0 means tightly packed.
    pub stride: u32,
}

/// An actor's particles in GPU buffers, in the actor's own space. The arrays are those of pushed particles. The GPU
/// reads them anew after each commit, in the first record call that draws the actor.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct BufferParticles {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// The number of particles, or of indices in `active`. With `live_count`, the most that there can be.
    pub count: u32,
    /// Three floats: the centre. Required.
    pub positions: BufferArray,
    /// One float: half the rest spacing.
    pub radii: BufferArray,
    /// Four floats: linear red, green, blue and alpha.
    pub colors: BufferArray,
    /// Four bytes: sRGB-encoded red, green and blue, and alpha. Instead of `colors`.
    pub colors_srgb: BufferArray,
    /// Three floats: units a second.
    pub velocities: BufferArray,
    /// Anisotropy, four floats in each: perpendicular unit axes, each followed by the semi-axis length along it.
    pub axes: [BufferArray; 3],
    /// Four floats: a quaternion as x, y, z, w. With `principal_radii`, instead of `axes`.
    pub orientations: BufferArray,
    /// Three floats: the semi-axis lengths along the rotated X, Y and Z.
    pub principal_radii: BufferArray,
    /// One float: a sprite's rotation in radians.
    pub rotations: BufferArray,
    /// One float: a sprite's flipbook frame.
    pub frames: BufferArray,
    /// One 32-bit index: a particle to draw. An index past the end of a buffer counts as a bad particle.
    pub active: BufferArray,
    /// A single 32-bit number: how many of the `count` to draw.
    pub live_count: BufferArray,
    /// Required: the radius of every particle, or the typical one where there are `radii`.
    pub radius: f32,
    /// Radii and semi-axes are cut to this. The default, 0, means 16 times `radius`.
    pub max_radius: f32,
    /// Velocities are cut to this speed. With the default, 0, they are not, and particles that advance or stretch
    /// along them have no bounds.
    pub max_speed: f32,
    /// With `bounds_max`, a box around the centres, which makes drawing faster. Particles outside it count as bad.
    /// Default: both zero, for no box.
    pub bounds_min: [f32; 3],
    /// The box's other corner.
    pub bounds_max: [f32; 3],
    /// Leave it 0.
    pub reserved: u32,
}

impl Default for BufferParticles {
    fn default() -> Self {
        Self { size: size_of::<Self>() as u32, ..Zeroable::zeroed() }
    }
}

impl BufferArray {
    pub(crate) fn is_given(&self) -> bool {
        self.buffer != 0
    }

    /// The stride for values of this many bytes.
    pub(crate) fn step(&self, size: u32) -> u32 {
        if self.stride == 0 { size } else { self.stride }
    }
}

impl BufferParticles {
    /// Each array that is given, with its name and the bytes of one value.
    pub(crate) fn arrays(&self) -> impl Iterator<Item = (&'static str, BufferArray, u32)> {
        let [a, b, c] = self.axes;
        let all = [
            ("positions", self.positions, 12),
            ("radii", self.radii, 4),
            ("colors", self.colors, 16),
            ("colors_srgb", self.colors_srgb, 4),
            ("velocities", self.velocities, 12),
            ("axes[0]", a, 16),
            ("axes[1]", b, 16),
            ("axes[2]", c, 16),
            ("orientations", self.orientations, 16),
            ("principal_radii", self.principal_radii, 12),
            ("rotations", self.rotations, 4),
            ("frames", self.frames, 4),
            ("active", self.active, 4),
            ("live_count", self.live_count, 4),
        ];
        all.into_iter().filter(|(_, array, _)| array.is_given())
    }

    pub(crate) fn has_shapes(&self) -> bool {
        self.axes[0].is_given() || self.orientations.is_given()
    }

    pub(super) fn check(&self) -> Result<()> {
        let count = self.count;
        ensure!(
            count <= MAX_PARTICLES,
            LimitExceeded,
            "particles.count is {count}, but the limit is {MAX_PARTICLES}; push fewer"
        );
        ensure!(self.positions.is_given(), InvalidArgument, "particles.positions.buffer is 0; name a buffer");
        for (name, array, size) in self.arrays() {
            let BufferArray { offset, stride, .. } = array;
            ensure!(
                offset % 4 == 0 && stride % 4 == 0 && array.step(size) >= size,
                InvalidArgument,
                "particles.{name} has an offset of {offset} and a stride of {stride}, and each value takes {size} \
                 bytes; give both in bytes, as multiples of 4"
            );
        }
        ensure!(
            !(self.colors.is_given() && self.colors_srgb.is_given()),
            InvalidArgument,
            "particles has both colors and colors_srgb; give one"
        );
        let anisotropy =
            (self.axes.map(|axis| axis.is_given()), self.orientations.is_given(), self.principal_radii.is_given());
        ensure!(
            [([false; 3], false, false), ([true; 3], false, false), ([false; 3], true, true)].contains(&anisotropy),
            InvalidArgument,
            "particles has partial or mixed anisotropy; give all three axes, or both orientations and principal_radii"
        );
        let (radius, limit) = (self.radius, self.max_radius);
        ensure!(
            (SMALLEST * SIZE_RANGE..=LARGEST / SIZE_RANGE).contains(&radius),
            InvalidArgument,
            "particles.radius is {radius}; give half the rest spacing, even with an array of radii"
        );
        ensure!(
            limit == 0.0 || (radius..=LARGEST).contains(&limit),
            InvalidArgument,
            "particles.max_radius is {limit}; give at least the radius, {radius}, or 0"
        );
        check_range("particles.max_speed", &[self.max_speed], 0.0..=LARGEST)?;
        check_range("particles.bounds_min", &self.bounds_min, -LARGEST..=LARGEST)?;
        check_range("particles.bounds_max", &self.bounds_max, -LARGEST..=LARGEST)?;
        ensure!(
            Vec3::from(self.bounds_min).cmple(self.bounds_max.into()).all(),
            InvalidArgument,
            "particles.bounds_min is past bounds_max; give the least corner first"
        );
        Ok(())
    }

    /// What the CPU can know of particles that it never sees.
    pub(super) fn outline(&self) -> Packed {
        let radius = self.radius;
        let longest = if self.max_radius > 0.0 { self.max_radius } else { SIZE_RANGE * radius };
        let (least, greatest) = if self.radii.is_given() { (radius / SIZE_RANGE, longest) } else { (radius, radius) };
        let (mut low, mut high) = (Vec3::from(self.bounds_min), Vec3::from(self.bounds_max));
        let far = (UNBOUNDED * radius).min(LARGEST);
        if (low, high) == (Vec3::ZERO, Vec3::ZERO) {
            (low, high) = (Vec3::splat(-far), Vec3::splat(far));
        }
        let speed = if self.max_speed > 0.0 { self.max_speed } else { far };
        Packed {
            version: super::unique_id(),
            lent: Some(Box::new(*self)),
            top_speed: if self.velocities.is_given() { speed } else { 0.0 },
            low: low.extend(least),
            high: high.extend(greatest),
            body: [low, high],
            reach: if self.has_shapes() { longest } else { greatest },
            thinnest: f32::INFINITY,
            typical_radius: radius,
            radius_sum: f64::from(self.count) * f64::from(greatest.min(4.0 * radius)),
            ..Packed::default()
        }
    }
}
