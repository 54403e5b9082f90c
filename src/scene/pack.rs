//! Copies a host's particles into the layout that `shaders/common/particles.wgsl` reads, leaving out the bad ones.

use glam::{Mat3, Quat, Vec3, Vec4};
use half::{f16, slice::HalfFloatSliceExt};

use super::particles::{Anisotropy, Colors, Particles};
use super::{BufferParticles, srgb};
use crate::error::{Error, Result};

/// Coordinates and lengths beyond this count as infinite: their squares would overflow in a shader.
pub(super) const LARGEST: f32 = 1e18;
/// Lengths below this count as zero.
pub(super) const SMALLEST: f32 = 1e-18;

/// An actor's good particles.
#[derive(Debug, Default)]
pub(crate) struct Packed {
    /// Differs between any two pushes.
    pub version: u64,
    /// Where the particles are, if they are on the GPU. The arrays below are then empty, and the rest are bounds.
    pub lent: Option<Box<BufferParticles>>,
    /// Position and radius.
    pub centres: Vec<[f32; 4]>,
    /// A quaternion in four 16-bit fractions, then three lengths of 21 bits. Empty for spheres.
    pub shapes: Vec<[u32; 4]>,
    /// Linear colour. Empty for white.
    pub colors: Vec<[f16; 4]>,
    /// Empty for particles at rest.
    pub velocities: Vec<[f32; 3]>,
    /// A sprite's rotation, within a turn of zero, and its frame. Empty if both are zero.
    pub spins: Vec<[f32; 2]>,
    pub top_speed: f32,
    pub skipped: u32,
    /// The least position and radius.
    pub low: Vec4,
    /// The greatest position and radius.
    pub high: Vec4,
    /// The longest semi-axis or radius.
    pub reach: f32,
    /// The least of the ellipsoids' middle semi-axes, which is how wide most views see them; infinite for spheres.
    pub thinnest: f32,
    /// About the geometric mean of the radii, which a few stray particles hardly move.
    pub typical_radius: f32,
    pub radius_sum: f64,
}

impl Packed {
    pub fn pushed(&self) -> usize {
        (self.count() + self.skipped) as usize
    }

    /// The slots that the particles take on the GPU.
    pub fn count(&self) -> u32 {
        self.lent.as_ref().map_or(self.centres.len() as u32, |lent| lent.count)
    }

    pub fn has_shapes(&self) -> bool {
        self.lent.as_ref().map_or(!self.shapes.is_empty(), |lent| lent.has_shapes())
    }

    pub fn has_colors(&self) -> bool {
        self.lent.as_ref().map_or(!self.colors.is_empty(), |lent| lent.colors.is_given() || lent.colors_srgb.is_given())
    }

    pub fn has_velocities(&self) -> bool {
        self.lent.as_ref().map_or(!self.velocities.is_empty(), |lent| lent.velocities.is_given())
    }

    pub fn has_spins(&self) -> bool {
        self.lent.as_ref().map_or(!self.spins.is_empty(), |lent| lent.rotations.is_given() || lent.frames.is_given())
    }

    /// A particle's orientation and semi-axis lengths as shaders read them, unless the particles are spheres.
    pub fn shape(&self, index: usize) -> Option<(Quat, Vec3)> {
        let [xy, zw, x, y] = *self.shapes.get(index)?;
        let orientation = Quat::from_array([xy, xy >> 16, zw, zw >> 16].map(|bits| f32::from(bits as i16)));
        let lengths = [x >> 11, y >> 11, (x & 0x7ff) << 10 | y & 0x3ff].map(|bits| f32::from_bits(bits << 10));
        Some((orientation.normalize(), lengths.into()))
    }

    /// Replaces the contents, keeping the allocations where they are of a fitting size.
    pub(super) fn fill(&mut self, particles: &Particles) -> Result<()> {
        let pushed = particles.pushed();
        reset(&mut self.centres, pushed)?;
        reset(&mut self.shapes, if particles.anisotropy.is_some() { pushed } else { 0 })?;
        reset(&mut self.colors, if particles.colors.is_some() { pushed } else { 0 })?;
        reset(&mut self.velocities, if particles.velocities.is_some() { pushed } else { 0 })?;
        reset(&mut self.spins, if particles.has_spins() { pushed } else { 0 })?;
        (self.reach, self.thinnest, self.lent) = (0.0, f32::INFINITY, None);
        match particles.active {
            Some(active) => self.extend(particles, active.iter().map(|&index| index as usize)),
            None => self.extend(particles, 0..particles.count),
        }
        self.reach = self.reach.max(self.high.w);
        self.top_speed = self.velocities.iter().map(|&v| Vec3::from(v).length_squared()).fold(0.0, f32::max).sqrt();
        self.average_radii();
        self.skipped = (pushed - self.centres.len()) as u32;
        self.version = super::unique_id();
        Ok(())
    }

    fn average_radii(&mut self) {
        let count = self.centres.len();
        (self.typical_radius, self.radius_sum) = (self.low.w, f64::from(self.low.w) * count as f64);
        if self.low.w < self.high.w {
            // A float's bits are nearly its logarithm.
            let add =
                |(bits, sum), &[.., radius]: &[f32; 4]| (bits + u64::from(radius.to_bits()), sum + f64::from(radius));
            let (bits, sum) = self.centres.iter().fold((0, 0.0), add);
            (self.typical_radius, self.radius_sum) = (f32::from_bits((bits / count as u64) as u32), sum);
        }
    }

    fn extend(&mut self, particles: &Particles, indices: impl Iterator<Item = usize>) {
        // Plain spheres get a loop of their own, which the compiler keeps in registers.
        let moving = particles.velocities.is_some() || particles.has_spins();
        if particles.anisotropy.is_none() && particles.colors.is_none() && !moving {
            self.extend_with::<false>(particles, indices);
        } else {
            self.extend_with::<true>(particles, indices);
        }
    }

    fn extend_with<const EXTRAS: bool>(&mut self, particles: &Particles, indices: impl Iterator<Item = usize>) {
        let Particles { positions, radius, radii, colors, anisotropy, velocities, .. } = *particles;
        let (mut low, mut high) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
        let least = Vec3::splat(-LARGEST).extend(SMALLEST);
        for index in indices {
            let mut centre = Vec3::from(positions.get(index)).extend(radii.map_or(radius, |radii| radii.get(index)));
            let (mut shape, mut color) = (None, None);
            if EXTRAS && let Some(anisotropy) = &anisotropy {
                let Some((orientation, lengths)) = ellipsoid(anisotropy, index) else { continue };
                if particles.sized_by_shape() {
                    centre.w = lengths.as_dvec3().element_product().cbrt() as f32;
                }
                shape = Some((orientation, lengths));
            }
            if EXTRAS && let Some(colors) = &colors {
                let Some(linear) = linear_color(colors, index) else { continue };
                color = Some(linear);
            }
            let velocity = velocities.filter(|_| EXTRAS).map(|velocities| velocities.get(index));
            let spin = (EXTRAS && particles.has_spins()).then(|| spin(particles, index));
            if !velocity.iter().flatten().chain(spin.iter().flatten()).all(|value| value.abs() <= LARGEST) {
                continue;
            }
            if !(centre.cmpge(least) & centre.cmple(Vec4::splat(LARGEST))).all() {
                continue;
            }
            (low, high) = (low.min(centre), high.max(centre));
            self.centres.push(centre.into());
            self.colors.extend(color);
            self.velocities.extend(velocity);
            self.spins.extend(spin);
            if let Some((orientation, lengths)) = shape {
                self.reach = self.reach.max(lengths.max_element());
                self.thinnest =
                    self.thinnest.min(lengths.element_sum() - lengths.max_element() - lengths.min_element());
                self.shapes.push(pack_shape(orientation, lengths));
            }
        }
        (self.low, self.high) = (low, high);
    }
}

fn reset<T>(values: &mut Vec<T>, count: usize) -> Result<()> {
    values.clear();
    if values.capacity() > 4 * count {
        values.shrink_to(count);
    }
    values
        .try_reserve(count)
        .map_err(|_| Error::OutOfMemory(format!("no memory to copy {count} particles; push fewer")))
}

#[inline]
fn ellipsoid(anisotropy: &Anisotropy, index: usize) -> Option<(Quat, Vec3)> {
    let (orientation, lengths) = match anisotropy {
        Anisotropy::Axes(axes) => {
            let [a, b, c] = axes.each_ref().map(|axis| Vec4::from(axis.get(index)));
            // An ellipsoid is symmetric, so the third axis may as well complete a right-handed frame.
            let x = a.truncate().try_normalize()?;
            let z = x.cross(b.truncate()).try_normalize().filter(|_| c.is_finite())?;
            (Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z)), Vec3::new(a.w, b.w, c.w))
        }
        Anisotropy::Oriented { orientations, radii } => {
            (Quat::from_vec4(Vec4::from(orientations.get(index)).try_normalize()?), radii.get(index).into())
        }
    };
    (lengths.cmpge(Vec3::splat(SMALLEST)) & lengths.cmple(Vec3::splat(LARGEST))).all().then_some((orientation, lengths))
}

#[inline]
fn spin(particles: &Particles, index: usize) -> [f32; 2] {
    let [rotation, frame] = [particles.rotations, particles.frames].map(|values| values.map_or(0.0, |v| v.get(index)));
    // A GPU's sine is accurate only near zero.
    let turn = std::f64::consts::TAU;
    [if rotation.abs() > turn as f32 { (f64::from(rotation) % turn) as f32 } else { rotation }, frame]
}

#[inline]
fn pack_shape(orientation: Quat, lengths: Vec3) -> [u32; 4] {
    // The bias makes every value positive, so that truncation rounds to the nearest.
    let q = (Vec4::from(orientation) * 32767.0 + 65536.5).as_uvec4() & 0xffff;
    let [x, y, z] = lengths.to_array().map(|length| (length.to_bits() + 0x200) >> 10);
    [q.x | q.y << 16, q.z | q.w << 16, x << 11 | z >> 10, y << 11 | z & 0x3ff]
}

#[inline]
fn linear_color(colors: &Colors, index: usize) -> Option<[f16; 4]> {
    let color = match colors {
        Colors::Linear(colors) => Some(Vec4::from(colors.get(index))).filter(|color| color.is_finite())?,
        Colors::Srgb(colors) => srgb::decode(colors.get(index)),
    };
    let mut halves = [f16::ZERO; 4];
    halves.convert_from_f32_slice(color.clamp(Vec4::ZERO, Vec3::splat(f16::MAX.to_f32()).extend(1.0)).as_ref());
    Some(halves)
}
