//! Rain on the lens.

use super::Picture;
use crate::error::Result;
use crate::plan::Plan;

pub(super) struct Rain;

impl Rain {
    /// The rain on the view's lens, unless it is dry. All checks come here.
    pub fn new(_picture: &Picture) -> Result<Option<Self>> {
        Ok(None)
    }

    pub fn draw<'a>(&self, _plan: &mut Plan<'a>, _picture: &Picture<'a>) {}
}
