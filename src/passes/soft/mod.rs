//! Soft particles: sorted by depth, listed by tile, and blended from front to back in compute. Each step has its shader
//! of the same name in `shaders/soft/`.

mod blend;
mod blocks;
mod order;

use std::cell::Cell;

use self::blend::Part;
pub(super) use self::blocks::overhang;
use self::blocks::{Textures, soft_look};
use super::job::Job;
use super::visibility::Steps;
use super::{Picture, Residency};
use crate::error::Result;
use crate::plan::{Plan, Slot};
use crate::scene::{LookDesc, SoftBlend, SoftLook};
use crate::shaders::{Resource, SoftView, Switches};

pub(super) struct Sprites {
    /// Indices into the snapshot's actors.
    pub members: Vec<usize>,
    job: Job,
    textures: Textures,
    switches: Switches,
    view: Cell<SoftView>,
    /// The fluids that sprites have been drawn behind.
    fluids: Cell<u32>,
}

impl Sprites {
    /// The view's sprites, if it may see any. All checks come here.
    pub fn new(picture: &Picture) -> Result<Option<Self>> {
        let textures = Textures::new(picture)?;
        if picture.chosen().any(|actor| soft_look(&actor.look).is_some()) {
            picture.targets.check_depth_samples("soft particles")?;
        }
        let job = Job::new(picture, |look| soft_look(look).is_some());
        let Some(job) = job.filter(|_| picture.targets.has(Slot::ColorTarget)) else { return Ok(None) };

        let any =
            |test: fn(&SoftLook) -> bool| job.actors(picture).filter_map(|actor| soft_look(&actor.look)).any(test);
        let fluids = Job::new(picture, |look| !matches!(look, LookDesc::Soft(_) | LookDesc::Impostor(_)));
        let view = blocks::view(picture, &job, fluids.as_ref());
        let [nearest, farthest] = picture.lens.near();
        let oblique = farthest - nearest > 1e-4 * farthest.abs();
        let writable = picture.targets.images.color_target.is_some_and(|target| target.storable && target.copyable);
        // A fluid's own backdrop is made from the layer.
        let direct = writable && !(fluids.is_some() && has_separate_source(picture));
        let switches = Switches::SCENE_DEPTH.when(picture.targets.depth_source.is_some())
            | Switches::SOFT_CLIPPED.when(view.limits != 0 || oblique)
            | super::lighting::switches(&picture.lighting)
            | Switches::SOFT_DIRECT.when(direct)
            | Switches::SOFT_PARTED.when(fluids.is_some())
            | Switches::SOFT_TEXTURED.when(textures.count() > 0)
            | Switches::SOFT_MANY_TEXTURES.when(textures.count() > 1)
            | Switches::SOFT_LIT.when(any(|look| look.lit))
            | Switches::SOFT_TINTED.when(any(|look| look.blend == SoftBlend::Multiply));
        let (members, view) = (job.members.clone(), Cell::new(view));
        Ok(Some(Self { members, job, textures, switches, view, fluids: Cell::new(0) }))
    }

    /// Draws what is behind a fluid, whose `Keys` are found and which is shaded next. Fluids come farthest first.
    pub fn draw_behind<'a>(&self, fluid: &mut Steps<'_, 'a>, picture: &Picture<'a>, residency: &Residency) {
        let earlier = self.fluids.replace(self.fluids.get() + 1);
        let mut view = self.view.get();
        if earlier == 0 {
            view.band = fluid.job.typical_radius;
            view.fluid_end += view.band;
        }
        view.fluid_shift = fluid.job.z_offset - self.job.lens.z_offset as f32;
        (view.fluid_size, view.fluid_downsample) = (fluid.job.size, fluid.job.downsample);
        view.fluid_corner = fluid.job.viewport_corner;
        self.view.set(view);

        self.draw_part(fluid.plan, picture, residency, Part { after_fluid: earlier > 0, before_fluid: true });
        if has_separate_source(picture) {
            self.draw_backdrop(fluid.plan, picture, earlier);
        }
        fluid.plan.constants(Resource::Job, &[fluid.job]);
    }

    /// Draws all sprites, or with `rest` those that `draw_behind` left.
    pub fn draw<'a>(&self, plan: &mut Plan<'a>, picture: &Picture<'a>, residency: &Residency, rest: bool) {
        self.draw_part(plan, picture, residency, Part { after_fluid: rest, before_fluid: false });
        if rest {
            picture.targets.bind_sources(plan);
        }
    }

    fn draw_part(&self, plan: &mut Plan, picture: &Picture, residency: &Residency, part: Part) {
        plan.pass("upload");
        let job = self.job.block(picture, residency, 0);
        plan.constants(Resource::Job, &[job]);
        plan.constants(Resource::SoftView, &[self.view.get()]);
        if !part.after_fluid {
            plan.constants(Resource::SoftActors, &blocks::actors(picture, &self.job, residency, &self.textures));
            self.textures.bind(plan);
            self.make_lists(plan, picture, job.chunk_count);
        }
        if self.switches.has(Switches::SOFT_DIRECT) {
            self.open_target(plan, picture, &job);
            self.blend(plan, picture, part);
        } else {
            self.declare_layer(plan, picture);
            self.blend(plan, picture, part);
            self.present(plan, picture);
        }
    }
}

/// Whether fluids refract an image that drawing into the target does not change.
fn has_separate_source(picture: &Picture) -> bool {
    picture.targets.color_source.is_some() && !picture.targets.reads_color_target()
}
