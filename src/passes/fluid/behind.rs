//! The second layer: the fluid that lies behind other fluid gets a surface of its own, which the nearest then shows.

use super::Fluid;
use crate::passes::Picture;
use crate::passes::grid::folded;
use crate::passes::visibility::Steps;
use crate::plan::{Format, Need, Source, Step};
use crate::shaders::{self, GROUP_SIZE, Resource, SurfaceBlock, Switches};

impl Fluid {
    /// Leaves the layer's light and what it lets through in `BehindLight` and `BehindShade`.
    pub(super) fn shade_behind(&self, steps: &mut Steps, picture: &Picture, surface: &SurfaceBlock) {
        let (job, switches) = (steps.job, steps.switches);
        let (chunks, size) = (folded(job.chunk_count), job.viewport_size.map(i32::cast_unsigned));
        steps.plan.constants(Resource::Job, &[job]);
        steps.plan.pass("peel");
        steps.clear_cells::<[u32; 2]>(Resource::Fronts, job.levels());
        steps.plan.buffer::<[f32; 4]>(Resource::Peeled, (job.first_chunk + job.chunk_count) * GROUP_SIZE);
        steps.plan.need(Resource::BehindLight, Need::Image(Format::Rgba16Float, size));
        steps.plan.need(Resource::BehindShade, Need::Image(Format::Rgba32Float, size));
        for shader in [&shaders::FLUID_PEEL_FIND_FRONTS, &shaders::FLUID_PEEL_FILL_SLICES, &shaders::FLUID_PEEL_KEEP] {
            steps.run(shader, 0, chunks);
        }
        steps.run(&shaders::FLUID_PEEL_ERASE, 0, steps.over_area());

        let renamed = [
            (Resource::Centres, Resource::Peeled),
            (Resource::Shaded, Resource::BehindLight),
            (Resource::ShadedSurface, Resource::BehindShade),
            // The shader also binds these two for reading, which it must not do with what it writes.
            (Resource::BehindLight, Resource::Thickness),
            (Resource::BehindShade, Resource::Thickness),
        ];
        renamed.into_iter().for_each(|(name, other)| steps.plan.push(Step::Bind(name, Source::Own(other))));
        self.find_surface(steps, picture, surface);
        steps.switches |= Switches::SECOND_LAYER | Switches::KEEP_SURFACE;
        self.shadings.run(steps);
        renamed.into_iter().for_each(|(name, _)| steps.plan.push(Step::Bind(name, Source::Own(name))));
        steps.switches = switches | Switches::LAYERED;
    }
}
