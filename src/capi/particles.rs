//! Pushing particles.

use std::ffi::c_void;

use bytemuck::{Pod, Zeroable};

use super::boundary::{Status, init, read_plain};
use super::context::{Context, with_context};
use crate::error::{Error, Result, ensure};
use crate::{Actor, Anisotropy, BufferParticles, Colors, Particles, Strided};

/// The `active_count` that draws every particle.
pub const ALL_ACTIVE: u32 = 0xffff_ffff;

/// One value for each particle, as the host stores it. It need not be aligned.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Array {
    /// The first particle's value, or null for no array.
    pub data: *const c_void,
    /// The bytes from one value to the next; 0 means tightly packed.
    pub stride: usize,
}

// SAFETY: all zeros is a null pointer and a stride of 0.
unsafe impl Zeroable for Array {}

/// An actor's particles, in the actor's own space. Only `positions` and a size are required.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ParticleArrays {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// The number of values in each array.
    pub count: u32,
    /// Three floats: the centre.
    pub positions: Array,
    /// One float: half the rest spacing, so that a particle holds (2 radius)^3 of fluid.
    pub radii: Array,
    /// Four floats: linear red, green, blue and alpha.
    pub colors: Array,
    /// Four bytes: sRGB-encoded red, green and blue, and alpha. Instead of `colors`.
    pub colors_srgb: Array,
    /// Three floats: units a second, for sprites to stretch along.
    pub velocities: Array,
    /// Anisotropy, four floats in each: perpendicular unit axes, each followed by the semi-axis length along it.
    pub axes: [Array; 3],
    /// Four floats: a quaternion as x, y, z, w. With `principal_radii`, instead of `axes`.
    pub orientations: Array,
    /// Three floats: the semi-axis lengths along the rotated X, Y and Z.
    pub principal_radii: Array,
    /// One float: a sprite's rotation in radians, anticlockwise in the picture.
    pub rotations: Array,
    /// One float: a sprite's flipbook frame, from 0. Its fraction blends it with the next.
    pub frames: Array,
    /// The indices of the particles to draw.
    pub active: *const u32,
    /// The number of indices in `active`; 0 draws none. The default, `MIZZLE_ALL_ACTIVE`, needs no list.
    pub active_count: u32,
    /// The radius of every particle, where there are no `radii`. With anisotropy, 0 means the mean of its axes.
    pub radius: f32,
}

// SAFETY: all zeros is null pointers and counts of 0.
unsafe impl Zeroable for ParticleArrays {}

impl ParticleArrays {
    /// # Safety
    /// The array is null or holds `self.count` values, and nothing writes to it for `'a`.
    unsafe fn array<'a, T: Pod>(&self, name: &str, array: Array) -> Result<Option<Strided<'a, T>>> {
        let Array { data, stride } = array;
        let Some(last) = (self.count as usize).checked_sub(1).filter(|_| !data.is_null()) else { return Ok(None) };
        let step = if stride == 0 { size_of::<T>() } else { stride };
        let length = last.checked_mul(step).and_then(|start| start.checked_add(size_of::<T>()));
        let Some(length) = length.filter(|&length| isize::try_from(length).is_ok()) else {
            return Err(Error::InvalidArgument(format!("particles.{name} has a stride of {stride}; give it in bytes")));
        };
        // SAFETY: these are the bytes from the first value to the end of the last.
        Ok(Some(Strided::new(unsafe { std::slice::from_raw_parts(data.cast(), length) }, stride)))
    }

    /// # Safety
    /// Every array is as [`Self::array`] needs it, and `active` is null or holds `active_count` indices.
    pub(super) unsafe fn borrow<'a>(&self) -> Result<Particles<'a>> {
        ensure!(
            self.count == 0 || !self.positions.data.is_null(),
            InvalidArgument,
            "particles.positions is null; give the positions, or a count of 0"
        );
        ensure!(
            self.active_count != ALL_ACTIVE || self.active.is_null(),
            InvalidArgument,
            "particles.active is given, but active_count is not; set the number of indices"
        );
        ensure!(
            matches!(self.active_count, 0 | ALL_ACTIVE) || self.active.is_aligned() && !self.active.is_null(),
            InvalidArgument,
            "particles.active is null or not aligned, but active_count is {}; give the indices",
            self.active_count
        );
        // SAFETY: by this function's contract; `active` was just found to be aligned.
        unsafe {
            let colors = match (self.array("colors", self.colors)?, self.array("colors_srgb", self.colors_srgb)?) {
                (Some(_), Some(_)) => return Err(invalid("particles has both colors and colors_srgb; give one")),
                (linear, srgb) => linear.map(Colors::Linear).or(srgb.map(Colors::Srgb)),
            };
            let [a, b, c] = self.axes.map(|axis| self.array("axes", axis));
            let oriented =
                (self.array("orientations", self.orientations)?, self.array("principal_radii", self.principal_radii)?);
            let anisotropy = match ([a?, b?, c?], oriented) {
                ([None, None, None], (None, None)) => None,
                ([Some(a), Some(b), Some(c)], (None, None)) => Some(Anisotropy::Axes([a, b, c])),
                ([None, None, None], (Some(orientations), Some(radii))) => {
                    Some(Anisotropy::Oriented { orientations, radii })
                }
                _ => {
                    return Err(invalid(
                        "particles has partial or mixed anisotropy; give all three axes, or both \
                         orientations and principal_radii",
                    ));
                }
            };
            Ok(Particles {
                count: self.count as usize,
                positions: self.array("positions", self.positions)?.unwrap_or(Strided::new(&[], 0)),
                radius: self.radius,
                radii: self.array("radii", self.radii)?,
                colors,
                anisotropy,
                velocities: self.array("velocities", self.velocities)?,
                rotations: self.array("rotations", self.rotations)?,
                frames: self.array("frames", self.frames)?,
                active: match self.active_count {
                    ALL_ACTIVE => None,
                    0 => Some(&[]),
                    count => Some(std::slice::from_raw_parts(self.active, count as usize)),
                },
            })
        }
    }
}

fn invalid(message: &str) -> Error {
    Error::InvalidArgument(message.into())
}

/// Fills `desc` with its defaults: no particles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_particles_init(desc: *mut ParticleArrays, size: usize) -> Status {
    let defaults =
        ParticleArrays { size: size_of::<ParticleArrays>() as u32, active_count: ALL_ACTIVE, ..Zeroable::zeroed() };
    // SAFETY: the host passes its own struct and its size.
    unsafe { init(desc, size, defaults) }
}

/// Replaces an actor's particles from the next commit on. The arrays are copied before the call returns. Particles
/// that hold a NaN, an infinity or a size of zero or less are skipped and counted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_actor_push(context: Context, actor: Actor, particles: *const ParticleArrays) -> Status {
    with_context(context, |state| {
        // SAFETY: the descriptor holds only numbers and pointers, and the host vouches for its arrays during the call.
        let particles = unsafe { read_plain("particles", particles)?.borrow() }?;
        state.scene.push(actor, &particles)
    })
}

/// Fills `desc` with its defaults: no particles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_buffer_particles_init(desc: *mut BufferParticles, size: usize) -> Status {
    // SAFETY: the host passes its own struct and its size.
    unsafe { init(desc, size, BufferParticles::default()) }
}

/// Replaces an actor's particles with those in GPU buffers, from the next commit on. Nothing passes through the CPU.
/// Push again only when the descriptor changes: the buffers are read anew after every commit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_actor_push_buffers(
    context: Context,
    actor: Actor,
    particles: *const BufferParticles,
) -> Status {
    // SAFETY: the descriptor holds only numbers.
    with_context(context, |state| state.scene.push_buffers(actor, &unsafe { read_plain("particles", particles) }?))
}
