//! Soft particles, judged by an exact model of round puffs.

mod fades;
mod fluids;
mod looks;
mod order;
mod reduced;
mod refusals;
mod textures;

use mizzle::{SoftBlend, SoftLook};

use crate::host::*;
use crate::shapes::*;

impl AnyLook for SoftLook {
    fn create(&self, context: Context, look: *mut Look) -> Status {
        call!(mizzle_look_create_soft(context, self, look))
    }

    fn update(&self, context: Context, look: Look) -> Status {
        call!(mizzle_look_update_soft(context, look, self))
    }
}

/// Odd each way, so that one pixel is the centre.
fn lens() -> Lens {
    Lens::new(65, 49)
}

fn puffs() -> SoftLook {
    defaults(mizzle_soft_look_init)
}

fn half(color: Vec4) -> Vec4 {
    color.with_w(0.5)
}

/// For a camera at the origin that faces -Z.
#[derive(Clone, Copy)]
struct Puff {
    centre: DVec3,
    radius: f64,
    color: Vec4,
}

impl Puff {
    fn ahead(distance: f64, radius: f64, color: Vec4) -> Self {
        Self { centre: dvec3(0.0, 0.0, -distance), radius, color }
    }

    /// Premultiplied, with the default fades.
    fn at(&self, ray: Ray, scene: f64) -> Vec4 {
        let z = -self.centre.z;
        let inside = (1.0 - ray.at(z).distance_squared(self.centre) / self.radius.powi(2)).max(0.0);
        let fades =
            ((scene - z) / self.radius).clamp(0.0, 1.0) * ((z - ray.near) / (1.5 * self.radius)).clamp(0.0, 1.0);
        self.color.with_w(1.0) * self.color.w * (inside * inside * (3.0 - 2.0 * inside) * fades) as f32
    }
}

fn over(front: Vec4, behind: Vec4) -> Vec4 {
    front + (1.0 - front.w) * behind
}

/// Puffs of random colours and sizes, around a distance of 3 and past the picture's edges.
fn smoke(seed: u64, count: usize, radii: [f64; 2], alpha: f32) -> Vec<Puff> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let puff = |_| Puff {
        centre: (dvec3(0.0, 0.0, -3.0) + random_vector(&mut rng) * dvec3(2.6, 2.0, 1.0)).as_vec3().as_dvec3(),
        radius: radii[0] + rng.f64() * (radii[1] - radii[0]),
        color: vec4(rng.f32(), rng.f32(), rng.f32(), alpha),
    };
    (0..count).map(puff).collect()
}

#[track_caller]
fn add_puffs(host: &Host, look: SoftLook, puffs: &[Puff]) -> Body {
    let positions: Vec<_> = puffs.iter().map(|puff| point(puff.centre)).collect();
    let radii: Vec<_> = puffs.iter().map(|puff| puff.radius as f32).collect();
    let colors: Vec<_> = puffs.iter().map(|puff| puff.color.to_array()).collect();
    host.add_arrays(look, &ParticleArrays { radii: array(&radii), colors: array(&colors), ..arrays(&positions, 0.0) })
}

/// The puffs blended from back to front. Of those at one depth, the last is on top.
fn model(lens: Lens, puffs: &[Puff], scenery: impl Fn(Ray) -> Scenery) -> Picture<Vec4> {
    let (mut sorted, rays) = (puffs.to_vec(), lens.rays());
    sorted.sort_by(|a, b| a.centre.z.total_cmp(&b.centre.z));
    Picture::from_fn(lens.size, |pixel| {
        let ray = rays.of(pixel);
        let (scene, color) = scenery(ray).unwrap_or((f64::INFINITY, Vec4::ZERO));
        sorted.iter().fold(color, |behind, puff| over(puff.at(ray, scene), behind))
    })
}

#[track_caller]
fn assert_picture(actual: &Picture<Vec4>, expected: &Picture<Vec4>, tolerance: f32, what: &str) {
    let error = |pixel: &Pixel| (actual[*pixel] - expected[*pixel]).abs().max_element();
    let worst = pixels(actual.size).max_by(|a, b| error(a).total_cmp(&error(b))).unwrap();
    assert_color(actual[worst], expected[worst], tolerance, &format!("{what}: pixel {worst:?}"));
}

/// A slope that runs through the smoke, with a post before it.
fn hillside(ray: Ray) -> Scenery {
    let across = ray.at(3.0).x;
    if (0.4..0.7).contains(&across) { Some((1.0, RED)) } else { Some((3.4 + 0.4 * across, GREEN)) }
}
