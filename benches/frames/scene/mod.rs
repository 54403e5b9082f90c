//! The particles and camera of one row, which every side draws.

mod camera;
pub mod ply;
mod smoke;
pub mod stress;
mod wave;

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use glam::Vec3;

pub use self::camera::{Camera, FOV_DEGREES};
pub use self::smoke::{Cloud, DUST, SMOKE};
use crate::Result;
use crate::options::{Options, Source};

/// The frames after which the motion repeats.
const POSES: usize = 8;
/// The radius of each particle's orbit, in particle radii.
const ORBIT: f32 = 0.2;

pub struct Scene {
    pub name: String,
    /// Half the rest spacing.
    pub radius: f32,
    pub camera: Camera,
    /// Linear, with straight alpha. Empty for white.
    pub colors: Vec<[f32; 4]>,
    /// Whether each pose's picture is kept, to measure flicker.
    pub watched: bool,
    poses: Vec<Vec<[f32; 3]>>,
}

impl Scene {
    pub fn load(source: &Source, options: &Options) -> Result<Self> {
        let (name, (positions, radius), camera) = match source {
            Source::Wave { name, count } => (name.clone(), wave::particles(*count), wave::camera(options.aspect())),
            Source::Stress(name) => {
                let (particles, camera) = stress::particles(name, options.aspect());
                (name.clone(), particles, camera)
            }
            Source::File(path) => {
                let particles = ply::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
                let camera = Camera::framing(&particles.0, particles.1, options.aspect());
                (path.file_stem().unwrap_or_default().to_string_lossy().into(), particles, camera)
            }
        };
        Ok(Self::new(name, &positions, radius, camera, options))
    }

    pub fn cloud(cloud: &Cloud, options: &Options) -> Self {
        let (positions, colors) = cloud.particles();
        Self {
            colors,
            ..Self::new(cloud.name.into(), &positions, cloud.radius, smoke::camera(options.aspect()), options)
        }
    }

    /// White particles that move a little in every frame.
    pub fn new(name: String, positions: &[Vec3], radius: f32, camera: Camera, options: &Options) -> Self {
        let poses = (0..POSES.min(options.frames)).map(|pose| orbit(positions, ORBIT * radius, pose)).collect();
        Self { name, radius, camera, colors: Vec::new(), watched: false, poses }
    }

    pub fn watched(name: String, poses: Vec<Vec<[f32; 3]>>, radius: f32, camera: Camera) -> Self {
        Self { name, radius, camera, colors: Vec::new(), watched: true, poses }
    }

    /// The same white particles, in order along X.
    pub fn sorted(&self) -> Self {
        let mut poses = self.poses.clone();
        poses.iter_mut().for_each(|pose| pose.sort_by(|a, b| a[0].total_cmp(&b[0])));
        Self { name: self.name.clone(), colors: Vec::new(), poses, ..*self }
    }

    pub fn poses(&self) -> usize {
        self.poses.len()
    }

    pub fn count(&self) -> usize {
        self.poses[0].len()
    }

    pub fn pose(&self, frame: usize) -> &[[f32; 3]] {
        &self.poses[frame % self.poses.len()]
    }

    /// Writes the poses as PLY, and gives each frame's file.
    pub fn write_frames(&self, directory: &Path, frames: usize) -> Result<Vec<PathBuf>> {
        let path = |frame: usize| directory.join(format!("{}.ply", frame % self.poses.len()));
        for (index, pose) in self.poses.iter().enumerate() {
            ply::write(&path(index), pose)?;
        }
        Ok((0..frames).map(path).collect())
    }
}

/// Moves every particle along a small tilted circle, each with its own phase.
fn orbit(positions: &[Vec3], radius: f32, pose: usize) -> Vec<[f32; 3]> {
    let mut phases = fastrand::Rng::with_seed(1);
    let place = |position: &Vec3| {
        let (sin, cos) = (TAU * (phases.f32() + pose as f32 / POSES as f32)).sin_cos();
        (*position + radius * Vec3::new(cos, 0.6 * sin, 0.8 * sin)).to_array()
    };
    positions.iter().map(place).collect()
}
