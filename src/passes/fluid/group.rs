//! Groups fluid actors into jobs. Looks that differ only in shading share one surface, and so hide each other exactly.

use glam::Vec3;

use crate::error::Result;
use crate::passes::custom::Shadings;
use crate::passes::grid::level_within;
use crate::passes::job::{Job, scales};
use crate::passes::{Picture, Residency};
use crate::plan::Plan;
use crate::scene::{Blend, ColorMixing, FluidLook, FrozenActor, LookDesc};
use crate::shaders::{self, BASE_LEVEL, CELLS_PER_DEVIATION, FluidBlock, Resource, SurfaceBlock};

/// The default distance for absorption, in particle radii.
const ABSORPTION_RADII: f64 = 60.0;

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
    fn of(look: &LookDesc) -> Option<Self> {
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
    pub(super) shared: Shared,
    pub(super) shadings: Shadings,
}

/// The view's fluid jobs.
pub(in crate::passes) fn jobs(picture: &Picture) -> Result<Vec<Fluid>> {
    let mut fluids = Vec::new();
    for shared in picture.distinct_fluids(Shared::of)? {
        picture.targets.check_blend(shared.blend)?;
        if let Some(job) = job(picture, shared) {
            let shadings = Shadings::new(picture, &job, [&shaders::FLUID_SHADE, &shaders::FLUID_SHADE_CUSTOM])?;
            fluids.push(Fluid { job, shared, shadings });
        }
    }
    Ok(fluids)
}

fn job(picture: &Picture, shared: Shared) -> Option<Job> {
    let job_at = |downsample| Job::new(picture, downsample, |look| Shared::of(look) == Some(shared));
    let job = job_at(shared.surface_downsample.max(1))?;
    let fits = |&factor: &u32| shared.surface_downsample == 0 && job.finest_detail >= LEAST_RADIUS * f64::from(factor);
    [4, 2].into_iter().find(fits).map_or(Some(job), job_at)
}

impl Fluid {
    /// Uploads the actors and their looks, and tells whether there are several looks.
    pub(super) fn upload_looks(&self, plan: &mut Plan, picture: &Picture, residency: &Residency) -> bool {
        let mut blocks: Vec<FluidBlock> = Vec::new();
        let mut known = rustc_hash::FxHashMap::default();
        // A look's default distance follows the largest typical radius among all its actors, seen or not.
        let mut radii = rustc_hash::FxHashMap::default();
        for actor in picture.snapshot.actors.iter().filter(|actor| actor.particles.count() > 0) {
            let radius = radii.entry(actor.desc.look).or_insert(0.0);
            *radius = typical_radius(actor).max(*radius);
        }
        self.job.upload_actors(plan, picture, residency, |actor, entry| {
            let LookDesc::Fluid(look) = &actor.look else { return };
            entry.shading = self.shadings.index(actor);
            entry.look = *known.entry(actor.desc.look).or_insert_with(|| {
                blocks.push(block(look, radii[&actor.desc.look]));
                blocks.len() as u32 - 1
            });
        });
        plan.constants(Resource::Fluids, &blocks);
        blocks.iter().any(|block| *block != blocks[0])
    }

    pub(super) fn surface_block(&self, color: Option<[f32; 4]>) -> SurfaceBlock {
        let cell_per_radius = f64::from(CELLS_PER_DEVIATION * self.shared.smoothing);
        let first_level = level_within(cell_per_radius * self.job.drawn_pixels.least).clamp(1, BASE_LEVEL);
        SurfaceBlock {
            color: color.unwrap_or_default(),
            smoothing: self.shared.smoothing,
            first_level,
            last_level: level_within(2.0 * cell_per_radius * self.job.drawn_pixels.greatest).max(first_level),
            ..SurfaceBlock::default()
        }
    }
}

fn typical_radius(actor: &FrozenActor) -> f64 {
    f64::from(actor.particles.typical_radius) * scales(actor.desc.basis()).0
}

fn block(look: &FluidLook, radius: f64) -> FluidBlock {
    let distance =
        if look.absorption_distance > 0.0 { look.absorption_distance } else { (ABSORPTION_RADII * radius) as f32 };
    FluidBlock {
        absorption: (Vec3::from(look.absorption) / distance).min(Vec3::splat(1e30)).into(),
        scattering: (look.scattering / distance).min(1e30),
        radius_scale: look.radius_scale,
        thickness_cutoff: look.thickness_cutoff,
        roughness: 1.0 - look.smoothness,
        metalness: look.metalness,
        ambient: look.ambient,
        reflection: look.reflection,
        transparency: look.transparency,
        refraction: look.refraction,
        refractive_index: look.refractive_index,
        ..FluidBlock::default()
    }
}
