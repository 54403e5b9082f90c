//! Finds where the near plane is under water, from the density of the particles around it.

use super::Fluid;
use crate::passes::Picture;
use crate::passes::grid::folded;
use crate::passes::visibility::Steps;
use crate::shaders::{self, BASE_LEVEL, BORDER, Resource, WaterlineBlock};

/// The width of a cell of the density, in particle spacings.
const CELL_SPACINGS: f64 = 1.25;

impl Fluid {
    /// Leaves the density in `Wetness`, and closes the keys that are well under water.
    pub(super) fn find_waterline(&self, steps: &mut Steps, picture: &Picture) {
        let scale = self.job.actors(picture).map(|actor| actor.look.radius_scale()).fold(0.0, f32::max);
        let spacing = 2.0 * f64::from(steps.job.typical_radius / scale);
        let per_unit = self.job.lens.pixels_per_unit(steps.job.near[0].into());
        let pixels = (CELL_SPACINGS * spacing * per_unit).max((1 << BASE_LEVEL).into());
        let size = (steps.pyramid.size.as_dvec2() / pixels).as_uvec2() + 1 + 2 * BORDER;
        let block = WaterlineBlock {
            size: size.as_ivec2().into(),
            per_pixel: pixels.recip() as f32,
            width: (pixels / per_unit) as f32,
        };
        steps.plan.pass("waterline");
        steps.plan.constants(Resource::Waterline, &[block]);
        steps.plan.cleared::<u32>(Resource::NearDensity, 0..size.element_product());
        steps.plan.cleared::<u32>(Resource::NearParticle, 0..1);
        steps.base_image(Resource::Wetness);
        steps.run(&shaders::FLUID_WATERLINE_DEPOSIT, 0, folded(steps.job.chunk_count));
        steps.run(&shaders::FLUID_WATERLINE_FILL, 0, steps.pyramid.over_level(BASE_LEVEL));
    }
}
