//! The look of the simple fluid.

use super::Blend;
use crate::error::{Result, check_not_negative, check_range};

/// A flat, unlit liquid with an outline, for 2D games and weak devices. It is drawn where the particles' blurred discs
/// pass a threshold, in the transparent stage. Anisotropy is ignored.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::CheckedBitPattern)]
pub struct SimpleFluidLook {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// A lone particle's drawn radius over its own. 0.01 to 100; default 1.5.
    pub radius_scale: f32,
    /// A factor on the density at which fluid begins. Above about 2, lone particles vanish. 0.25 to 8; default 1.
    pub threshold: f32,
    /// A linear colour, multiplied by the particles'. Default: light blue.
    pub tint: [f32; 3],
    /// From the scene seen through the tint, 0, to the tint alone, 1. Default 0.3.
    pub opacity: f32,
    /// How far the rim shifts the scene, in drawn radii. 0 to 8; default 0.6.
    pub refraction: f32,
    /// In drawn radii. 0, for none, to 1; default 0.15.
    pub outline_width: f32,
    /// Linear colour and alpha. Default: nearly white.
    pub outline_color: [f32; 4],
    /// Default: refract.
    pub blend: Blend,
}

impl Default for SimpleFluidLook {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            radius_scale: 1.5,
            threshold: 1.0,
            tint: [0.12, 0.55, 0.95],
            opacity: 0.3,
            refraction: 0.6,
            outline_width: 0.15,
            outline_color: [0.8, 0.93, 1.0, 0.9],
            blend: Blend::Refract,
        }
    }
}

impl SimpleFluidLook {
    pub(super) fn check(&self) -> Result<()> {
        check_range("look.threshold", &[self.threshold], 0.25..=8.0)?;
        check_not_negative("look.tint", &self.tint)?;
        check_range("look.opacity", &[self.opacity], 0.0..=1.0)?;
        check_range("look.refraction", &[self.refraction], 0.0..=8.0)?;
        check_range("look.outline_width", &[self.outline_width], 0.0..=1.0)?;
        check_not_negative("look.outline_color", &self.outline_color)?;
        check_range("look.outline_color's alpha", &self.outline_color[3..], 0.0..=1.0)
    }
}
