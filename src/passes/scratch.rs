//! A job's scratch memory. It has room for the whole viewport, so that nothing is allocated when the job's area grows,
//! but only the area's part is cleared.

use std::ops::RangeInclusive;

use super::grid::Pyramid;
use super::visibility::Steps;
use crate::plan::{Format, Need};
use crate::shaders::{BASE_LEVEL, Resource};

impl Steps<'_, '_> {
    pub fn per_pixel<T>(&mut self, resource: Resource) {
        self.plan.buffer::<T>(resource, self.pyramid.room.element_product());
    }

    pub fn clear_pixels<T>(&mut self, resource: Resource) {
        self.per_pixel::<T>(resource);
        self.plan.cleared::<T>(resource, 0..self.pyramid.size.element_product());
    }

    /// For every cell of a level and of the coarser ones.
    pub fn per_cell<T>(&mut self, resource: Resource, level: u32) {
        self.plan.buffer::<T>(resource, Pyramid::new(self.pyramid.room).cells(level..=level).end);
    }

    pub fn clear_cells<T>(&mut self, resource: Resource, levels: RangeInclusive<u32>) {
        self.per_cell::<T>(resource, *levels.start());
        self.plan.cleared::<T>(resource, self.pyramid.cells(levels));
    }

    /// An image with a texel for each cell of the base level.
    pub fn base_image(&mut self, resource: Resource) {
        let size = Pyramid::new(self.pyramid.room).level_size(BASE_LEVEL);
        self.plan.need(resource, Need::Image(Format::Rgba16Float, size.into()));
    }
}
