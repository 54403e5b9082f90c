//! Copies a host's particles into the layout that `shaders/common/particles.wgsl` reads, leaving out the bad ones.

use glam::{BVec4A, Quat, Vec3, Vec4, Vec4Swizzles};
use half::{f16, slice::HalfFloatSliceExt};

use super::particles::{Colors, Particles, Picks};
use super::{BufferParticles, shapes, srgb, strays};
use crate::error::{Error, Result};

/// Coordinates and lengths beyond this count as infinite: their squares would overflow in a shader.
pub(super) const LARGEST: f32 = 1e18;
/// Lengths below this count as zero.
pub(super) const SMALLEST: f32 = 1e-18;

/// So many particles at a time stay in the nearest cache while each of their arrays is copied.
const BLOCK: usize = 128;

/// An actor's good particles.
#[derive(Debug, Default)]
pub(crate) struct Packed {
    /// Differs between any two pushes.
    pub version: u64,
    /// Where the particles are, if they are on the GPU. The arrays below are then empty, and the rest are bounds.
    pub lent: Option<Box<BufferParticles>>,
    /// Position and radius.
    pub centres: Vec<[f32; 4]>,
    /// Empty for spheres.
    pub shapes: Vec<shapes::Shape>,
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
    /// The least and greatest position, less the strays.
    pub body: [Vec3; 2],
    pub strays: Vec<Vec3>,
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
        self.shapes.get(index).map(|&shape| (shapes::orientation(shape), shapes::lengths(shape)))
    }

    /// Replaces the contents, keeping the allocations where they are of a fitting size.
    pub(crate) fn fill(&mut self, particles: &Particles) -> Result<()> {
        let pushed = particles.pushed();
        reset(&mut self.centres, pushed)?;
        reset(&mut self.shapes, if particles.anisotropy.is_some() { pushed } else { 0 })?;
        reset(&mut self.colors, if particles.colors.is_some() { pushed } else { 0 })?;
        reset(&mut self.velocities, if particles.velocities.is_some() { pushed } else { 0 })?;
        reset(&mut self.spins, if particles.has_spins() { pushed } else { 0 })?;
        (self.low, self.high, self.lent) = (Vec4::INFINITY, Vec4::NEG_INFINITY, None);
        (self.reach, self.thinnest, self.top_speed, self.radius_sum) = (0.0, f32::INFINITY, 0.0, 0.0);
        let (mut scratch, mut radius_bits) = (Scratch::default(), 0);
        for start in (0..pushed).step_by(BLOCK) {
            let (run, first) = (start..pushed.min(start + BLOCK), self.centres.len());
            self.extend(
                particles,
                &particles.active.map_or(Picks::Run(run.clone()), |list| Picks::Listed(&list[run])),
                &mut scratch,
            );
            self.survey(first);
            if particles.radii.is_some() || particles.sized_by_shape() {
                // A checked sum would not be vectorised.
                let bits = self.centres[first..].iter().map(|centre| u64::from(centre[3].to_bits()));
                radius_bits = bits.fold(radius_bits, u64::wrapping_add);
            }
        }
        self.reach = self.reach.max(self.high.w);
        self.body = strays::part(&self.centres, [self.low, self.high].map(Vec4::truncate), &mut self.strays);
        // A float's bits are nearly its logarithm.
        let mean_bits = radius_bits.checked_div(self.centres.len() as u64).filter(|_| self.low.w < self.high.w);
        self.typical_radius = mean_bits.map_or(self.low.w, |bits| f32::from_bits(bits as u32));
        self.skipped = (pushed - self.centres.len()) as u32;
        self.version = super::unique_id();
        Ok(())
    }

    /// Copies one array after another, in loops that the compiler can keep tight. A fault in any marks the particle by
    /// its radius.
    fn extend(&mut self, particles: &Particles, picks: &Picks, scratch: &mut Scratch) {
        let (first, positions) = (self.centres.len(), particles.positions.block(picks, &mut scratch.triples));
        match &particles.radii {
            Some(radii) => {
                let radii = radii.block(picks, &mut scratch.singles);
                let fours = radii.as_chunks().0.iter().map(|&four| Vec4::from(four));
                join(&mut self.centres, positions, fours, |n| radii[n]);
            }
            None => {
                let fours = (0..positions.len() / 4).map(|_| Vec4::splat(particles.radius));
                join(&mut self.centres, positions, fours, |_| particles.radius);
            }
        }
        let centres = &mut self.centres[first..];
        let indices = (0..centres.len()).map(|n| picks.index(n));
        if let Some(anisotropy) = &particles.anisotropy {
            shapes::extend(&mut self.shapes, anisotropy, picks, &mut scratch.shapes);
            for (&shape, [.., radius]) in self.shapes[first..].iter().zip(&mut *centres) {
                if shape[2] == 0 {
                    *radius = 0.0;
                } else if particles.sized_by_shape() {
                    *radius = shapes::lengths(shape).as_dvec3().element_product().cbrt() as f32;
                }
            }
        }
        if let Some(colors) = &particles.colors {
            let Scratch { quads, bytes, linear, .. } = scratch;
            linear.clear();
            match colors {
                Colors::Srgb(colors) => {
                    linear.extend(colors.block(picks, bytes).iter().map(|&color| srgb::decode(color).to_array()))
                }
                Colors::Linear(colors) => {
                    let (colors, most) = (colors.block(picks, quads), Vec3::splat(f16::MAX.to_f32()).extend(1.0));
                    mark_beyond(f32::MAX, colors, centres);
                    linear.extend(colors.iter().map(|&color| Vec4::from(color).max(Vec4::ZERO).min(most).to_array()));
                }
            }
            self.colors.resize(first + centres.len(), [f16::ZERO; 4]);
            self.colors[first..].as_flattened_mut().convert_from_f32_slice(linear.as_flattened());
        }
        if let Some(velocities) = &particles.velocities {
            self.velocities.extend_from_slice(velocities.block(picks, &mut scratch.triples));
            mark_beyond(LARGEST, &self.velocities[first..], centres);
        }
        if particles.has_spins() {
            self.spins.extend(indices.map(|index| spin(particles, index)));
            mark_beyond(LARGEST, &self.spins[first..], centres);
        }
    }

    /// Drops the bad particles from `first` on, and takes the rest into the bounds.
    fn survey(&mut self, first: usize) {
        let mut found = Bounds::of(&self.centres[first..]);
        if !found.are_good() {
            self.drop_bad(first);
            found = Bounds::of(&self.centres[first..]);
        }
        (self.low, self.high) = (self.low.min(found.low), self.high.max(found.high));
        self.radius_sum += f64::from(found.sum.w);
        let (mut reach, mut thinnest) = (self.reach.to_bits(), self.thinnest.to_bits());
        for lengths in self.shapes.iter().skip(first).map(|&shape| shapes::lengths(shape)) {
            // Positive floats are ordered as their bits are, which need no test for NaN.
            let [a, b, c] = lengths.to_array().map(f32::to_bits);
            (reach, thinnest) = (reach.max(a.max(b).max(c)), thinnest.min(c.clamp(a.min(b), a.max(b))));
        }
        (self.reach, self.thinnest) = (f32::from_bits(reach), f32::from_bits(thinnest));
        let speeds =
            self.velocities.iter().skip(first).map(|&velocity| Vec3::from(velocity).length_squared().to_bits());
        self.top_speed = self.top_speed.max(f32::from_bits(speeds.max().unwrap_or(0)).sqrt());
    }

    fn drop_bad(&mut self, first: usize) {
        fn keep<T>(values: &mut Vec<T>, first: usize, good: &[bool]) {
            let mut good = good.iter();
            values.extract_if(first.min(values.len()).., |_| good.next() == Some(&false)).for_each(drop);
        }
        let good: Vec<_> = self.centres[first..].chunks(1).map(|centre| Bounds::of(centre).are_good()).collect();
        keep(&mut self.centres, first, &good);
        keep(&mut self.shapes, first, &good);
        keep(&mut self.colors, first, &good);
        keep(&mut self.velocities, first, &good);
        keep(&mut self.spins, first, &good);
    }
}

/// Adds positions with their radii, four at a time while there are four.
fn join(
    centres: &mut Vec<[f32; 4]>,
    positions: &[[f32; 3]],
    radii: impl Iterator<Item = Vec4>,
    radius: impl Fn(usize) -> f32,
) {
    let (fours, rest) = positions.as_chunks::<4>();
    let with =
        |position: Vec4, radius: Vec4| Vec4::select(BVec4A::new(true, true, true, false), position, radius).to_array();
    centres.extend(fours.iter().zip(radii).flat_map(|(four, radii)| {
        let at = |first| Vec4::from_slice(&four.as_flattened()[first..]);
        [with(at(0), radii.xxxx()), with(at(3), radii.yyyy()), with(at(6), radii.zzzz()), with(at(8).yzww(), radii)]
    }));
    centres.extend(rest.iter().zip(4 * fours.len()..).map(|(&[x, y, z], n)| [x, y, z, radius(n)]));
}

/// Room for a block of each kind of array.
#[derive(Default)]
struct Scratch {
    singles: Vec<f32>,
    triples: Vec<[f32; 3]>,
    quads: Vec<[f32; 4]>,
    bytes: Vec<[u8; 4]>,
    linear: Vec<[f32; 4]>,
    shapes: shapes::Scratch,
}

/// Of positions and radii.
struct Bounds {
    low: Vec4,
    high: Vec4,
    sum: Vec4,
}

impl Bounds {
    fn of(centres: &[[f32; 4]]) -> Self {
        let mut found = Self { low: Vec4::INFINITY, high: Vec4::NEG_INFINITY, sum: Vec4::ZERO };
        let mut add = |low: Vec4, high: Vec4, sum: Vec4| {
            found = Self { low: found.low.min(low), high: found.high.max(high), sum: found.sum + sum };
        };
        let (fours, rest) = centres.as_chunks::<4>();
        for [a, b, c, d] in fours.iter().map(|four| four.map(Vec4::from)) {
            add(a.min(b).min(c.min(d)), a.max(b).max(c.max(d)), (a + b) + (c + d));
        }
        rest.iter().map(|&centre| Vec4::from(centre)).for_each(|centre| add(centre, centre, centre));
        found
    }

    fn are_good(&self) -> bool {
        let within = self.low.cmpge(Vec3::splat(-LARGEST).extend(SMALLEST)) & self.high.cmple(Vec4::splat(LARGEST));
        // A NaN may be lost in a least or a greatest, but not in a sum.
        within.all() && !self.sum.is_nan()
    }
}

/// Marks the particles with a value that is beyond a limit, or no number.
fn mark_beyond<const N: usize>(limit: f32, values: &[[f32; N]], centres: &mut [[f32; 4]]) {
    let are_within = |values: &[f32]| values.iter().fold(true, |all, value| all & (value.abs() <= limit));
    if !are_within(values.as_flattened()) {
        values.iter().zip(centres).filter(|(value, _)| !are_within(*value)).for_each(|(_, centre)| centre[3] = 0.0);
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
fn spin(particles: &Particles, index: usize) -> [f32; 2] {
    let [rotation, frame] = [particles.rotations, particles.frames].map(|values| values.map_or(0.0, |v| v.get(index)));
    // A GPU's sine is accurate only near zero.
    let turn = std::f64::consts::TAU;
    [if rotation.abs() > turn as f32 { (f64::from(rotation) % turn) as f32 } else { rotation }, frame]
}
