//! The look of soft particles.

use bytemuck::CheckedBitPattern;

use super::Texture;
use crate::error::{Result, check_finite, check_not_negative, check_range, ensure};

/// The most distinct textures among the soft looks of one view.
pub const MAX_SOFT_TEXTURES: u32 = 8;

/// How a sprite joins what is behind it. Sprites of all modes are sorted together.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum SoftBlend {
    /// Covers it by the sprite's alpha.
    Alpha = 0,
    /// The same, for a texture and colours that are already multiplied by alpha. Colour without alpha glows.
    Premultiplied = 1,
    /// Adds the sprite's colour times its alpha, and leaves the target's alpha.
    Additive = 2,
    /// Multiplies it by the sprite's colour, as far as the sprite's alpha says, and leaves the target's alpha.
    Multiply = 3,
}

/// Camera-facing sprites that fade as they near the scene, drawn in the transparent stage.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub struct SoftLook {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// A sprite's half-width over its particle's radius. 0.01 to 100; default 1.
    pub radius_scale: f32,
    /// Default: none, for a soft white puff.
    pub texture: Texture,
    /// Default: alpha.
    pub blend: SoftBlend,
    /// A sprite fades linearly over this distance before the scene, in world units. 0 is a hard edge. A negative value,
    /// as by default, means each sprite's half-width.
    pub softness: f32,
    /// How far before the scene a sprite has faded to nothing, in world units. A negative value lets it show that far
    /// behind the scene. Default 0.
    pub offset: f32,
    /// A sprite fades linearly over this distance as it nears the camera, in world units. 0 is no fade. A negative
    /// value, as by default, means one and a half of each sprite's half-width.
    pub near_fade: f32,
    /// How far beyond the near plane a sprite has faded to nothing, in world units. Default 0.
    pub near_offset: f32,
    /// A sprite grows longer by the way that it moves in this many seconds, relative to the camera. 0, the default,
    /// to 1000.
    pub stretch: f32,
    /// The frames across the texture. 1, the default, to 256.
    pub flipbook_columns: u32,
    /// The frames down the texture. 1, the default, to 256. Frames count along the rows from the top left, and wrap.
    pub flipbook_rows: u32,
    /// Blends the sprites at a fraction of the picture's size; the scene's edges stay at full size. 1, the default, 2
    /// or 4. A view uses the least of its looks'.
    pub downsample: u32,
    /// Whether the fraction of a particle's frame blends it with the next. Default true.
    pub flipbook_blending: bool,
    /// Whether sprites are lit as spheres, by the light and the ambient probe. Default false.
    pub lit: bool,
}

impl Default for SoftLook {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            radius_scale: 1.0,
            texture: Texture::default(),
            blend: SoftBlend::Alpha,
            softness: -1.0,
            offset: 0.0,
            near_fade: -1.0,
            near_offset: 0.0,
            stretch: 0.0,
            flipbook_columns: 1,
            flipbook_rows: 1,
            downsample: 1,
            flipbook_blending: true,
            lit: false,
        }
    }
}

impl SoftLook {
    pub(super) fn check(&self) -> Result<()> {
        check_finite("look.softness", &[self.softness])?;
        check_finite("look.offset", &[self.offset])?;
        check_finite("look.near_fade", &[self.near_fade])?;
        check_not_negative("look.near_offset", &[self.near_offset])?;
        check_range("look.stretch", &[self.stretch], 0.0..=1000.0)?;
        for (name, count) in [("columns", self.flipbook_columns), ("rows", self.flipbook_rows)] {
            ensure!((1..=256).contains(&count), InvalidArgument, "look.flipbook_{name} is {count}; give 1 to 256");
        }
        let factor = self.downsample;
        ensure!([1, 2, 4].contains(&factor), InvalidArgument, "look.downsample is {factor}; give 1, 2 or 4");
        Ok(())
    }
}
