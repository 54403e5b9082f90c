//! The look of soft particles.

use super::Texture;
use crate::error::Result;

/// Camera-facing sprites that fade as they near the scene.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::CheckedBitPattern)]
pub struct SoftLook {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// A sprite's half-width over its particle's radius. 0.01 to 100; default 1.
    pub radius_scale: f32,
    /// Default: none, for a soft white puff.
    pub texture: Texture,
}

impl SoftLook {
    pub(super) fn check(&self) -> Result<()> {
        Ok(())
    }
}
