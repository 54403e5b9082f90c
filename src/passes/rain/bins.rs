//! Lists the drops that touch each cell of the viewport. The order is fixed, so the same drops give the same picture.

use glam::{UVec2, Vec2};

use crate::shaders::{RAIN_REACH, RAIN_TILE, RainCell, RainDrop, RainLink, RainRun};

/// Cells grow with the picture, so that the work of listing does not.
const MOST_CELLS: u32 = 12_000;
/// The budget of overlap, in drops over the whole picture.
const MOST_LAYERS: usize = 64;
/// Even the smallest picture has room for every drop.
const LEAST_BUDGET: usize = 1 << 17;
/// A drop of a smaller radius, in pixels, fades instead of shrinking.
const LEAST_RADIUS: f32 = 0.75;

pub(super) struct Bins {
    /// A cell has 2^shift tiles each way.
    pub shift: u32,
    /// The columns and rows of cells.
    pub size: UVec2,
    pub drops: Vec<RainDrop>,
    /// The first is no link.
    pub links: Vec<RainLink>,
    pub thinned: u32,
    /// Each cell's first link.
    heads: Vec<u32>,
    /// From the glass to cells.
    scale: Vec2,
    middle: Vec2,
    /// The viewport, in cells.
    extent: Vec2,
    least_radius: f32,
}

impl Bins {
    /// `pixels` is as in `RainBlock`.
    pub fn new(viewport: UVec2, pixels: Vec2, expected: usize) -> Self {
        let cells = |shift: u32| viewport.map(|side| side.div_ceil(RAIN_TILE << shift));
        let shift = (0..).find(|&shift| cells(shift).element_product() <= MOST_CELLS).unwrap_or_default();
        let (size, side) = (cells(shift), (RAIN_TILE << shift) as f32);
        let mut links = Vec::with_capacity(6 * expected + 1);
        links.push(RainLink::default());
        Self {
            shift,
            size,
            drops: Vec::with_capacity(expected),
            links,
            thinned: 0,
            heads: vec![0; size.element_product() as usize],
            scale: pixels / side,
            middle: 0.5 * viewport.as_vec2() / side,
            extent: viewport.as_vec2() / side,
            least_radius: LEAST_RADIUS / pixels.x,
        }
    }

    #[inline]
    pub fn add(&mut self, mut drop: RainDrop) {
        if drop.radius < self.least_radius {
            drop.opacity *= (drop.radius / self.least_radius).powi(2);
            drop.radius = self.least_radius;
        }
        let lobes = drop.lobes[0].abs() + drop.lobes[1].abs();
        let radii = if drop.taper < 0.0 { lobes } else { RAIN_REACH * (1.0 + 1.5 * lobes) };
        drop.reach = radii * drop.radius;
        let reach = drop.reach * self.scale.x;
        let head = self.middle + Vec2::from(drop.centre) * self.scale;
        let tail = head + Vec2::from(drop.tail) * self.scale;
        let (low, high) = (head.min(tail) - reach, head.max(tail) + reach);
        // A drop that is not finite fails these too.
        if !(low.cmplt(self.extent).all() && high.cmpgt(Vec2::ZERO).all() && reach < 1e6 && drop.opacity > 0.0) {
            return;
        }
        let (first, end) = (low.as_uvec2(), (high.min(self.extent).as_uvec2() + 1).min(self.size));
        let budget = (MOST_LAYERS * self.heads.len()).max(LEAST_BUDGET);
        if self.links.len() + (end - first).element_product() as usize > budget {
            self.thinned += 1;
            return;
        }
        let index = self.drops.len() as u32;
        self.drops.push(drop);
        for row in first.y..end.y {
            let start = row * self.size.x;
            for head in &mut self.heads[(start + first.x) as usize..(start + end.x) as usize] {
                let next = std::mem::replace(head, self.links.len() as u32);
                self.links.push(RainLink { drop: index, next });
            }
        }
    }

    /// The cells that hold a drop, or all of them, row by row.
    pub fn cells(&self, all: bool) -> Vec<RainCell> {
        let (mut cells, mut count) = (vec![RainCell::default(); self.heads.len()], 0);
        for (heads, row) in self.heads.chunks(self.size.x as usize).zip(0u32..) {
            for (&head, place) in heads.iter().zip(row << 16..) {
                cells[count] = RainCell { place, head };
                count += usize::from(all | (head != 0));
            }
        }
        cells.truncate(count);
        cells
    }

    pub fn runs(&self, cells: &[RainCell]) -> Vec<RainRun> {
        let side = RAIN_TILE << self.shift;
        let run = |cells: &[RainCell]| RainRun {
            first: cells[0].place * side,
            end: (cells[0].place + cells.len() as u32 + (1 << 16)) * side,
        };
        cells.chunk_by(|left, right| left.place + 1 == right.place).map(run).collect()
    }
}
