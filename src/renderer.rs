//! The renderer: joins the passes, which make a plan, to the executor, which runs it on a wgpu device.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};

use crate::error::{Result, ensure, stale_handle};
use crate::gpu::{Executor, Image, Report, Scratch};
use crate::plan::{ImageInfo, Planner};
use crate::scene::{Snapshot, unique_id};
use crate::shaders::Switches;
use crate::{Frame, ViewDesc, passes};

/// A handle to a view: one camera's scratch memory and choice of actors. Zero is no view.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub struct View {
    id: u64,
}

/// Past any of these, a call is refused before it does any work.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// The most particles, over all actors.
    pub max_particles: u32,
    /// The most actors.
    pub max_actors: u32,
    /// The greatest width or height of an image.
    pub max_image_size: u32,
    /// The most pixels in a viewport.
    pub max_viewport_pixels: u32,
}

/// The GPU time of one pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PassTime {
    /// The name of the pass, as in its debug label.
    pub name: &'static str,
    /// In milliseconds.
    pub gpu_ms: f32,
}

/// A view's statistics. `drawn`, `thinned` and `passes` come back from the GPU, so they describe the newest
/// picture that the device has finished and been polled for, with stages that were recorded apart summed.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The particles pushed to the actors that the view's last record call chose.
    pub particles: u32,
    /// The bad ones among them. Those in GPU buffers are counted by the view that reads them first.
    pub skipped: u32,
    /// The particles that culling left to draw.
    pub drawn: u32,
    /// The particles that were left out because they passed the budget of overlap.
    pub thinned: u32,
    /// The bytes of this view's scratch and of the renderer's particles and staging.
    pub memory_bytes: u64,
    /// How many pipelines, over all views, general ones have stood in for since the last warm-up.
    pub missed_pipelines: u32,
    /// Empty unless the view has `timing`.
    pub passes: Vec<PassTime>,
}

impl Stats {
    /// The sum of all passes, in milliseconds.
    pub fn gpu_ms(&self) -> f32 {
        self.passes.iter().fold(0.0, |sum, pass| sum + pass.gpu_ms)
    }
}

struct ViewState {
    desc: ViewDesc,
    scratch: Scratch,
    particles: u32,
    skipped: u32,
}

/// Draws snapshots on one wgpu device.
pub struct Renderer {
    executor: Executor,
    planner: Planner,
    views: BTreeMap<View, ViewState>,
}

impl Renderer {
    /// What to ask of an adapter: the features and limits that Mizzle needs, and those that it can use if they are
    /// there (timestamps and more image formats). A host adds its own.
    pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            required_features: Executor::REQUIRED_FEATURES | adapter.features() & Executor::OPTIONAL_FEATURES,
            required_limits: adapter.limits(),
            ..Default::default()
        }
    }

    /// A renderer on a device made with at least [`Self::device_descriptor`]'s required features.
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        Self::with_cache(device, None)
    }

    /// As [`Self::new`], with a cache of the host's that shortens compiling.
    pub fn with_cache(device: &wgpu::Device, cache: Option<wgpu::PipelineCache>) -> Result<Self> {
        let executor = Executor::new(device, cache)?;
        let planner = Planner::new(device.limits().max_texture_dimension_2d, executor.largest_buffer());
        Ok(Self { executor, planner, views: BTreeMap::new() })
    }

    /// The limits on this device.
    pub fn limits(&self) -> Limits {
        self.planner.limits()
    }

    /// Adds a view. Keep one for each camera: its scratch memory follows the size of the picture by itself.
    pub fn create_view(&mut self, desc: &ViewDesc) -> Result<View> {
        self.check_view(desc)?;
        let view = View { id: unique_id() };
        self.views.insert(view, ViewState { desc: *desc, scratch: Scratch::default(), particles: 0, skipped: 0 });
        Ok(view)
    }

    /// Replaces a view's settings.
    pub fn update_view(&mut self, view: View, desc: &ViewDesc) -> Result<()> {
        self.check_view(desc)?;
        self.views.get_mut(&view).ok_or_else(|| stale_handle("view"))?.desc = *desc;
        Ok(())
    }

    /// Removes a view.
    pub fn destroy_view(&mut self, view: View) -> Result<()> {
        self.views.remove(&view).map(drop).ok_or_else(|| stale_handle("view"))
    }

    fn check_view(&self, desc: &ViewDesc) -> Result<()> {
        let can_time = self.executor.device().features().contains(Executor::TIMING_FEATURES);
        ensure!(
            can_time || !desc.timing,
            Unsupported,
            "view.timing is set, but the device has no timestamps; clear it"
        );
        Ok(())
    }

    /// Records one picture of a snapshot. Encoders must be submitted in the order of these calls; see
    /// [`Self::discard`] for one that is dropped. A refused call changes and records nothing.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: View,
        snapshot: &Snapshot,
        frame: &Frame<Image>,
    ) -> Result<()> {
        self.encode(encoder, view, snapshot, frame).map(drop)
    }

    /// Compiles all that [`Self::record`] can need for a view, with such images and these stages, whatever the looks
    /// and particles are then, but for shading functions that are not in the snapshot. What the snapshot's looks do not
    /// foretell is drawn by general pipelines, which are slower, until the next warm-up. It takes seconds.
    pub fn warm_up(&mut self, view: View, snapshot: &Snapshot, frame: &Frame<Image>) -> Result<()> {
        let (desc, described) =
            (self.views.get(&view).ok_or_else(|| stale_handle("view"))?.desc, self.describe(frame)?);
        let plan = self.planner.apart().plan(snapshot, &desc, &described)?;
        let others = passes::rehearsals(snapshot, &desc, &described, &self.limits())?;
        // Actors leave the picture and return.
        let toggled = Switches::ONE_ACTOR.when(snapshot.actors.len() > 1);
        self.executor.prepare(&plan, &frame.images, Some(toggled));
        for other in others {
            // A look that these images do not allow needs no pipeline.
            if let Ok(plan) = self.planner.apart().plan(&other.snapshot, &other.view, &described) {
                self.executor.prepare(&plan, &frame.images, other.likely.then_some(toggled));
            }
        }
        self.executor.prepare_all();
        Ok(())
    }

    fn describe(&self, frame: &Frame<Image>) -> Result<Frame<ImageInfo>> {
        let images = frame.images.try_map(|slot, image| image.describe(slot, &frame.images))?;
        let buffers = frame.buffers.iter().map(|(name, buffer)| Ok((*name, self.executor.describe(*name, buffer)?)));
        Ok(frame.with(images, buffers.collect::<Result<_>>()?))
    }

    /// As [`Self::record`], and tells whether there was anything to record.
    pub(crate) fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: View,
        snapshot: &Snapshot,
        frame: &Frame<Image>,
    ) -> Result<bool> {
        let described = self.describe(frame)?;
        let state = self.views.get_mut(&view).ok_or_else(|| stale_handle("view"))?;
        let plan = self.planner.plan(snapshot, &state.desc, &described)?;
        self.executor.run(&plan, encoder, &mut state.scratch, frame, state.desc.timing);

        let chosen = snapshot.actors.iter().filter(|actor| actor.desc.layers & state.desc.layer_mask != 0);
        (state.particles, state.skipped) =
            chosen.fold(snapshot.lenses.counts(state.desc.lens), |(particles, skipped), actor| {
                (particles + actor.particles.pushed() as u32, skipped + actor.particles.skipped)
            });
        self.views.values_mut().for_each(|state| self.executor.release(&mut state.scratch));
        Ok(!plan.passes.is_empty())
    }

    /// Says that an encoder that was recorded into will never be submitted, nor those recorded after it. The next
    /// record call rebuilds what they would have uploaded.
    pub fn discard(&mut self) {
        self.executor.forget();
        self.planner.forget();
        for state in self.views.values_mut() {
            state.scratch = Scratch::default();
        }
    }

    /// Takes over the views of a renderer that has just discarded.
    pub(crate) fn take_views(&mut self, other: &mut Self) {
        self.views = std::mem::take(&mut other.views);
    }

    /// A view's statistics.
    pub fn stats(&self, view: View) -> Result<Stats> {
        let state = self.views.get(&view).ok_or_else(|| stale_handle("view"))?;
        let Report { counts, passes } = state.scratch.report();
        Ok(Stats {
            particles: state.particles,
            skipped: state.skipped + counts.skipped,
            drawn: counts.drawn,
            thinned: counts.thinned,
            memory_bytes: self.executor.memory_bytes() + state.scratch.memory_bytes(),
            missed_pipelines: self.executor.missed_pipelines(),
            passes,
        })
    }
}
