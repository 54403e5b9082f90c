//! The layout of the pyramids in `shaders/common/grid.wgsl`, and the sizes of dispatches.

use std::ops::{Range, RangeInclusive};

use glam::UVec2;

use crate::plan::Groups;
use crate::shaders::{BORDER, GROUP_SIZE, GROUPS_PER_ROW};

pub(super) const TOP_LEVEL: u32 = 11;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pyramid {
    /// The raster's size in pixels.
    pub size: UVec2,
    /// Its size if the job covered the whole viewport.
    pub room: UVec2,
    /// The first cell of each level.
    pub starts: [u32; TOP_LEVEL as usize + 1],
}

impl Pyramid {
    pub fn new(size: UVec2) -> Self {
        let mut pyramid = Self { size, room: size, starts: Default::default() };
        for level in (1..=TOP_LEVEL).rev() {
            pyramid.starts[level as usize - 1] = pyramid.end(level);
        }
        pyramid
    }

    pub fn level_size(&self, level: u32) -> UVec2 {
        ((self.size - 1) >> level) + 1
    }

    fn end(&self, level: u32) -> u32 {
        self.starts[level as usize] + (self.level_size(level) + 2 * BORDER).element_product()
    }

    pub fn cells(&self, levels: RangeInclusive<u32>) -> Range<u32> {
        self.starts[*levels.end() as usize]..self.end(*levels.start())
    }

    /// A thread for each cell of a level, in workgroups of 8 x 8.
    pub fn over_level(&self, level: u32) -> Groups {
        Groups::Direct(self.level_size(level).to_array().map(|cells| cells.div_ceil(8)))
    }

    /// A thread for each cell of these levels, for `locate`.
    pub fn over_levels(&self, levels: RangeInclusive<u32>) -> Groups {
        folded((self.cells(levels).len() as u32).div_ceil(GROUP_SIZE))
    }
}

/// At least this many workgroups, in rows that no device finds too long.
pub(super) fn folded(groups: u32) -> Groups {
    let rows = groups / GROUPS_PER_ROW + 1;
    Groups::Direct([groups.div_ceil(rows), rows])
}

/// The level whose cells are the widest that are no wider than `pixels`.
pub(super) fn level_within(pixels: f64) -> u32 {
    (pixels.log2() as u32).min(TOP_LEVEL)
}
