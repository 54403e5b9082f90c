//! Groups fluid actors into jobs. Looks that differ only in shading share one surface, and so hide each other exactly.

use glam::Vec3;

use crate::error::{Result, ensure};
use crate::passes::grid::level_within;
use crate::passes::job::{Job, scales};
use crate::passes::{Picture, Residency};
use crate::plan::{Plan, Slot};
use crate::scene::{Blend, ColorMixing, FluidLook, FrozenActor, LookDesc};
use crate::shaders::{BASE_LEVEL, CELLS_PER_DEVIATION, FluidBlock, Resource, SurfaceBlock};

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

pub(in crate::passes) struct Fluid {
    pub job: Job,
    pub(super) shared: Shared,
    /// Whether it is shaded straight into the colour target. A plan's fluids all are, or none.
    pub(super) direct: bool,
}

/// The view's fluid jobs, farthest first.
pub(in crate::passes) fn jobs(picture: &Picture) -> Result<Vec<Fluid>> {
    // Empty and unseen actors count too, so that a missing image is reported on the first frame.
    let chosen = picture.snapshot.actors.iter().filter(|actor| actor.desc.layers & picture.view.layer_mask != 0);
    let mut groups = Vec::new();
    for shared in chosen.filter_map(|actor| Shared::of(&actor.look)) {
        if !groups.contains(&shared) {
            groups.push(shared);
        }
    }
    let targets = &picture.targets;
    ensure!(
        targets.color_source.is_some()
            || !targets.has(Slot::ColorTarget)
            || groups.iter().all(|group| group.blend != Blend::Refract),
        Unsupported,
        "a refracting fluid must read the scene's colour; give a color_source, or a color_target with {}, or choose another blend",
        crate::plan::SAMPLED_USAGE
    );

    let direct = targets.allows_direct_writes()
        && groups.iter().all(|group| group.blend == Blend::Refract && !group.write_depth);
    let fluid = |shared: Shared| {
        let job_at = |downsample| Job::new(picture, downsample, |look| Shared::of(look) == Some(shared));
        let mut job = job_at(shared.surface_downsample.max(1))?;
        if shared.surface_downsample == 0
            && let Some(factor) =
                [4, 2].into_iter().find(|&factor| job.finest_detail >= LEAST_RADIUS * f64::from(factor))
        {
            job = job_at(factor)?;
        }
        Some(Fluid { job, shared, direct })
    };
    let mut fluids: Vec<_> = groups.into_iter().filter_map(fluid).collect();
    let middle = |fluid: &Fluid| fluid.job.depth.least + fluid.job.depth.greatest;
    fluids.sort_by(|a, b| middle(b).total_cmp(&middle(a)));
    Ok(fluids)
}

impl Fluid {
    /// Uploads the actors and their looks, and tells whether there are several looks.
    pub(super) fn upload_looks(&self, plan: &mut Plan, picture: &Picture, residency: &Residency) -> bool {
        let mut blocks: Vec<FluidBlock> = Vec::new();
        let mut known = rustc_hash::FxHashMap::default();
        // A look's default distance follows the largest typical radius among all its actors, seen or not.
        let mut radii = rustc_hash::FxHashMap::default();
        for actor in picture.snapshot.actors.iter().filter(|actor| !actor.particles.centres.is_empty()) {
            let radius = radii.entry(actor.desc.look).or_insert(0.0);
            *radius = typical_radius(actor).max(*radius);
        }
        self.job.upload_actors(plan, picture, residency, |actor, entry| {
            let LookDesc::Fluid(look) = &actor.look else { return };
            entry.look = *known.entry(actor.desc.look).or_insert_with(|| {
                blocks.push(block(look, radii[&actor.desc.look]));
                blocks.len() as u32 - 1
            });
        });
        plan.constants(Resource::Fluids, &blocks);
        blocks.iter().any(|block| *block != blocks[0])
    }

    /// The colour of every particle, if they all have the same.
    pub(super) fn one_color(&self, picture: &Picture) -> Option<[f32; 4]> {
        let first = self.job.actors(picture).next()?.desc.color;
        self.job
            .actors(picture)
            .all(|actor| actor.particles.colors.is_empty() && actor.desc.color == first)
            .then_some(first)
    }

    pub(super) fn surface_block(&self, color: Option<[f32; 4]>) -> SurfaceBlock {
        let cell_per_radius = f64::from(CELLS_PER_DEVIATION * self.shared.smoothing);
        let first_level = level_within(cell_per_radius * self.job.drawn_pixels.least).clamp(1, BASE_LEVEL);
        SurfaceBlock {
            color: color.unwrap_or_default(),
            smoothing: self.shared.smoothing,
            first_level,
            last_level: level_within(2.0 * cell_per_radius * self.job.drawn_pixels.greatest).max(first_level),
            refraction_downsample: self.shared.refraction_downsample as i32,
            blend: self.shared.blend as u32,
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
