//! A perspective camera in a right-handed world with +Y up.

use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec3};

/// The whole vertical angle.
pub const FOV_DEGREES: f32 = 60.0;
/// From the target toward the eye, for files.
const DIRECTION: Vec3 = Vec3::new(-0.42, 0.4, 1.0);
/// How much of the picture's width or height a file's particles take.
const FILL: f32 = 0.85;
/// The share of particles, at each extreme, that framing takes for strays.
const STRAYS: f32 = 0.002;

#[derive(Clone, Copy)]
pub struct Camera {
    pub eye: Vec3,
    pub target: Vec3,
    pub aspect: f32,
}

impl Camera {
    pub fn framing(positions: &[Vec3], radius: f32, aspect: f32) -> Self {
        let middle = |axis: usize| {
            let values = || positions.iter().map(|position| position[axis]);
            (quantile(values(), STRAYS) + quantile(values(), 1.0 - STRAYS)) / 2.0
        };
        let (target, back) = (Vec3::new(middle(0), middle(1), middle(2)), DIRECTION.normalize());
        let from_target = view::look_at_mat4(target, target - back, Vec3::Y);
        let slope = FILL * (FOV_DEGREES.to_radians() / 2.0).tan();
        let distances = positions.iter().map(|position| {
            let point = from_target.transform_point3(*position);
            point.z + ((point.x.abs() / aspect).max(point.y.abs()) + 2.0 * radius) / slope
        });
        Self { eye: target + back * quantile(distances, 1.0 - STRAYS), target, aspect }
    }

    pub fn near(&self) -> f32 {
        self.eye.distance(self.target) / 100.0
    }

    pub fn view(&self) -> Mat4 {
        view::look_at_mat4(self.eye, self.target, Vec3::Y)
    }

    /// For wgpu, with the far plane at infinity.
    pub fn projection(&self) -> Mat4 {
        proj::directx::perspective_infinite(FOV_DEGREES.to_radians(), self.aspect, self.near())
    }
}

fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<_> = values.collect();
    let index = ((values.len() - 1) as f32 * share).round() as usize;
    *values.select_nth_unstable_by(index, f32::total_cmp).1
}
