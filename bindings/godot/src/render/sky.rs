//! Turns a sky into a cube map and ambient light. Godot lends no image of its own, so the sky is read back between
//! frames, when it first shows and after it has changed enough to notice.

use glam::{Vec2, Vec3};
use godot::classes::RenderingServer;
use godot::classes::rendering_device::{DataFormat, TextureUsageBits as Usage};
use godot::prelude::*;
use half::f16;
use mizzle::Lighting;

use crate::executor::{Image, TextureDesc};
use crate::owned::DeviceRid;
use crate::work::{Fingerprint, Sky};

const FACE: usize = 128;
const PANORAMA: [usize; 2] = [4 * FACE, 2 * FACE];
/// The face whose texels are summed for the ambient light.
const AMBIENT_FACE: usize = 16;
/// How far a number of the fingerprint may drift, as a share of itself or of `SMALL`.
const TOLERANCE: f32 = 0.04;
const SMALL: f32 = 0.25;

#[derive(Default)]
pub struct BakedSky {
    /// What the sky was when it was last noted as changed.
    fingerprint: Option<Fingerprint>,
    /// The sky's rotation, if Godot has drawn it since it was last read.
    pending: Option<glam::Mat3>,
    baked: Option<(DeviceRid, [Vec3; 9])>,
}

impl BakedSky {
    /// Says that Godot has drawn the sky as it is now. Tells whether the next frame will read it.
    pub fn note_drawn(&mut self, sky: &Sky) -> bool {
        if !self.fingerprint.as_ref().is_some_and(|known| is_close(known, &sky.fingerprint)) {
            (self.fingerprint, self.pending) = (Some(sky.fingerprint.clone()), Some(sky.rotation));
        }
        self.pending.is_some()
    }

    pub fn refresh(&mut self, sky: Rid) {
        let Some(to_sky) = self.pending.take().map(|rotation| rotation.transpose()) else { return };
        let size = Vector2i::new(PANORAMA[0] as i32, PANORAMA[1] as i32);
        let Some(image) = RenderingServer::singleton().sky_bake_panorama(sky, 1.0, false, size) else { return };
        let panorama: Vec<[f32; 4]> = bytemuck::pod_collect_to_vec(image.get_data().as_slice());
        if panorama.len() != PANORAMA[0] * PANORAMA[1] {
            return;
        }
        let faces: [_; 6] = std::array::from_fn(|face| {
            let texels = (0..FACE * FACE).map(|index| look_up(&panorama, to_sky * direction(face, index, FACE)));
            std::iter::successors(Some(texels.collect()), |mip: &Vec<_>| halved(mip)).collect::<Vec<_>>()
        });
        let halves = |texel: &Vec3| texel.extend(1.0).to_array().map(f16::from_f32);
        let bytes = faces.each_ref().map(|mips| mips.iter().flatten().map(halves).collect::<Vec<_>>());
        let desc = TextureDesc::new(DataFormat::R16G16B16A16_SFLOAT, [FACE as u32; 2], Usage::CAN_UPDATE_BIT);
        let cube = TextureDesc { cube: true, mips: FACE.ilog2() + 1, ..desc }
            .create("sky", &bytes.map(|layer| bytemuck::cast_slice(&layer).to_vec()));
        let small = faces.each_ref().map(|mips| &mips[(FACE / AMBIENT_FACE).ilog2() as usize][..]);
        self.baked = cube.ok().map(|cube| (cube, harmonics(small)));
    }

    /// Adds the sky's ambient light, and gives the cube map to reflect. Until it is read, it is taken to be daylight.
    pub fn light(&self, sky: &Sky, lighting: &mut Lighting) -> Option<Image> {
        let ambient = self.baked.as_ref().map_or(Lighting::default().ambient.map(Vec3::from), |(_, ambient)| *ambient);
        for (sum, term) in lighting.ambient.iter_mut().zip(ambient) {
            *sum = (Vec3::from(*sum) + sky.ambient * term).into();
        }
        self.baked.as_ref().filter(|_| sky.reflected).map(|(cube, _)| Image(cube.rid()))
    }
}

fn is_close(a: &Fingerprint, b: &Fingerprint) -> bool {
    let differ = |(a, b): (&f32, &f32)| (a - b).abs() > TOLERANCE * a.abs().max(SMALL);
    a.hashes == b.hashes && a.numbers.len() == b.numbers.len() && !a.numbers.iter().zip(&b.numbers).any(differ)
}

/// Where a texel of a cube's face is, on the cube from -1 to 1.
fn direction(face: usize, index: usize, side: usize) -> Vec3 {
    let [u, v] = [index % side, index / side].map(|at| (2 * at + 1) as f32 / side as f32 - 1.0);
    [[1.0, -v, -u], [-1.0, -v, u], [u, 1.0, v], [u, -1.0, -v], [u, -v, 1.0], [-u, -v, -1.0]][face].into()
}

/// Godot's panorama begins at -Z and turns toward -X, and its texels are at their corners.
fn look_up(panorama: &[[f32; 4]], direction: Vec3) -> Vec3 {
    use std::f32::consts::{PI, TAU};
    let turn = Vec2::new((-direction.x).atan2(-direction.z).rem_euclid(TAU) / TAU, direction.normalize().y.acos() / PI);
    let at = turn * Vec2::from(PANORAMA.map(|side| side as f32));
    let texel = |right: usize, down: usize| {
        let (x, y) = ((at.x as usize + right) % PANORAMA[0], (at.y as usize + down).min(PANORAMA[1] - 1));
        // These also turn a NaN into zero.
        Vec3::from_slice(&panorama[y * PANORAMA[0] + x]).map(|value| value.max(0.0)).min(Vec3::splat(f16::MAX.into()))
    };
    let row = |down| texel(0, down).lerp(texel(1, down), at.x.fract());
    row(0).lerp(row(1), at.y.fract())
}

fn halved(mip: &[Vec3]) -> Option<Vec<Vec3>> {
    let side = mip.len().isqrt();
    let mean = |first: usize| (mip[first] + mip[first + 1] + mip[first + side] + mip[first + side + 1]) / 4.0;
    let firsts = (0..side).step_by(2).flat_map(|y| (0..side).step_by(2).map(move |x| y * side + x));
    (side > 1).then(|| firsts.map(mean).collect())
}

/// The light on a white diffuse surface, in the terms of [`Lighting::ambient`] (Ramamoorthi and Hanrahan, "An
/// Efficient Representation for Irradiance Environment Maps").
fn harmonics(faces: [&[Vec3]; 6]) -> [Vec3; 9] {
    const SCALES: [f32; 9] = [1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 0.3125, 3.75, 0.9375];
    let (mut sums, mut sphere) = ([Vec3::ZERO; 9], 0.0);
    for (face, texels) in faces.into_iter().enumerate() {
        for (index, &color) in texels.iter().enumerate() {
            let on_cube = direction(face, index, AMBIENT_FACE);
            let (solid_angle, [x, y, z]) = (on_cube.length().powi(-3), on_cube.normalize().into());
            let terms = [1.0, y, z, x, x * y, y * z, 3.0 * z * z - 1.0, x * z, x * x - y * y];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += color * term * solid_angle);
            sphere += solid_angle;
        }
    }
    std::array::from_fn(|index| sums[index] * SCALES[index] / sphere)
}
