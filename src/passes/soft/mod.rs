//! Soft particles.

use super::visibility::Steps;
use super::{Picture, Residency};
use crate::error::Result;
use crate::plan::Plan;

pub(super) struct Sprites {
    /// Indices into the snapshot's actors.
    pub members: Vec<usize>,
}

impl Sprites {
    /// The view's sprites, if it may see any. All checks come here.
    pub fn new(_picture: &Picture) -> Result<Option<Self>> {
        Ok(None)
    }

    /// Draws what is behind a fluid, whose `Keys` are found and which is shaded next.
    pub fn draw_behind<'a>(&self, _fluid: &mut Steps<'_, 'a>, _picture: &Picture<'a>, _residency: &Residency) {}

    /// Draws all sprites, or with `rest` those that `draw_behind` left.
    pub fn draw<'a>(&self, _plan: &mut Plan<'a>, _picture: &Picture<'a>, _residency: &Residency, _rest: bool) {}
}
