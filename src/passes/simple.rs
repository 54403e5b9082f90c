//! The simple fluid: particles leave their discs' area on a grid, and the fluid is where the blurred sum passes a
//! threshold. Nothing is splatted or culled. Each step has its shader of the same name in `shaders/simple/`.

use super::custom::Shadings;
use super::grid::{folded, level_within};
use super::job::Job;
use super::present::Presentation;
use super::visibility::Steps;
use super::{Picture, Residency};
use crate::error::Result;
use crate::plan::Plan;
use crate::scene::{LookDesc, SimpleFluidLook};
use crate::shaders::{self, CELL_PER_RADIUS, Resource, SimpleBlock, Switches};

/// The density is found at a quarter of the picture's size, or at half if drawn radii are under this many pixels.
const LEAST_RADIUS: f64 = 2.0;
/// A low threshold or a dense clump carries the outline up to this many cells from any particle.
const SPREAD_CELLS: u32 = 4;

pub(super) struct SimpleFluid {
    pub job: Job,
    look: SimpleFluidLook,
}

/// One for each look that the view may see.
pub(super) fn jobs(picture: &Picture) -> Result<Vec<SimpleFluid>> {
    let looks =
        picture.distinct_fluids(|look| if let LookDesc::SimpleFluid(look) = look { Some(*look) } else { None })?;
    looks.iter().try_for_each(|look| picture.targets.check_blend(look.blend))?;
    let fluid = |look: SimpleFluidLook| {
        let job = Job::new(picture, |other| *other == LookDesc::SimpleFluid(look))?;
        let factor = if job.finest_detail >= LEAST_RADIUS { 4 } else { 2 };
        let job = job.downsampled(factor);
        let level = disc_level(job.drawn_pixels.greatest);
        Some(SimpleFluid { job: job.cropped(level, SPREAD_CELLS + 1), look })
    };
    Ok(looks.into_iter().filter_map(fluid).collect())
}

/// The level for a drawn radius of this many pixels.
fn disc_level(pixels: f64) -> u32 {
    level_within(f64::from(CELL_PER_RADIUS) * pixels)
}

impl SimpleFluid {
    /// `behind` draws what lies behind the fluid, once that is found and before it is shaded.
    pub fn draw<'a>(
        &self,
        plan: &mut Plan<'a>,
        picture: &Picture<'a>,
        residency: &Residency,
        behind: impl FnOnce(&mut Steps<'_, 'a>),
    ) {
        let mut steps = self.begin(plan, picture, residency);
        let (pyramid, colored) = (steps.pyramid, steps.switches.has(Switches::COLORED));
        let levels = steps.job.finest_level..=steps.job.coarsest_level;

        steps.clear_cells::<[u32; 2]>(Resource::Discs, levels.clone());
        steps.per_cell::<[u32; 2]>(Resource::Density, *levels.start());
        steps.per_pixel::<[u32; 2]>(Resource::Field);
        if colored {
            steps.clear_cells::<[u32; 4]>(Resource::DiscColors, levels.clone());
            steps.per_cell::<[u32; 2]>(Resource::DensityColors, *levels.start());
            steps.per_pixel::<[u32; 2]>(Resource::FieldColors);
        }
        steps.plan.pass("deposit");
        steps.run(&shaders::SIMPLE_DEPOSIT, 0, folded(steps.job.chunk_count));
        steps.plan.pass("blur");
        steps.run(&shaders::SIMPLE_BLUR, 0, pyramid.over_levels(levels));
        steps.plan.pass("field");
        steps.run(&shaders::SIMPLE_FIELD, 0, pyramid.over_level(0));
        steps.list_tiles(shaders::NO_QUEUE);

        steps.mark_unhidden(&picture.targets, self.look.blend);
        behind(&mut steps);
        let how = Presentation { blend: Some(self.look.blend), write_depth: false };
        steps.shade_and_present(&Shadings::only(&shaders::SIMPLE_SHADE), &picture.targets, how);
    }

    fn begin<'p, 'a>(&self, plan: &'p mut Plan<'a>, picture: &Picture, residency: &Residency) -> Steps<'p, 'a> {
        let (look, color) = (&self.look, self.job.one_color(picture));
        plan.pass("upload");
        self.job.upload_actors(plan, picture, residency, |_, _| ());
        let block = SimpleBlock {
            color: color.unwrap_or_default(),
            outline_color: look.outline_color,
            tint: look.tint,
            opacity: look.opacity,
            // A lone particle's outline is at its drawn radius where the threshold is its peak over e.
            threshold: look.threshold / std::f32::consts::E,
            refraction: look.refraction,
            outline_width: look.outline_width,
            radius_scale: look.radius_scale,
        };
        plan.constants(Resource::Simple, &[block]);

        let mut job = self.job.block(picture, residency, 0);
        (job.finest_level, job.coarsest_level) =
            (disc_level(self.job.drawn_pixels.least), disc_level(self.job.drawn_pixels.greatest));
        (job.blend, job.refraction_downsample) = (look.blend as u32, 1);
        let spread = (SPREAD_CELLS << job.coarsest_level).cast_signed();
        (job.bounds_low, job.bounds_high) =
            (job.bounds_low.map(|at| at - spread), job.bounds_high.map(|at| at + spread));

        let switches = self.job.switches(picture)
            | Switches::COLORED.when(color.is_none())
            | Switches::SATURATES.when(color.is_some() && !picture.targets.has_outputs());
        let mut steps = Steps { plan, job, pyramid: self.job.pyramid, switches };
        steps.begin();
        steps
    }
}
