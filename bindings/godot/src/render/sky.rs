//! Turns the faces that `frame::sky` has drawn into a cube map and ambient light. They are downloaded without waiting,
//! and come a few frames later.

use glam::Vec3;
use godot::classes::RenderingServer;
use godot::classes::rendering_device::{DataFormat, TextureUsageBits as Usage};
use godot::prelude::*;
use half::f16;
use half::slice::HalfFloatSliceExt;
use mizzle::Lighting;

use crate::executor::{Image, TextureDesc};
use crate::owned::{DeviceRid, device};
use crate::work::{FACE, Sky, on_cube};

/// The face whose texels are summed for the ambient light.
const AMBIENT_FACE: usize = 16;

/// Takes the faces as they come. It is an object so that Godot calls nothing once it is freed.
#[derive(GodotClass)]
#[class(tool, no_init, internal, rename = MizzleDownload)]
struct Download {
    faces: [Option<PackedByteArray>; 6],
}

#[godot_api]
impl Download {
    #[func]
    fn take(&mut self, bytes: PackedByteArray, face: u32) {
        self.faces[face as usize] = Some(bytes);
    }
}

impl Download {
    fn start(viewports: &[Rid; 6]) -> Option<Gd<Self>> {
        let (server, this) = (RenderingServer::singleton(), Gd::from_object(Self { faces: Default::default() }));
        let mut requests = viewports.iter().zip(0u32..).map(|(&viewport, face)| {
            let texture = server.texture_get_rd_texture(server.viewport_get_texture(viewport));
            device().texture_get_data_async(texture, 0, &this.callable("take").bind(&[face.to_variant()]))
        });
        requests.all(|error| error == godot::global::Error::OK).then_some(this)
    }
}

#[derive(Default)]
pub struct BakedSky {
    /// The newest capture, and the last that was asked for.
    drawn: u64,
    asked: u64,
    download: Option<Gd<Download>>,
    baked: Option<(DeviceRid, [Vec3; 9])>,
}

impl BakedSky {
    /// Runs before each frame, whose capture is yet to be drawn.
    pub fn advance(&mut self, faces: &[Rid; 6], capture: u64) {
        if let Some(download) = self.download.take_if(|download| download.bind().faces.iter().all(Option::is_some)) {
            self.baked = bake(download.bind().faces.iter().flatten());
        }
        if self.download.is_none() && self.asked != self.drawn {
            (self.download, self.asked) = (Download::start(faces), self.drawn);
        }
        self.drawn = capture;
    }

    pub fn is_waiting(&self) -> bool {
        self.download.is_some() || self.asked != self.drawn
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

fn bake<'a>(faces: impl Iterator<Item = &'a PackedByteArray>) -> Option<(DeviceRid, [Vec3; 9])> {
    let mips = |bytes| Some(std::iter::successors(Some(unmirrored(bytes)?), |mip| halved(mip)).collect());
    let faces: [Vec<_>; 6] = faces.map(mips).collect::<Option<Vec<_>>>()?.try_into().ok()?;
    let halves = |texel: &Vec3| texel.extend(1.0).to_array().map(f16::from_f32);
    let bytes = faces.each_ref().map(|mips| mips.iter().flatten().map(halves).collect::<Vec<_>>());
    let desc = TextureDesc::new(DataFormat::R16G16B16A16_SFLOAT, [FACE as u32; 2], Usage::CAN_UPDATE_BIT);
    let cube = TextureDesc { cube: true, mips: FACE.ilog2() + 1, ..desc }
        .create("sky", &bytes.map(|layer| bytemuck::cast_slice(&layer).to_vec()));
    let small = faces.each_ref().map(|mips| &mips[(FACE / AMBIENT_FACE).ilog2() as usize][..]);
    Some((cube.ok()?, harmonics(small)))
}

fn unmirrored(bytes: &PackedByteArray) -> Option<Vec<Vec3>> {
    let values = bytemuck::pod_collect_to_vec::<_, f16>(bytes.as_slice()).to_f32_vec();
    // These also turn a NaN into zero.
    let sound = |texel: &[f32]| Vec3::from_slice(texel).map(|value| value.max(0.0)).min(Vec3::splat(f16::MAX.into()));
    let texels = values.chunks_exact(4 * FACE).flat_map(|row| row.chunks_exact(4).rev()).map(sound);
    (values.len() == 4 * FACE * FACE).then(|| texels.collect())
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
            let [u, v] =
                [index % AMBIENT_FACE, index / AMBIENT_FACE].map(|at| (2 * at + 1) as f32 / AMBIENT_FACE as f32);
            let place = on_cube(face, u - 1.0, v - 1.0);
            let (solid_angle, [x, y, z]) = (place.length().powi(-3), place.normalize().into());
            let terms = [1.0, y, z, x, x * y, y * z, 3.0 * z * z - 1.0, x * z, x * x - y * y];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += color * term * solid_angle);
            sphere += solid_angle;
        }
    }
    std::array::from_fn(|index| sums[index] * SCALES[index] / sphere)
}
