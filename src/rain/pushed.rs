//! The drops that a host pushes.

use glam::{Vec2, Vec3};

use crate::error::{Result, ensure};
use crate::{Colors, Particles};

/// The most drops that a host can push to one lens.
pub const MAX_DROPS: u32 = 16384;

#[derive(Clone, Copy, Debug)]
pub(crate) struct PushedDrop {
    pub position: Vec3,
    pub radius: f32,
    /// The normal map's X axis in the picture.
    pub axis: Vec2,
    pub opacity: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Pushed {
    pub drops: Vec<PushedDrop>,
    /// The bad drops that were left out.
    pub skipped: u32,
}

impl Pushed {
    pub fn new(particles: &Particles) -> Result<Self> {
        let count = particles.pushed();
        ensure!(
            count <= MAX_DROPS as usize,
            LimitExceeded,
            "drops holds {count} drops, but the limit is {MAX_DROPS}; push fewer"
        );
        ensure!(particles.anisotropy.is_none(), InvalidArgument, "drops has anisotropy; give only a radius or radii");
        particles.check()?;
        let read = |place: usize| {
            let index = particles.active.map_or(place, |active| active[place] as usize);
            let position = Vec3::from(particles.positions.get(index));
            let radius = particles.radii.map_or(particles.radius, |radii| radii.get(index));
            let axis = particles.rotations.map_or(Vec2::X, |rotations| Vec2::from_angle(rotations.get(index)));
            let alpha = match particles.colors {
                Some(Colors::Linear(colors)) => colors.get(index)[3],
                Some(Colors::Srgb(colors)) => f32::from(colors.get(index)[3]) / 255.0,
                None => 1.0,
            };
            let good = position.is_finite() && axis.extend(radius).extend(alpha).is_finite() && radius > 0.0;
            good.then(|| PushedDrop { position, radius, axis, opacity: alpha.clamp(0.0, 1.0) })
        };
        let mut drops = Vec::with_capacity(count);
        drops.extend((0..count).filter_map(read));
        Ok(Self { skipped: (count - drops.len()) as u32, drops })
    }
}
