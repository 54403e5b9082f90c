//! A lens's settings.

use bytemuck::CheckedBitPattern;

use crate::Texture;
use crate::error::{Result, check_finite, check_range, ensure};

/// Where the drops that a host pushes are.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum DropSpace {
    /// X is right and Y is up from the middle of the picture. They and the radius are in picture heights; Z is ignored.
    Picture = 0,
    /// In the world, seen through each view's camera. The scene does not hide them.
    World = 1,
}

/// The glass in front of a camera, and the weather on it. Directions are right and up in the picture.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub struct LensDesc {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// How hard it rains: 0.1 is drizzle and 1 a downpour. At the default, 0, the lens dries.
    pub amount: f32,
    /// Chooses where drops land. Default 0.
    pub seed: u32,
    /// A factor on the size of the drops that land. 0.5 to 2; default 1.
    pub drop_size: f32,
    /// The pull on drops, in g. -10 to 10 each; default (0, -1).
    pub gravity: [f32; 2],
    /// The push of the air across the glass, in g. -10 to 10 each; default 0.
    pub wind: [f32; 2],
    /// The push of oncoming air, away from the middle, in g at half a picture height from it. 0 to 10; default 0.
    pub headwind: f32,
    /// How much the glass mists while it rains. 0 to 1; default 0.5.
    pub mist: f32,
    /// A factor on how fast water dries. 0.1 to 100; at the default, 1, a lens is dry within 20 seconds.
    pub evaporation: f32,
    /// A factor on how far drops displace the picture. 0 to 4; default 1.
    pub intensity: f32,
    /// How dark the rims of drops are. 0 to 1; default 0.6.
    pub rim: f32,
    /// A factor on the highlights of drops. 0 to 4; default 1.
    pub highlight: f32,
    /// The offset buffer has this many times fewer pixels each way than the picture. 1, the default, 2 or 4.
    pub downsample: u32,
    /// Where pushed drops are. Default: in the picture.
    pub space: DropSpace,
    /// Added to the positions of drops that are pushed in the world. Default 0.
    pub translation: [f64; 3],
    /// The shape of pushed drops, as data: red and green are the normal's right and up about a half, and alpha is the
    /// outline. The default, none, is a round drop.
    pub normal_map: Texture,
    /// Whether the picture's top is the image's last row, as in Unity's images. Default false.
    pub upside_down: bool,
}

impl Default for LensDesc {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            amount: 0.0,
            seed: 0,
            drop_size: 1.0,
            gravity: [0.0, -1.0],
            wind: [0.0; 2],
            headwind: 0.0,
            mist: 0.5,
            evaporation: 1.0,
            intensity: 1.0,
            rim: 0.6,
            highlight: 1.0,
            downsample: 1,
            space: DropSpace::Picture,
            translation: [0.0; 3],
            normal_map: Texture::default(),
            upside_down: false,
        }
    }
}

impl LensDesc {
    pub(super) fn check(&self) -> Result<()> {
        check_range("lens.amount", &[self.amount], 0.0..=1.0)?;
        check_range("lens.drop_size", &[self.drop_size], 0.5..=2.0)?;
        check_range("lens.gravity", &self.gravity, -10.0..=10.0)?;
        check_range("lens.wind", &self.wind, -10.0..=10.0)?;
        check_range("lens.headwind", &[self.headwind], 0.0..=10.0)?;
        check_range("lens.mist", &[self.mist], 0.0..=1.0)?;
        check_range("lens.evaporation", &[self.evaporation], 0.1..=100.0)?;
        check_range("lens.intensity", &[self.intensity], 0.0..=4.0)?;
        check_range("lens.rim", &[self.rim], 0.0..=1.0)?;
        check_range("lens.highlight", &[self.highlight], 0.0..=4.0)?;
        check_finite("lens.translation", &self.translation)?;
        let downsample = self.downsample;
        ensure!([1, 2, 4].contains(&downsample), InvalidArgument, "lens.downsample is {downsample}; give 1, 2 or 4");
        Ok(())
    }
}
