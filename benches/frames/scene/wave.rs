//! The timing scene: a 2 × 1 m wave on a jittered lattice, with 1% spray, in shuffled order.

use glam::Vec3;

use super::Camera;

/// In cubic metres.
const VOLUME: f32 = 0.8;
const SPRAY_SHARE: f32 = 0.01;
/// How far spray rises above the surface, in metres.
const SPRAY_HEIGHT: f32 = 0.4;
/// The greatest offset along each axis, in spacings.
const JITTER: f32 = 0.2;

fn height(x: f32, z: f32) -> f32 {
    0.4 + 0.2 * (3.1 * x).sin() + 0.06 * (9.0 * z + 4.0 * x).sin()
}

pub fn camera(aspect: f32) -> Camera {
    Camera { eye: Vec3::new(0.5, 1.2, 1.5), target: Vec3::new(0.0, 0.3, 0.0), aspect }
}

/// As near to `count` particles as the lattice allows, and their radius.
pub fn particles(count: u32) -> (Vec<Vec3>, f32) {
    let mut random = fastrand::Rng::with_seed(0);
    let spacing = (VOLUME / (count as f32 * (1.0 - SPRAY_SHARE))).cbrt();
    let steps = |from: f32, to: f32| (0..).map(move |i| from + (i as f32 + 0.5) * spacing).take_while(move |x| *x < to);

    let mut positions = Vec::new();
    for x in steps(-1.0, 1.0) {
        for z in steps(-0.5, 0.5) {
            for y in steps(0.0, height(x, z)) {
                let offset = 2.0 * Vec3::new(random.f32(), random.f32(), random.f32()) - 1.0;
                positions.push(Vec3::new(x, y, z) + JITTER * spacing * offset);
            }
        }
    }
    for _ in 0..(count as f32 * SPRAY_SHARE) as u32 {
        let (x, z) = (2.0 * random.f32() - 1.0, random.f32() - 0.5);
        positions.push(Vec3::new(x, height(x, z) + SPRAY_HEIGHT * random.f32(), z));
    }
    random.shuffle(&mut positions);
    (positions, spacing / 2.0)
}
