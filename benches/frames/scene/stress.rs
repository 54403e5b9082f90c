//! Scenes that are unlike the timing scene, of about 100,000 particles each.

use glam::Vec3;

use super::{Camera, wave};

pub const NAMES: [&str; 6] = ["closeup", "far", "spray", "sheet", "ordered", "stray"];

pub fn particles(name: &str, aspect: f32) -> ((Vec<Vec3>, f32), Camera) {
    let ((mut positions, mut radius), mut camera) = (wave::particles(100_000), wave::camera(aspect));
    match name {
        "closeup" => (camera.eye, camera.target) = (Vec3::new(0.45, 0.85, 0.15), Vec3::new(0.4, 0.3, 0.0)),
        "far" => camera.eye *= 12.0,
        "spray" => radius /= 8.0,
        "sheet" => {
            radius = 0.0022;
            let height = |x: f32, z: f32| 0.3 + 0.15 * (4.0 * x).sin() * (5.0 * z).cos();
            let place = |n: u32| ((n % 450) as f32 * 2.0 * radius - 1.0, (n / 450) as f32 * 2.0 * radius - 0.5);
            positions = (0..450 * 222).map(place).map(|(x, z)| Vec3::new(x, height(x, z), z)).collect();
        }
        "ordered" => positions.sort_by(|a, b| a.z.total_cmp(&b.z)),
        _ => positions.push(Vec3::new(0.0, -20.0, -50.0)),
    }
    ((positions, radius), camera)
}
