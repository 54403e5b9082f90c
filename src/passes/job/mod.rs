//! A job: the actors that are drawn together, and what their bounds say about the work.

mod blocks;
mod extent;

use glam::{DVec2, UVec2};

use self::extent::{Extent, Span};
use super::Picture;
use super::grid::{Pyramid, TOP_LEVEL, level_within};
use super::lens::Lens;
use crate::scene::{FrozenActor, LookDesc};
use crate::shaders::{BASE_LEVEL, TILE_LEVEL};

/// A stray with a drawn radius of fewer pixels than this has no say in how fine the raster and its levels are.
const FAINT_PIXELS: f64 = 0.5;

pub(super) struct Job {
    /// Indices into the snapshot's actors, in order. Never empty.
    pub members: Vec<usize>,
    /// Over the raster.
    pub lens: Lens,
    pub pyramid: Pyramid,
    downsample: u32,
    /// The raster's first pixel, in that of the whole viewport.
    corner: UVec2,
    pub extent: Extent,
    /// The same without strays.
    bodies: Extent,
    pub reaches_near_plane: bool,
    drawn_radius: Span,
    /// The sum over all particles of the logarithm of their typical drawn radius.
    radius_bits: f64,
    /// Drawn radii, in pixels.
    pub drawn_pixels: Span,
    /// The drawn radius of the smallest particles that are not strays, in the picture's pixels, where they are farthest.
    pub finest_detail: f64,
    /// Every length that chooses a level, in pixels.
    size_pixels: Span,
    /// The sum of every particle's spacing.
    total_spacing: f64,
    greatest_spacing: f64,
    anisotropic: bool,
    pub particles: u32,
}

impl Job {
    /// The chosen actors that the view may see, if there are any.
    pub fn new(picture: &Picture, chosen: impl Fn(&LookDesc) -> bool) -> Option<Self> {
        Self::of_actors(picture, |actor| (!actor.is_diffuse() && chosen(&actor.look)).then_some(0.0))
    }

    /// `chosen` gives, for each of the job's actors, how many of its radii past a particle anything may be drawn.
    pub fn of_actors(picture: &Picture, chosen: impl Fn(&FrozenActor) -> Option<f64>) -> Option<Self> {
        let viewport = picture.targets.viewport;
        let mut job = Self {
            members: Vec::new(),
            lens: picture.lens,
            pyramid: Pyramid::new(UVec2::new(viewport.width, viewport.height)),
            downsample: 1,
            corner: UVec2::ZERO,
            extent: Extent::EMPTY,
            bodies: Extent::EMPTY,
            reaches_near_plane: false,
            drawn_radius: Span::EMPTY,
            radius_bits: 0.0,
            drawn_pixels: Span::EMPTY,
            finest_detail: f64::INFINITY,
            size_pixels: Span::EMPTY,
            total_spacing: 0.0,
            greatest_spacing: 0.0,
            anisotropic: false,
            particles: 0,
        };
        let [near, farthest_near] = job.lens.near();
        for (index, actor) in picture.snapshot.actors.iter().enumerate() {
            if let Some(radii) = chosen(actor).filter(|_| picture.shows(actor)) {
                let (packed, (scale, stretch)) = (&actor.particles, actor.scales);
                let own = radii * f64::from(packed.high.w) + f64::from(packed.top_speed * actor.desc.advance.abs());
                job.add(
                    index,
                    actor,
                    near,
                    own * stretch.unwrap_or(scale) + super::soft::overhang(actor, &picture.camera),
                );
            }
        }
        job.reaches_near_plane = job.extent.depth.least <= farthest_near;
        // Depth keys must not be negative, and are finest near zero.
        job.lens = job.lens.advanced(job.extent.depth.least);
        (!job.members.is_empty()).then_some(job)
    }

    fn add(&mut self, index: usize, actor: &FrozenActor, near: f64, overhang: f64) {
        let (packed, lens) = (&actor.particles, &self.lens);
        let (scale, stretch) = actor.scales;
        let radius_scale = f64::from(actor.look.radius_scale());
        // Shaders round, and volume is counted at the particle's own size however small it is drawn.
        let reach =
            1.01 * f64::from(super::anisotropy::reach(actor)) * stretch.unwrap_or(scale) * radius_scale.max(1.0)
                + overhang;

        let (least, greatest) = (f64::from(packed.low.w) * scale, f64::from(packed.high.w) * scale);
        let to_view = lens.actor_to_view(actor.desc.transform());
        let body = Extent::of_box(lens, near, to_view, packed.body, reach);
        let mut seen = body.unwrap_or(Extent::EMPTY);
        let mut detailed = seen.depth.greatest;
        for stray in packed.strays.iter().filter_map(|&at| Extent::of_box(lens, near, to_view, [at; 2], reach)) {
            let pixels = greatest * radius_scale * lens.pixels_per_unit(stray.depth.least);
            if pixels >= FAINT_PIXELS || body.is_none() {
                detailed = detailed.max(stray.depth.greatest);
            }
            seen.include(stray);
        }
        if detailed < near {
            return;
        }

        let (farthest, nearest) = (lens.pixels_per_unit(detailed), lens.pixels_per_unit(seen.depth.least));
        self.members.push(index);
        self.extent.include(seen);
        self.bodies.include(body.unwrap_or(Extent::EMPTY));
        self.drawn_radius.include(least * radius_scale, greatest * radius_scale);
        self.drawn_pixels.include(least * radius_scale * farthest, greatest * radius_scale * nearest);
        let small = least.max(0.5 * f64::from(packed.typical_radius) * scale).min(f64::from(packed.thinnest) * scale);
        self.finest_detail = self.finest_detail.min(small * radius_scale * farthest);
        self.size_pixels
            .include(least * radius_scale.min(4.0) * farthest, (reach - overhang).max(2.0 * greatest) * nearest);
        self.radius_bits +=
            (f64::from(packed.typical_radius) * scale * radius_scale).log2() * f64::from(packed.count());
        self.total_spacing += 2.0 * packed.radius_sum * scale;
        self.greatest_spacing = self.greatest_spacing.max(2.0 * greatest);
        self.anisotropic |= stretch.is_some() || actor.has_shapes();
        self.particles += packed.count();
    }

    /// The job on a raster with `factor` times fewer pixels each way. It comes before `cropped`.
    pub fn downsampled(mut self, factor: u32) -> Self {
        let scale = f64::from(factor).recip();
        (self.lens, self.downsample) = (self.lens.downsampled(factor), factor);
        self.pyramid = Pyramid::new(self.lens.size.ceil().as_uvec2());
        for extent in [&mut self.extent, &mut self.bodies] {
            extent.pixels = extent.pixels.map(|at| at * scale);
        }
        for span in [&mut self.drawn_pixels, &mut self.size_pixels] {
            *span = Span { least: span.least * scale, greatest: span.greatest * scale };
        }
        self
    }

    /// Shrinks the raster to the cells of a level that hold particles, and `margin` more on each side. No cell of that
    /// level or a finer one moves, so the picture stays the same.
    pub fn cropped(mut self, level: u32, margin: u32) -> Self {
        if self.reaches_near_plane {
            return self;
        }
        let (cell, margin) = (f64::from(1 << level.max(TILE_LEVEL)), f64::from(margin));
        let [from, to] = self.extent.pixels;
        let low = ((((from - 1.0) / cell).floor() - margin) * cell).max(DVec2::ZERO);
        let low = low.min(((self.lens.size / cell).ceil() - 1.0) * cell);
        let high = ((((to + 2.0) / cell).ceil() + margin) * cell).min(self.lens.size);
        (self.lens, self.corner) = (self.lens.cropped(low, high), low.as_uvec2());
        self.pyramid = Pyramid { room: self.pyramid.room, ..Pyramid::new(self.lens.size.ceil().as_uvec2()) };
        for extent in [&mut self.extent, &mut self.bodies] {
            extent.pixels = extent.pixels.map(|at| at - low);
        }
        self
    }

    /// Volume is tested against the scene one level above its own.
    pub fn coarsest_level(&self, thickness_bias: u32) -> u32 {
        ((level_within(self.size_pixels.greatest) + 1 + thickness_bias).max(BASE_LEVEL) + 1).min(TOP_LEVEL)
    }

    pub fn actors<'a>(&'a self, picture: &'a Picture) -> impl Iterator<Item = &'a FrozenActor> {
        self.members.iter().map(|&index| &picture.snapshot.actors[index])
    }

    /// The colour of every particle, if they all have the same.
    pub fn one_color(&self, picture: &Picture) -> Option<[f32; 4]> {
        let first = self.actors(picture).next()?.desc.color;
        self.actors(picture).all(|actor| !actor.particles.has_colors() && actor.desc.color == first).then_some(first)
    }

    /// Whether the particles may cover their pixels so many times that culling them saves more than it costs.
    pub fn is_deep(&self) -> bool {
        // Seeds that are smaller than a pixel leave too many holes to hide anything.
        self.drawn_pixels.greatest >= 1.0 && (self.anisotropic || self.overdraw() > 6.0)
    }

    /// Whether the particles are too few to fill their bounds, on a raster of full size.
    pub fn is_sparse(&self) -> bool {
        self.downsample == 1 && self.overdraw() < 6.0
    }

    /// At most how many times the particles cover the pixels of their bounds.
    fn overdraw(&self) -> f64 {
        let covered = f64::from(self.particles) * std::f64::consts::PI * self.drawn_pixels.greatest.powi(2);
        covered / self.bodies.area(self.lens.size)
    }
}
