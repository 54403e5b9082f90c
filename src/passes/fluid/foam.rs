//! Foam, spray and bubbles: specks that are summed in compute, and drawn over the fluid. Each step has its shader of
//! the same name in `shaders/foam/`.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::group::Shared;
use super::looks::Looks;
use crate::error::{Result, ensure};
use crate::passes::grid::folded;
use crate::passes::job::Job;
use crate::passes::visibility::Steps;
use crate::passes::{Picture, Residency};
use crate::plan::{Blending, Call, Plan, SAMPLED_USAGE, Slot, Target};
use crate::scene::{FrozenActor, LookDesc};
use crate::shaders::{self, FoamBlock, Foaming, Resource, TILE, TILE_LEVEL};

/// A speck and its streak reach this far from its centre.
const MARGIN_TILES: u32 = (2 * shaders::LARGEST_SPECK as u32).div_ceil(TILE);

pub(in crate::passes) struct Foam {
    pub job: Job,
}

impl Foam {
    /// The foam of the looks that share a surface, if the view may see any.
    pub(super) fn new(picture: &Picture, shared: Shared) -> Result<Option<Self>> {
        let supplied: FxHashSet<_> =
            picture.chosen().filter(|actor| actor.is_diffuse()).map(|actor| actor.desc.look).collect();
        let foams = |actor: &FrozenActor| {
            let derives =
                matches!(actor.look, LookDesc::Fluid(look) if look.foam > 0.0) && !supplied.contains(&actor.desc.look);
            Shared::of(&actor.look) == Some(shared) && (actor.is_diffuse() || derives)
        };
        if !picture.chosen().any(foams) || !picture.targets.has(Slot::ColorTarget) {
            return Ok(None);
        }
        ensure!(
            picture.targets.depth_source.is_some() || !picture.targets.has(Slot::DepthTarget),
            Unsupported,
            "foam must read the scene's depth; give a depth_source, or a depth_target with {SAMPLED_USAGE}"
        );
        let chosen = |actor: &FrozenActor| {
            let shows = foams(actor) && (actor.is_diffuse() || actor.particles.has_velocities());
            shows.then_some(2.0 * f64::from(shaders::SPECK_SPREAD))
        };
        Ok(Job::of_actors(picture, chosen).map(|job| Self { job: job.cropped(TILE_LEVEL, MARGIN_TILES) }))
    }

    /// `fluid` is the job whose surface is in `Keys`.
    pub fn draw(&self, plan: &mut Plan, picture: &Picture, residency: &Residency, fluid: Option<&shaders::Job>) {
        plan.pass("upload");
        let looks = Looks::upload(plan, picture, residency, &self.job, |_| 0);
        let (job, lighting) = (self.job.block(picture, residency, 0), &picture.lighting);
        let lamps = lighting.lamps[..lighting.lamp_count as usize].iter().map(|lamp| Vec3::from(lamp.color));
        let light =
            Vec3::from(lighting.light_color) + 2.0 * Vec3::from(lighting.ambient[0]).abs() + lamps.sum::<Vec3>();
        let cells = (self.job.particles / 2).next_power_of_two().max(1 << 12);
        let block = FoamBlock {
            fluid_size: fluid.map_or([0; 2], |fluid| fluid.size),
            fluid_corner: fluid
                .map_or([0; 2], |fluid| [0, 1].map(|axis| fluid.viewport_corner[axis] - job.viewport_corner[axis])),
            fluid_downsample: fluid.map_or(1, |fluid| fluid.downsample),
            fluid_shift: fluid.map_or(0.0, |fluid| fluid.z_offset - job.z_offset),
            fluid_radius: fluid.unwrap_or(&job).typical_radius,
            brightest: light.max(lighting.fog.color.into()).max_element().max(1e-6) * picture.camera.pre_exposure,
            cell_mask: cells - 1,
            ..FoamBlock::default()
        };
        plan.constants(Resource::Foam, &[block]);

        let mut steps =
            Steps { plan, job, pyramid: self.job.pyramid, switches: self.job.switches(picture) | looks.switches };
        steps.begin_tiles();
        steps.plan.pass("foam");
        steps.clear_pixels::<[u32; 3]>(Resource::Specks);
        steps.plan.buffer::<Foaming>(Resource::Foaming, self.job.particles);
        if self.job.actors(picture).any(|actor| !actor.is_diffuse()) {
            steps.plan.cleared::<[i32; 4]>(Resource::Flow, 0..cells);
            steps.run(&shaders::FOAM_FLOW, 0, folded(job.chunk_count));
        }
        steps.run(&shaders::FOAM_SPRAY_FIND, 0, folded(job.chunk_count));
        steps.run_tasks(&shaders::FOAM_SPRAY_DRAW_LISTED);
        steps.list_tiles(shaders::NO_BATCH);
        let (call, target) = (Call::new(&shaders::FOAM_PRESENT, steps.switches, 0), Target::Host(Slot::ColorTarget));
        steps.draw_tiles(call, Some(target), Blending::Over, picture.targets.needs_depth_test().then_some(false));
    }
}
