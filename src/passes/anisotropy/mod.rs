//! Anisotropy from positions alone. It rewrites the centres and fills the shapes of particles that have just been
//! uploaded, so every view and stage sees the result. Each step has its shader in `shaders/anisotropy/`.

mod body;

use std::mem::offset_of;
use std::ops::Range;

pub(super) use self::body::Bodies;
use self::body::Body;
use super::Residency;
use super::grid::folded;
use crate::plan::{Groups, Plan, Step, bytes};
use crate::scene::{FrozenActor, Snapshot};
use crate::shaders::{
    self, CELL_SPACINGS, FARTHEST_AUTO_SHIFT, GROUP_SIZE, LONGEST_AUTO_AXIS, Neighbour, RUN_SLOTS, Resource,
    SearchBlock, SearchCounts, SearchGroups, SearchedActor, Shader, Switches,
};

/// The table has at least this many slots, and at least one for every two particles.
const LEAST_SLOTS: u32 = 4096;
/// How far apart neighbours along Y and Z are, as parts of the table. No small multiples of these powers of the plastic
/// number sum to nearly a whole number, so cells that share a slot are far apart.
const STRIDES: [f64; 2] = [0.754_877_666_2, 0.569_840_291_0];

/// How far from where it was pushed any of an actor's particles can reach, before the look's scale.
pub(super) fn reach(actor: &FrozenActor) -> f32 {
    let growth = if actor.finds_shapes() { LONGEST_AUTO_AXIS + FARTHEST_AUTO_SHIFT } else { 1.0 };
    actor.particles.reach * growth
}

/// Shapes the particles of these bodies, all at once. Their centres must be as they were pushed.
pub(super) fn shape(plan: &mut Plan, snapshot: &Snapshot, residency: &Residency, bodies: &[&Body]) {
    let members = || bodies.iter().flat_map(|body| &body.members).map(|member| member.actor);
    let (Some(first), Some(last)) = (members().min(), members().max()) else { return };
    let chunks = residency.chunks(first).start..residency.chunks(last).end;
    let particles: u32 = members().map(|actor| snapshot.actors[actor].particles.count()).sum();
    let slots = (particles / 2).next_power_of_two().max(LEAST_SLOTS);
    let search = SearchBlock {
        first_chunk: chunks.start,
        chunk_count: chunks.len() as u32,
        slots,
        particles,
        strides: STRIDES.map(|stride| (stride * f64::from(slots)) as u32 | 1),
    };

    plan.pass("neighbours");
    plan.constants(Resource::Search, &[search]);
    plan.constants(Resource::SearchedActors, &actor_table(snapshot, residency, bodies, last + 1));
    for actor in members() {
        // A shape of zero is a sphere.
        let Range { start, end } = residency.chunks(actor);
        let [start, end] = [start, end].map(|chunk| bytes::<[u32; 4]>(chunk * GROUP_SIZE));
        plan.push(Step::Clear(Resource::Shapes, start..end));
    }
    declare_scratch(plan, &search);
    run(plan, &shaders::ANISOTROPY_SORT, 0, search.chunk_count * GROUP_SIZE);
    run(plan, &shaders::ANISOTROPY_SCAN_UP, 0, slots / RUN_SLOTS);
    run(plan, &shaders::ANISOTROPY_SCAN_DOWN, 0, slots / RUN_SLOTS);
    run(plan, &shaders::ANISOTROPY_SORT, shaders::PLACE_PARTICLES, search.chunk_count * GROUP_SIZE);
    run(plan, &shaders::ANISOTROPY_EXPOSE_MARK, 0, slots);
    run(plan, &shaders::ANISOTROPY_EXPOSE_LIST, 0, slots);
    plan.pass("shape");
    run_list(plan, &shaders::ANISOTROPY_SHAPE_NEAR, offset_of!(SearchGroups, exposed));
    run_list(plan, &shaders::ANISOTROPY_SHAPE_FAR, offset_of!(SearchGroups, sparse));
}

fn run_list(plan: &mut Plan, shader: &'static Shader, groups: usize) {
    run(plan, &shaders::ANISOTROPY_PREPARE, 0, 1);
    plan.dispatch(shader, Switches::default(), 0, Groups::Indirect(Resource::SearchGroups, groups));
}

fn run(plan: &mut Plan, shader: &'static Shader, argument: u32, threads: u32) {
    plan.dispatch(shader, Switches::default(), argument, folded(threads.div_ceil(GROUP_SIZE)));
}

fn declare_scratch(plan: &mut Plan, &SearchBlock { chunk_count, slots, particles, .. }: &SearchBlock) {
    plan.cleared::<SearchCounts>(Resource::SearchCounts, 0..1);
    plan.buffer::<SearchGroups>(Resource::SearchGroups, 1);
    plan.cleared::<u32>(Resource::SlotCounts, 0..slots);
    plan.cleared::<u32>(Resource::SlotSums, 0..2 * slots / RUN_SLOTS);
    plan.buffer::<u32>(Resource::SlotStarts, slots + 1);
    plan.buffer::<[u32; 2]>(Resource::SlotOctants, slots);
    plan.buffer::<u32>(Resource::SlotRanks, chunk_count * GROUP_SIZE);
    plan.buffer::<Neighbour>(Resource::Neighbours, particles);
    plan.buffer::<[u32; 2]>(Resource::Exposed, particles);
    plan.buffer::<u32>(Resource::Sparse, particles);
}

fn actor_table(snapshot: &Snapshot, residency: &Residency, bodies: &[&Body], length: usize) -> Vec<SearchedActor> {
    let mut table = vec![SearchedActor::default(); length];
    for body in bodies {
        let per_unit = (2.0 * body.radius * f64::from(CELL_SPACINGS)).recip();
        let mut random = fastrand::Rng::with_seed(body.members[0].actor as u64);
        let origin = [(); 3].map(|()| random.u32(..));
        for member in &body.members {
            let (linear, offset) = (member.to_body.matrix3 * per_unit, member.to_body.translation * per_unit);
            let count = snapshot.actors[member.actor].particles.count();
            table[member.actor] = SearchedActor {
                to_cells: [0, 1, 2].map(|row| linear.row(row).extend(offset[row]).as_vec4().into()),
                origin,
                end: residency.chunks(member.actor).start * GROUP_SIZE + count,
                scale: linear.x_axis.length() as f32,
                ..SearchedActor::default()
            };
        }
    }
    table
}
