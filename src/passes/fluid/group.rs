//! Groups fluid actors into jobs. Looks that differ only in shading share one surface, and so hide each other exactly.

use std::ops::RangeInclusive;

use super::Foam;
use crate::error::Result;
use crate::passes::custom::Shadings;
use crate::passes::grid::level_within;
use crate::passes::job::Job;
use crate::passes::{Liquid, Picture};
use crate::scene::{Blend, ColorMixing, LookDesc};
use crate::shaders::{self, BASE_LEVEL, CELLS_PER_DEVIATION, SurfaceBlock};

/// By default the surface is found on the smallest raster where the drawn radius is this many pixels.
const LEAST_RADIUS: f64 = 1.25;

/// The settings that all looks of a job must agree on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shared {
    pub smoothing: f32,
    pub blend: Blend,
    pub color_mixing: ColorMixing,
    pub surface_downsample: u32,
    pub thickness_downsample: u32,
    pub refraction_downsample: u32,
    pub write_depth: bool,
}

impl Shared {
    /// The levels on which a job's surface is smoothed.
    fn sample_levels(&self, job: &Job) -> RangeInclusive<u32> {
        let cell_per_radius = f64::from(CELLS_PER_DEVIATION * self.smoothing);
        let first = level_within(cell_per_radius * job.drawn_pixels.least).clamp(1, BASE_LEVEL);
        first..=level_within(2.0 * cell_per_radius * job.drawn_pixels.greatest).max(first)
    }

    pub fn of(look: &LookDesc) -> Option<Self> {
        let LookDesc::Fluid(look) = look else { return None };
        Some(Self {
            smoothing: look.smoothing,
            blend: look.blend,
            color_mixing: look.color_mixing,
            surface_downsample: look.surface_downsample,
            thickness_downsample: look.thickness_downsample,
            refraction_downsample: look.refraction_downsample,
            write_depth: look.write_depth,
        })
    }
}

impl LookDesc {
    /// Whether the actors of two fluid looks make one surface.
    pub(in crate::passes) fn shares_surface(&self, other: &Self) -> bool {
        Shared::of(self) == Shared::of(other)
    }
}

pub(in crate::passes) struct Fluid {
    pub job: Job,
    pub foam: Option<Foam>,
    pub(super) shared: Shared,
    pub(super) shadings: Shadings,
}

/// The view's full fluids.
pub(in crate::passes) fn jobs(picture: &Picture) -> Result<Vec<Liquid>> {
    let mut fluids = Vec::new();
    for shared in picture.distinct_fluids(Shared::of)? {
        picture.targets.check_blend(shared.blend)?;
        let foam = Foam::new(picture, shared)?;
        if let Some(job) = job(picture, shared) {
            let shadings = Shadings::new(picture, &job, [&shaders::FLUID_SHADE, &shaders::FLUID_SHADE_CUSTOM])?;
            fluids.push(Liquid::Full(Box::new(Fluid { job, foam, shared, shadings })));
        } else {
            fluids.extend(foam.map(Liquid::Spray));
        }
    }
    Ok(fluids)
}

fn job(picture: &Picture, shared: Shared) -> Option<Job> {
    let job = Job::new(picture, |look| Shared::of(look) == Some(shared))?;
    let fitting = [4, 2].into_iter().find(|&factor| job.finest_detail >= LEAST_RADIUS * f64::from(factor));
    let job =
        job.downsampled(if shared.surface_downsample == 0 { fitting.unwrap_or(1) } else { shared.surface_downsample });
    let level = job.coarsest_level(shared.thickness_downsample.ilog2()).max(*shared.sample_levels(&job).end());
    Some(job.cropped(level, 1))
}

impl Fluid {
    pub(super) fn surface_block(&self, color: Option<[f32; 4]>) -> SurfaceBlock {
        let (first_level, last_level) = self.shared.sample_levels(&self.job).into_inner();
        let (color, smoothing) = (color.unwrap_or_default(), self.shared.smoothing);
        SurfaceBlock { color, smoothing, first_level, last_level, ..SurfaceBlock::default() }
    }
}
