//! Finds each pixel's nearest particle, in compute, without drawing those that are hidden.
//!
//! The nearest particle of each small cell is drawn first. Their depth and the scene's make an occlusion pyramid, every
//! particle is tested against it, and the few that may still show are drawn too. Each step has its shader of the same
//! name in `shaders/visibility/`.

use std::mem::offset_of;

use super::grid::{Pyramid, folded};
use crate::plan::{Groups, Plan, Source, Step};
use crate::shaders::{self, BASE_LEVEL, Batch, Counters, Indirect, Resource, Shader, Switches, TILE_LEVEL};

/// From this many particles, a sample of them first fills the gaps between the seeds, which halves the number drawn.
const TWO_ROUNDS: u32 = 1 << 18;

/// Adds one job's steps to a plan.
pub(super) struct Steps<'p, 'a> {
    pub plan: &'p mut Plan<'a>,
    pub job: shaders::Job,
    pub pyramid: Pyramid,
    pub switches: Switches,
}

impl Steps<'_, '_> {
    /// Leaves each pixel's key in `Keys`, and the tiles that hold any in `TileList`. It follows `begin`.
    pub fn find_nearest(&mut self, particles: u32, culling: bool) {
        // Two shaders may round a seed into different cells, and then it is queued twice.
        self.plan.buffer::<u32>(Resource::Queue, self.job.block_budget + 2 * particles);
        if culling {
            self.draw_seeds();
        }
        // A fluid also needs the pyramid to keep its volume in front of the scene.
        if culling || self.switches.has(Switches::FLUID) {
            self.shrink_scene();
            self.build_occlusion();
        }
        let (chunks, sample) = (self.job.chunk_count, self.job.chunk_count.div_ceil(shaders::SAMPLE_STRIDE));
        if culling && particles >= TWO_ROUNDS {
            self.draw_unhidden(shaders::CULL_SAMPLE, sample);
            self.build_occlusion();
            self.draw_unhidden(shaders::CULL_OTHERS, chunks - sample);
        } else {
            self.draw_unhidden(if culling { shaders::CULL_ALL } else { shaders::KEEP_ALL }, chunks);
        }
        self.list_tiles(shaders::WHOLE_QUEUE);
    }

    /// Leaves the particle that made each key in `Winners`. Of particles at the same depth, the last wins.
    pub fn name_winners(&mut self, culling: bool) {
        self.plan.pass("winners");
        self.clear_pixels::<u32>(Resource::Winners);
        self.splat(shaders::NAME_WINNERS | (shaders::TEST_PARTS * u32::from(culling)));
    }

    /// Uploads the job's block, and clears its keys and tiles.
    pub fn begin(&mut self) {
        self.begin_tiles();
        self.clear_pixels::<u32>(Resource::Keys);
    }

    /// As `begin`, but it keeps the keys of the job before.
    pub fn begin_tiles(&mut self) {
        let tiles = self.job.tiles[0] * self.job.tiles[1];
        self.plan.constants(Resource::Job, &[self.job]);
        self.plan.pass("clear");
        self.plan.cleared::<Counters>(Resource::Counters, 0..1);
        self.plan.cleared::<u32>(Resource::Touched, 0..tiles);
        self.per_cell::<u32>(Resource::Touched, TILE_LEVEL);
        self.per_cell::<u32>(Resource::TileList, TILE_LEVEL);
        self.plan.cleared::<Batch>(Resource::Batch, 0..1);
        self.plan.buffer::<Indirect>(Resource::Indirect, 1);
    }

    fn draw_seeds(&mut self) {
        let levels = self.job.finest_level..=self.job.coarsest_level;
        self.clear_cells::<[u32; 2]>(Resource::Seeds, levels.clone());
        self.plan.pass("seed");
        self.run(&shaders::VISIBILITY_SEED, 0, folded(self.job.chunk_count));
        self.run(&shaders::VISIBILITY_PICK, 0, self.pyramid.over_levels(levels));
        self.plan.pass("splat seeds");
        self.prepare(shaders::NEXT_BATCH);
        self.splat(0);
    }

    fn shrink_scene(&mut self) {
        if self.switches.has(Switches::DOWNSAMPLED) {
            self.plan.pass("occlusion");
            self.per_pixel::<f32>(Resource::SceneFarthest);
            self.run(&shaders::VISIBILITY_SHRINK, 0, self.pyramid.over_level(0));
            // Steps on the raster now read only that, and a step without the host's images is cheaper to record.
            self.plan.push(Step::Bind(Resource::DepthSource, Source::Own(Resource::DepthSource)));
        }
    }

    fn build_occlusion(&mut self) {
        self.plan.pass("occlusion");
        self.per_cell::<[u32; 2]>(Resource::Occlusion, BASE_LEVEL);
        self.per_cell::<[u32; 2]>(Resource::Dilated, BASE_LEVEL);
        self.per_cell::<f32>(Resource::SceneNearest, BASE_LEVEL);
        self.run(&shaders::VISIBILITY_OCCLUDE, 0, self.pyramid.over_level(BASE_LEVEL));
        for level in BASE_LEVEL + 1..=self.job.coarsest_level {
            self.run(&shaders::VISIBILITY_COARSEN, level, self.pyramid.over_level(level));
        }
        self.run(&shaders::VISIBILITY_DILATE, 0, self.pyramid.over_levels(self.job.levels()));
    }

    fn draw_unhidden(&mut self, round: u32, chunks: u32) {
        self.plan.pass("cull");
        self.run(&shaders::VISIBILITY_CULL, round, folded(chunks));
        self.plan.pass("splat");
        self.prepare(shaders::NEXT_BATCH);
        self.splat(shaders::TEST_PARTS * u32::from(round != shaders::KEEP_ALL));
    }

    pub fn list_tiles(&mut self, batch: u32) {
        self.run(&shaders::VISIBILITY_LIST, 0, Groups::Direct(self.job.tiles.map(|tiles| tiles.div_ceil(8))));
        self.prepare(batch);
    }

    fn splat(&mut self, argument: u32) {
        self.run(
            &shaders::VISIBILITY_SPLAT,
            argument,
            Groups::Indirect(Resource::Indirect, offset_of!(Indirect, splat)),
        );
    }

    /// A thread for each of the picture's pixels in the job's area, in workgroups of 8 x 8.
    pub fn over_area(&self) -> Groups {
        Groups::Direct(self.job.area_size.map(|side| side.cast_unsigned().div_ceil(8)))
    }

    /// A thread for each task that has been counted since the last such run.
    pub fn run_tasks(&mut self, shader: &'static Shader) {
        self.prepare(shaders::NO_BATCH);
        self.run(shader, 0, Groups::Indirect(Resource::Indirect, offset_of!(Indirect, tasks)));
    }

    fn prepare(&mut self, batch: u32) {
        self.run(&shaders::VISIBILITY_PREPARE, batch, Groups::Direct([1, 1]));
    }

    pub fn run(&mut self, shader: &'static Shader, argument: u32, groups: Groups) {
        self.plan.dispatch(shader, self.switches, argument, groups);
    }
}
