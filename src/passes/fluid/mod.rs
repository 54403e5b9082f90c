//! The fluid surface. Each step has its shader of the same name in `shaders/fluid/`.

mod behind;
mod foam;
mod group;
mod looks;
mod waterline;

use std::mem::offset_of;

pub(super) use self::foam::Foam;
pub(super) use self::group::{Fluid, jobs};
use self::looks::Looks;
use super::present::Presentation;
use super::visibility::Steps;
use super::{Picture, Residency};
use crate::plan::{Groups, Plan, Slot};
use crate::scene::{ColorMixing, FrozenActor, LookDesc};
use crate::shaders::{self, BASE_LEVEL, Indirect, Node, PackedPaint, Resource, SPECK_PIXELS, SurfaceBlock, Switches};

impl Fluid {
    /// `behind` draws what lies behind the surface, once that is found and before it is shaded.
    pub fn draw<'a>(
        &self,
        plan: &mut Plan<'a>,
        picture: &Picture<'a>,
        residency: &Residency,
        behind: impl FnOnce(&mut Steps<'_, 'a>),
    ) {
        let (mut steps, surface, kinds) = self.upload(plan, picture, residency);
        let layered = |actor: &FrozenActor| match actor.look {
            LookDesc::Fluid(look) => look.depth_layers == 2 || look.depth_layers == 0 && kinds > 1,
            _ => false,
        };
        if self.job.actors(picture).any(layered) {
            self.shade_behind(&mut steps, picture, &surface);
        }
        steps.job.submerged = self.job.reaches_near_plane.into();
        self.find_surface(&mut steps, picture, &surface);
        steps.mark_unhidden(&picture.targets, self.shared.blend);
        behind(&mut steps);
        let how = Presentation { blend: Some(self.shared.blend), write_depth: self.shared.write_depth };
        steps.shade_and_present(&self.shadings, &picture.targets, how);
        if self.shared.write_depth {
            steps.draw_motion(picture, &self.job);
        }
        if let Some(foam) = &self.foam {
            let fluid = steps.job;
            foam.draw(plan, picture, residency, Some(&fluid));
        }
    }

    fn find_surface(&self, steps: &mut Steps, picture: &Picture, surface: &SurfaceBlock) {
        let culling = picture.view.culling && self.job.is_deep();
        steps.begin();
        steps.clear_cells::<[u32; 4]>(Resource::Volume, steps.job.levels());
        if steps.switches.has(Switches::PIGMENT) {
            steps.clear_cells::<[u32; 3]>(Resource::Pigment, steps.job.levels());
        }
        if steps.job.submerged != 0 {
            self.find_waterline(steps, picture);
        }
        // Each particle leaves its volume on a grid as it is culled.
        steps.find_nearest(self.job.particles, culling);
        if steps.switches.has(Switches::COLORED | Switches::CONTAINED | Switches::DOWNSAMPLED)
            || self.shadings.are_many()
            || self.shared.write_depth && picture.targets.has(Slot::MotionOutput)
        {
            steps.name_winners(culling);
        }
        sum_thickness(steps);
        if steps.switches.has(Switches::SMOOTH) {
            smooth(steps, surface, self.job.is_sparse() && self.job.drawn_pixels.least < SPECK_PIXELS.into());
        }
        if steps.switches.has(Switches::DOWNSAMPLED) {
            resolve(steps);
            picture.targets.bind_sources(steps.plan);
        }
    }

    /// Also tells how many kinds of fluid there are, by look and colour.
    fn upload<'p, 'a>(
        &self,
        plan: &'p mut Plan<'a>,
        picture: &Picture,
        residency: &Residency,
    ) -> (Steps<'p, 'a>, SurfaceBlock, usize) {
        let shared = &self.shared;
        plan.pass("upload");
        let looks = Looks::upload(plan, picture, residency, &self.job, |actor| self.shadings.index(actor));
        let color = self.job.one_color(picture).filter(|_| !looks.switches.has(Switches::MANY_LOOKS));
        let surface = self.surface_block(color);
        plan.constants(Resource::Surface, &[surface]);

        let switches = self.job.switches(picture)
            | looks.switches
            | Switches::FLUID
            | Switches::COLORED.when(color.is_none())
            | Switches::PIGMENT.when(color.is_none() && shared.color_mixing == ColorMixing::Multiply)
            | Switches::SMOOTH.when(shared.smoothing > 0.0);
        let mut job = self.job.block(picture, residency, shared.thickness_downsample.ilog2());
        job.scene_margin = job.typical_radius;
        (job.blend, job.refraction_downsample) = (shared.blend as u32, shared.refraction_downsample as i32);
        (Steps { plan, job, pyramid: self.job.pyramid, switches }, surface, looks.kinds)
    }
}

fn sum_thickness(steps: &mut Steps) {
    steps.plan.pass("thickness");
    steps.base_image(Resource::Thickness);
    steps.run(&shaders::FLUID_THICKNESS, 0, steps.pyramid.over_level(BASE_LEVEL));
}

/// With `specks`, many particles may be lone and tiny.
fn smooth(steps: &mut Steps, surface: &SurfaceBlock, specks: bool) {
    let first = surface.first_level;
    steps.plan.pass("gather");
    steps.clear_cells::<[[u32; 2]; 2]>(Resource::Samples, first..=surface.last_level);
    steps.clear_cells::<[Node; 2]>(Resource::Nodes, first..=surface.last_level);
    steps.per_cell::<[u32; 2]>(Resource::Tasks, first);
    if specks {
        // A task may be listed twice.
        steps.per_cell::<[u32; 4]>(Resource::Tasks, first);
    }
    if steps.switches.has(Switches::COLORED) {
        steps.per_cell::<[PackedPaint; 2]>(Resource::SampleColors, first);
        steps.per_cell::<[PackedPaint; 2]>(Resource::NodeColors, first);
    }
    let groups = offset_of!(Indirect, cells) + size_of::<[u32; 4]>() * (first as usize - 1);
    steps.run(&shaders::FLUID_GATHER, 0, Groups::Indirect(Resource::Indirect, groups));
    for level in first + 1..=surface.last_level {
        steps.run(&shaders::FLUID_REDUCE, level, steps.pyramid.over_level(level));
    }
    steps.plan.pass("fit");
    for shader in specks.then_some(&shaders::FLUID_TRIAGE).into_iter().chain([&shaders::FLUID_FIT]) {
        steps.run_tasks(shader);
    }
}

fn resolve(steps: &mut Steps) {
    steps.plan.pass("resolve");
    steps.per_pixel::<[u32; 4]>(Resource::Spots);
    if steps.switches.has(Switches::COLORED) {
        steps.per_pixel::<PackedPaint>(Resource::SpotColors);
    }
    steps.run(&shaders::FLUID_RESOLVE, 0, Groups::Indirect(Resource::Indirect, offset_of!(Indirect, pixels)));
}
