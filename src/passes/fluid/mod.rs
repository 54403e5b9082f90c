//! The fluid surface. Each step has its shader of the same name in `shaders/fluid/`.

mod group;

use std::mem::offset_of;

pub(super) use self::group::{Fluid, jobs};
use super::present::Presentation;
use super::visibility::Steps;
use super::{Picture, Residency};
use crate::plan::{Blending, Format, Groups, Need, Plan, Slot, Target};
use crate::shaders::{self, BASE_LEVEL, Indirect, Node, Resource, SurfaceBlock, Switches};
use crate::{Blend, ColorMixing};

impl Fluid {
    /// `behind` draws what lies behind the surface, once that is found and before it is shaded.
    pub fn draw<'a>(
        &self,
        plan: &mut Plan<'a>,
        picture: &Picture<'a>,
        residency: &Residency,
        behind: impl FnOnce(&mut Steps<'_, 'a>),
    ) {
        let culling = picture.view.culling;
        let (mut steps, surface) = self.begin(plan, picture, residency);
        // Each particle leaves its volume on a grid as it is culled.
        steps.find_nearest(self.job.particles, culling);
        if steps.switches.has(Switches::COLORED | Switches::MANY_LOOKS | Switches::DOWNSAMPLED) {
            steps.name_winners(culling);
        }
        sum_thickness(&mut steps);
        if steps.switches.has(Switches::SMOOTH) {
            smooth(&mut steps, &surface);
        }
        if steps.switches.has(Switches::DOWNSAMPLED) {
            resolve(&mut steps);
        }
        if steps.switches.has(Switches::MASKED) {
            mark_unhidden(&mut steps, picture);
        }
        behind(&mut steps);
        if self.direct {
            picture.targets.open_for_direct_writes(steps.plan);
            steps.shade(&shaders::FLUID_SHADE);
            picture.targets.bind_sources(steps.plan);
        } else {
            steps.shade_and_present(&shaders::FLUID_SHADE, &picture.targets, &self.presentation());
        }
    }

    fn begin<'p, 'a>(
        &self,
        plan: &'p mut Plan<'a>,
        picture: &Picture,
        residency: &Residency,
    ) -> (Steps<'p, 'a>, SurfaceBlock) {
        let (shared, targets) = (&self.shared, &picture.targets);
        plan.pass("upload");
        let many_looks = self.upload_looks(plan, picture, residency);
        let color = self.one_color(picture);
        let surface = self.surface_block(color);
        plan.constants(Resource::Surface, &[surface]);

        let blind = targets.depth_source.is_none() && targets.has(Slot::DepthTarget);
        let switches = self.job.switches(picture)
            | Switches::FLUID
            | Switches::DIRECT.when(self.direct)
            | Switches::MANY_LOOKS.when(many_looks)
            | Switches::COLORED.when(color.is_none())
            | Switches::PIGMENT.when(color.is_none() && shared.color_mixing == ColorMixing::Multiply)
            | Switches::SMOOTH.when(shared.smoothing > 0.0)
            | Switches::CUBE_MAP.when(targets.has(Slot::Environment))
            | Switches::MASKED.when(blind && shared.blend == Blend::Refract);
        let mut job = self.job.block(picture, residency, shared.thickness_downsample.ilog2());
        job.scene_margin = job.typical_radius;

        let cells = self.job.pyramid.cells(job.levels());
        plan.cleared::<u32>(Resource::Volume, cells.clone());
        if switches.has(Switches::PIGMENT) {
            plan.cleared::<[u32; 3]>(Resource::Pigment, cells);
        }
        (Steps { plan, job, pyramid: self.job.pyramid, switches }, surface)
    }

    fn presentation(&self) -> Presentation {
        let blending = match self.shared.blend {
            Blend::Refract => Blending::Replace,
            Blend::Alpha | Blend::Additive => Blending::Over,
            Blend::Multiply => Blending::Multiply,
        };
        Presentation { blending, write_depth: self.shared.write_depth, has_thickness: true }
    }
}

fn sum_thickness(steps: &mut Steps) {
    steps.plan.pass("thickness");
    steps.plan.need(Resource::Thickness, Need::Image(Format::Rgba16Float, steps.pyramid.level_size(BASE_LEVEL).into()));
    steps.run(&shaders::FLUID_THICKNESS, 0, steps.pyramid.over_level(BASE_LEVEL));
}

fn smooth(steps: &mut Steps, surface: &SurfaceBlock) {
    let cells = steps.pyramid.cells(surface.first_level..=surface.last_level);
    steps.plan.pass("gather");
    steps.plan.cleared::<[[u32; 2]; 2]>(Resource::Samples, cells.clone());
    steps.plan.cleared::<[Node; 2]>(Resource::Nodes, cells.clone());
    steps.plan.buffer::<[u32; 2]>(Resource::Tasks, cells.end);
    if steps.switches.has(Switches::COLORED) {
        steps.plan.buffer::<[[u32; 2]; 2]>(Resource::SampleColors, cells.end);
        steps.plan.buffer::<[[u32; 2]; 2]>(Resource::NodeColors, cells.end);
    }
    let groups = offset_of!(Indirect, cells) + size_of::<[u32; 4]>() * (surface.first_level as usize - 1);
    steps.run(&shaders::FLUID_GATHER, 0, Groups::Indirect(Resource::Indirect, groups));
    for level in surface.first_level + 1..=surface.last_level {
        steps.run(&shaders::FLUID_REDUCE, level, steps.pyramid.over_level(level));
    }
    steps.plan.pass("fit");
    steps.prepare(shaders::NO_BATCH);
    steps.run(&shaders::FLUID_FIT, 0, Groups::Indirect(Resource::Indirect, offset_of!(Indirect, nodes)));
}

fn resolve(steps: &mut Steps) {
    let pixels = steps.pyramid.size.element_product();
    steps.plan.pass("resolve");
    steps.plan.buffer::<[u32; 4]>(Resource::Spots, pixels);
    if steps.switches.has(Switches::COLORED) {
        steps.plan.buffer::<[u32; 2]>(Resource::SpotColors, pixels);
    }
    steps.run(&shaders::FLUID_RESOLVE, 0, Groups::Indirect(Resource::Indirect, offset_of!(Indirect, pixels)));
}

/// Where the scene's depth cannot be read, a hardware test tells refraction which pixels are foreground.
fn mark_unhidden(steps: &mut Steps, picture: &Picture) {
    let size = picture.targets.images.depth_target.map_or([1, 1], |image| image.size);
    steps.plan.pass("mask");
    steps.plan.need(Resource::Unhidden, Need::Attachment(Format::R8Unorm, size));
    steps.present_raw(Some(Target::Own(Resource::Unhidden)), false);
}
