//! Particles as a host stores them.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;

use super::MAX_PARTICLES;
use crate::error::{Result, ensure};

/// One value for each particle, a fixed number of bytes apart. It need not be aligned.
#[derive(Clone, Copy, Debug)]
pub struct Strided<'a, T> {
    bytes: &'a [u8],
    stride: usize,
    element: PhantomData<T>,
}

impl<'a, T: Pod> Strided<'a, T> {
    /// Values that start at the first byte and every `stride` bytes after it. A stride of 0 means tightly packed.
    pub fn new(bytes: &'a [u8], stride: usize) -> Self {
        Self { bytes, stride: if stride == 0 { size_of::<T>() } else { stride }, element: PhantomData }
    }

    /// The field at `offset` in each of the host's structs; see [`std::mem::offset_of`].
    pub fn field<S: Pod>(items: &'a [S], offset: usize) -> Self {
        Self::new(bytemuck::cast_slice(items).get(offset..).unwrap_or_default(), size_of::<S>())
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> T {
        let start = index * self.stride;
        bytemuck::pod_read_unaligned(&self.bytes[start..start + size_of::<T>()])
    }

    /// Some of the values side by side: in place if the host has them so, and else copied to the scratch.
    #[inline]
    pub(super) fn block<'s>(&'s self, picks: &Picks, scratch: &'s mut Vec<T>) -> &'s [T] {
        scratch.clear();
        match picks {
            Picks::Listed(indices) => scratch.extend(indices.iter().map(|&index| self.get(index as usize))),
            Picks::Run(run) => {
                let tight = (self.stride == size_of::<T>())
                    .then(|| &self.bytes[run.start * self.stride..run.end * self.stride]);
                if let Some(Ok(values)) = tight.map(bytemuck::try_cast_slice) {
                    return values;
                }
                scratch.extend(run.clone().map(|index| self.get(index)));
            }
        }
        scratch
    }

    fn check(&self, name: &str, count: usize) -> Result<()> {
        let (stride, size) = (self.stride, size_of::<T>());
        ensure!(
            stride >= size,
            InvalidArgument,
            "particles.{name} has a stride of {stride} bytes, but each value takes {size}; give the stride in bytes"
        );
        let length = self.bytes.len().checked_sub(size).map_or(0, |rest| rest / stride + 1);
        ensure!(
            length >= count,
            InvalidArgument,
            "particles.{name} holds {length} values, but particles.count is {count}; give one for each particle"
        );
        Ok(())
    }
}

/// Which particles to read.
pub(super) enum Picks<'a> {
    Run(Range<usize>),
    Listed(&'a [u32]),
}

impl Picks<'_> {
    pub fn index(&self, n: usize) -> usize {
        match self {
            Self::Run(run) => run.start + n,
            Self::Listed(indices) => indices[n] as usize,
        }
    }
}

impl<'a, T: Pod> From<&'a [T]> for Strided<'a, T> {
    fn from(values: &'a [T]) -> Self {
        Self::field(values, 0)
    }
}

/// A colour for each particle, with straight alpha.
#[derive(Clone, Copy, Debug)]
pub enum Colors<'a> {
    /// Linear red, green, blue and alpha.
    Linear(Strided<'a, [f32; 4]>),
    /// sRGB-encoded red, green and blue, and linear alpha.
    Srgb(Strided<'a, [u8; 4]>),
}

/// An ellipsoid for each particle. It replaces the radius as the shape, but not as the measure of volume.
#[derive(Clone, Copy, Debug)]
pub enum Anisotropy<'a> {
    /// Three perpendicular unit axes, each followed by the semi-axis length along it.
    Axes([Strided<'a, [f32; 4]>; 3]),
    /// A rotation and the semi-axis lengths along the rotated X, Y and Z.
    Oriented {
        /// Quaternions in the order x, y, z, w.
        orientations: Strided<'a, [f32; 4]>,
        /// Semi-axis lengths.
        radii: Strided<'a, [f32; 3]>,
    },
}

/// An actor's particles, in the actor's own space.
#[derive(Clone, Copy, Debug)]
pub struct Particles<'a> {
    /// The number of values in each array.
    pub count: usize,
    /// Centres.
    pub positions: Strided<'a, [f32; 3]>,
    /// Half the rest spacing, where there are no `radii`. With anisotropy, 0 means the mean of each particle's axes.
    pub radius: f32,
    /// A radius for each particle.
    pub radii: Option<Strided<'a, f32>>,
    /// Without colours, particles are white.
    pub colors: Option<Colors<'a>>,
    /// Without anisotropy, particles are spheres.
    pub anisotropy: Option<Anisotropy<'a>>,
    /// Units a second, for sprites to stretch along.
    pub velocities: Option<Strided<'a, [f32; 3]>>,
    /// A sprite's rotation in radians, anticlockwise in the picture.
    pub rotations: Option<Strided<'a, f32>>,
    /// A sprite's flipbook frame, from 0. Its fraction blends it with the next.
    pub frames: Option<Strided<'a, f32>>,
    /// The particles to draw; all of them by default.
    pub active: Option<&'a [u32]>,
}

impl<'a> Particles<'a> {
    /// White spheres of one radius.
    pub fn new(positions: &'a [[f32; 3]], radius: f32) -> Self {
        Self {
            count: positions.len(),
            positions: positions.into(),
            radius,
            radii: None,
            colors: None,
            anisotropy: None,
            velocities: None,
            rotations: None,
            frames: None,
            active: None,
        }
    }

    pub(crate) fn pushed(&self) -> usize {
        self.active.map_or(self.count, <[u32]>::len)
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (count, pushed) = (self.count, self.pushed());
        ensure!(
            pushed <= MAX_PARTICLES as usize,
            LimitExceeded,
            "particles holds {pushed} particles, but the limit is {MAX_PARTICLES}; push fewer"
        );
        self.positions.check("positions", count)?;
        for (name, values) in [("radii", self.radii), ("rotations", self.rotations), ("frames", self.frames)] {
            values.map_or(Ok(()), |values| values.check(name, count))?;
        }
        self.velocities.map_or(Ok(()), |values| values.check("velocities", count))?;
        match self.colors {
            Some(Colors::Linear(values)) => values.check("colors", count)?,
            Some(Colors::Srgb(values)) => values.check("colors", count)?,
            None => {}
        }
        match self.anisotropy {
            Some(Anisotropy::Axes(axes)) => axes.iter().try_for_each(|values| values.check("axes", count))?,
            Some(Anisotropy::Oriented { orientations, radii }) => {
                orientations.check("orientations", count)?;
                radii.check("principal_radii", count)?;
            }
            None => {}
        }
        let radius = self.radius;
        ensure!(
            pushed == 0 || self.radii.is_some() || radius.is_finite() && radius > 0.0 || self.sized_by_shape(),
            InvalidArgument,
            "particles.radius is {radius}; give half the rest spacing, or an array of radii"
        );
        let highest = self.active.and_then(|active| active.iter().max());
        if let Some(&index) = highest {
            ensure!(
                (index as usize) < count,
                InvalidArgument,
                "particles.active holds the index {index}, but particles.count is {count}; give indices below it"
            );
        }
        Ok(())
    }

    pub(super) fn has_spins(&self) -> bool {
        self.rotations.is_some() || self.frames.is_some()
    }

    pub(super) fn sized_by_shape(&self) -> bool {
        self.radii.is_none() && self.radius == 0.0 && self.anisotropy.is_some()
    }
}
