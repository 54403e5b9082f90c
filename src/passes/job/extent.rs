//! Where particles may be in a view.

use glam::{BVec3, DAffine3, DVec2, DVec3, Vec3};

use crate::passes::lens::Lens;

/// The least and greatest of some values.
#[derive(Clone, Copy, Debug)]
pub(in crate::passes) struct Span {
    pub least: f64,
    pub greatest: f64,
}

impl Span {
    pub(super) const EMPTY: Self = Self { least: f64::INFINITY, greatest: f64::NEG_INFINITY };

    pub fn include(&mut self, least: f64, greatest: f64) {
        *self = Self { least: self.least.min(least), greatest: self.greatest.max(greatest) };
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::passes) struct Extent {
    /// From the host's camera, and beyond its near plane.
    pub depth: Span,
    /// Two corners on the raster, which may be outside it.
    pub pixels: [DVec2; 2],
}

impl Extent {
    pub(super) const EMPTY: Self = Self { depth: Span::EMPTY, pixels: [DVec2::INFINITY, DVec2::NEG_INFINITY] };

    /// Of all that is within `reach` of a box in an actor's space, if the view may see any of it.
    pub fn of_box(lens: &Lens, near: f64, to_view: DAffine3, [low, high]: [Vec3; 2], reach: f64) -> Option<Self> {
        let (low, high, mut extent) = (low.as_dvec3(), high.as_dvec3(), Self::EMPTY);
        let farthest = to_view.matrix3.abs() * low.abs().max(high.abs()) + to_view.translation.abs();
        // Shaders round.
        let reach = reach + 1e-6 * farthest.length();
        for corner in 0..if low == high { 1 } else { 8 } {
            let sides = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            let point = to_view.transform_point3(DVec3::select(sides, high, low));
            let depth = Span { least: (point.z - reach).max(near), greatest: point.z + reach };
            extent.include(Self { depth, pixels: lens.pixel_bounds(point, reach) });
        }
        let [from, to] = extent.pixels;
        (extent.depth.greatest >= near && to.cmpgt(DVec2::ZERO).all() && from.cmplt(lens.size + 1.0).all())
            .then_some(extent)
    }

    pub fn include(&mut self, other: Self) {
        self.depth.include(other.depth.least, other.depth.greatest);
        self.pixels = [self.pixels[0].min(other.pixels[0]), self.pixels[1].max(other.pixels[1])];
    }

    /// How many pixels of a raster it covers.
    pub fn area(&self, size: DVec2) -> f64 {
        let [low, high] = self.pixels.map(|corner| corner.clamp(DVec2::ZERO, size));
        (high - low).max(DVec2::ZERO).element_product()
    }
}
