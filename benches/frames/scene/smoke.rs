//! Clouds of coloured sprites, in shuffled order.

use glam::Vec3;

use super::Camera;

/// A box of sprites before the camera.
pub struct Cloud {
    pub name: &'static str,
    count: u32,
    /// A sprite's half-width.
    pub radius: f32,
    half_size: Vec3,
    alpha: f32,
}

/// Sprites about 12 pixels wide at 1080 rows, all over the picture.
pub const DUST: Cloud =
    Cloud { name: "small-100k", count: 100_000, radius: 0.025, half_size: Vec3::new(3.6, 2.0, 1.0), alpha: 0.5 };
/// Sprites about 190 pixels wide, and about 200 deep in the middle.
pub const SMOKE: Cloud =
    Cloud { name: "large-5k", count: 5_000, radius: 0.4, half_size: Vec3::new(2.2, 1.2, 1.0), alpha: 0.3 };

pub fn camera(aspect: f32) -> Camera {
    Camera { eye: Vec3::new(0.0, 0.0, 4.0), target: Vec3::ZERO, aspect }
}

impl Cloud {
    /// Positions, and linear colours with straight alpha.
    pub fn particles(&self) -> (Vec<Vec3>, Vec<[f32; 4]>) {
        let mut random = fastrand::Rng::with_seed(0);
        let mut unit = || Vec3::new(random.f32(), random.f32(), random.f32());
        let mut particle = |_| ((2.0 * unit() - 1.0) * self.half_size, unit().extend(self.alpha).to_array());
        (0..self.count).map(&mut particle).unzip()
    }
}
