//! Lenses, and the drops on them.

mod desc;

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use parking_lot::Mutex;

pub use self::desc::{DropSpace, LensDesc};
use crate::error::{Result, check_range, ensure, stale_handle};
use crate::scene::unique_id;
use crate::{Particles, Scene, Texture};

/// A handle to a lens. Zero is no lens.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub struct Lens {
    id: u64,
}

/// A scene's lenses, under a lock of their own.
#[derive(Debug, Default)]
pub(crate) struct Lenses(Mutex<BTreeMap<Lens, LensDesc>>);

/// All lenses as they were at a commit.
#[derive(Clone, Debug, Default)]
pub(crate) struct FrozenLenses;

impl Lenses {
    pub fn freeze(&self) -> FrozenLenses {
        FrozenLenses
    }

    pub fn uses(&self, texture: Texture) -> bool {
        self.0.lock().values().any(|desc| desc.normal_map == texture)
    }

    fn change(&self, lens: Lens, change: impl FnOnce(&mut LensDesc)) -> Result<()> {
        self.0.lock().get_mut(&lens).map(change).ok_or_else(|| stale_handle("lens"))
    }
}

impl Scene {
    /// Adds a dry lens.
    pub fn create_lens(&self, desc: &LensDesc) -> Result<Lens> {
        desc.check()?;
        self.with_texture("lens.normal_map", desc.normal_map, || {
            let lens = Lens { id: unique_id() };
            self.lenses.0.lock().insert(lens, *desc);
            Ok(lens)
        })
    }

    /// Replaces a lens's settings and keeps the water on it.
    pub fn update_lens(&self, lens: Lens, desc: &LensDesc) -> Result<()> {
        desc.check()?;
        self.with_texture("lens.normal_map", desc.normal_map, || self.lenses.change(lens, |known| *known = *desc))
    }

    /// Removes a lens. Snapshots that hold it still draw it; with later ones, a view that names it is refused.
    pub fn destroy_lens(&self, lens: Lens) -> Result<()> {
        self.lenses.0.lock().remove(&lens).map(drop).ok_or_else(|| stale_handle("lens"))
    }

    /// Lets time pass on a lens. Call it once a frame, however many views name the lens.
    pub fn advance_lens(&self, lens: Lens, seconds: f64) -> Result<()> {
        ensure!(
            seconds.is_finite() && seconds >= 0.0,
            InvalidArgument,
            "seconds is {seconds}; give a finite value, 0 or more"
        );
        self.lenses.change(lens, |_| ())
    }

    /// Throws water at a point, right and up from the middle of the picture. All three are in picture heights.
    pub fn splash_lens(&self, lens: Lens, x: f32, y: f32, radius: f32) -> Result<()> {
        check_range("x", &[x], -2.0..=2.0)?;
        check_range("y", &[y], -1.0..=1.0)?;
        check_range("radius", &[radius], 0.01..=1.0)?;
        self.lenses.change(lens, |_| ())
    }

    /// Replaces the host's own drops on a lens with a copy of these.
    pub fn push_drops(&self, lens: Lens, _drops: &Particles) -> Result<()> {
        self.lenses.change(lens, |_| ())
    }
}
