//! Lenses, and the drops on them.

mod desc;
mod drop;
mod mist;
mod model;
mod pushed;

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use parking_lot::Mutex;

pub use self::desc::{DropSpace, LensDesc};
use self::mist::Mist;
use self::model::Model;
pub use self::pushed::MAX_DROPS;
use self::pushed::Pushed;
use crate::error::{Result, check_range, ensure, stale_handle};
use crate::scene::unique_id;
use crate::shaders::RainDrop;
use crate::{Particles, Scene, Texture};

/// A handle to a lens. Zero is no lens.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub struct Lens {
    id: u64,
}

/// A scene's lenses, under a lock of their own.
#[derive(Debug, Default)]
pub(crate) struct Lenses(Mutex<BTreeMap<Lens, Entry>>);

#[derive(Debug)]
struct Entry {
    desc: LensDesc,
    model: Model,
    pushed: Arc<Pushed>,
    /// The lens at the last commit, unless it has changed since.
    frozen: Option<Arc<FrozenLens>>,
}

/// All lenses as they were at a commit.
#[derive(Clone, Debug, Default)]
pub(crate) struct FrozenLenses(Arc<BTreeMap<Lens, Arc<FrozenLens>>>);

#[derive(Debug)]
pub(crate) struct FrozenLens {
    pub desc: LensDesc,
    /// The built-in model's drops, on the glass.
    pub drops: Vec<RainDrop>,
    pub mist: Mist,
    pub pushed: Arc<Pushed>,
}

impl FrozenLenses {
    pub fn get(&self, lens: Lens) -> Option<&FrozenLens> {
        self.0.get(&lens).map(|frozen| &**frozen)
    }

    /// How many drops the host has pushed to a lens, and how many of them were bad.
    pub fn counts(&self, lens: Lens) -> (u32, u32) {
        self.get(lens)
            .map_or((0, 0), |lens| (lens.pushed.drops.len() as u32 + lens.pushed.skipped, lens.pushed.skipped))
    }
}

impl Entry {
    fn freeze(&mut self) -> Arc<FrozenLens> {
        let Self { desc, model, pushed, frozen } = self;
        let make =
            || FrozenLens { desc: *desc, drops: model.shapes(), mist: model.mist.clone(), pushed: pushed.clone() };
        frozen.get_or_insert_with(|| Arc::new(make())).clone()
    }
}

impl Lenses {
    pub fn freeze(&self) -> FrozenLenses {
        FrozenLenses(Arc::new(self.0.lock().iter_mut().map(|(lens, entry)| (*lens, entry.freeze())).collect()))
    }

    pub fn uses(&self, texture: Texture) -> bool {
        self.0.lock().values().any(|entry| entry.desc.normal_map == texture)
    }

    fn change(&self, lens: Lens, change: impl FnOnce(&mut Entry)) -> Result<()> {
        let mut lenses = self.0.lock();
        let entry = lenses.get_mut(&lens).ok_or_else(|| stale_handle("lens"))?;
        entry.frozen = None;
        change(entry);
        Ok(())
    }
}

impl Scene {
    /// Adds a dry lens.
    pub fn create_lens(&self, desc: &LensDesc) -> Result<Lens> {
        desc.check()?;
        self.with_texture("lens.normal_map", desc.normal_map, || {
            let lens = Lens { id: unique_id() };
            let entry = Entry { desc: *desc, model: Model::new(desc.seed), pushed: Arc::default(), frozen: None };
            self.lenses.0.lock().insert(lens, entry);
            Ok(lens)
        })
    }

    /// Replaces a lens's settings and keeps the water on it.
    pub fn update_lens(&self, lens: Lens, desc: &LensDesc) -> Result<()> {
        desc.check()?;
        let update = |entry: &mut Entry| {
            if std::mem::replace(&mut entry.desc, *desc).seed != desc.seed {
                entry.model.random.seed(desc.seed.into());
            }
        };
        self.with_texture("lens.normal_map", desc.normal_map, || self.lenses.change(lens, update))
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
        self.lenses.change(lens, |entry| entry.model.advance(&entry.desc, seconds))
    }

    /// Throws water at a point, right and up from the middle of the picture. All three are in picture heights.
    pub fn splash_lens(&self, lens: Lens, x: f32, y: f32, radius: f32) -> Result<()> {
        check_range("x", &[x], -2.0..=2.0)?;
        check_range("y", &[y], -1.0..=1.0)?;
        check_range("radius", &[radius], 0.01..=1.0)?;
        self.lenses.change(lens, |entry| entry.model.splash(&entry.desc, Vec2::new(x, y), radius))
    }

    /// Replaces the host's own drops on a lens with a copy of these. Positions, radii, rotations, the alpha of
    /// colours and `active` are read. Bad drops are skipped and counted.
    pub fn push_drops(&self, lens: Lens, drops: &Particles) -> Result<()> {
        let pushed = Arc::new(Pushed::new(drops)?);
        self.lenses.change(lens, |entry| entry.pushed = pushed)
    }
}
