//! Where each actor's particles are in the buffers that all views share, and which of them are already there.

use std::ops::Range;

use half::f16;

use super::Picture;
use super::anisotropy::{self, Bodies};
use super::ingest::ingest;
use crate::plan::{Need, Plan, Step, bytes};
use crate::scene::{FrozenActor, LookDesc, MAX_ACTORS, MAX_PARTICLES, Snapshot};
use crate::shaders::{GROUP_SIZE, Resource};

/// Every actor may end in a chunk that is nearly empty.
const MAX_CHUNKS: u32 = MAX_PARTICLES / GROUP_SIZE + MAX_ACTORS;
// 128 MiB is the largest storage buffer that every Vulkan device has.
const _: () = assert!(MAX_CHUNKS as usize * GROUP_SIZE as usize * size_of::<[f32; 4]>() <= 128 << 20);

#[derive(Debug, Default)]
pub(super) struct Residency {
    /// The chunks that the buffers have room for, and which optional buffers there are.
    capacity: (u32, [bool; 4]),
    /// One for each actor of the last snapshot.
    places: Vec<Place>,
    table_is_current: bool,
}

#[derive(Clone, Debug, Default)]
struct Place {
    chunks: Range<u32>,
    /// The push or, for lent buffers, the commit that these chunks hold, and whether with what only sprites read.
    version: Option<(u64, bool)>,
    /// The arrangement of the body that the particles were shaped in, if they were.
    shaped: Option<u64>,
}

impl Residency {
    pub(super) fn chunks(&self, actor: usize) -> Range<u32> {
        self.places[actor].chunks.clone()
    }

    /// Gives each actor its chunks, and declares the buffers.
    pub(super) fn lay_out(&mut self, plan: &mut Plan, snapshot: &Snapshot) {
        let particles = || snapshot.actors.iter().map(|actor| &actor.particles);
        let chunk_counts = || particles().map(|packed| packed.count().div_ceil(GROUP_SIZE));
        let (needed, held) = (chunk_counts().sum::<u32>(), self.capacity.0);
        let chunks = if (held / 4..=held).contains(&needed) { held } else { (needed + needed / 8).min(MAX_CHUNKS) };
        let shapes = snapshot.actors.iter().any(FrozenActor::has_shapes);
        let colors = particles().any(|packed| packed.has_colors());
        let sprites = || snapshot.actors.iter().filter(|actor| is_soft(actor)).map(|actor| &actor.particles);
        let velocities = sprites().any(|packed| packed.has_velocities());
        let spins = sprites().any(|packed| packed.has_spins());
        // An optional buffer stays until the capacity changes, or an emitter that comes and goes would move everyone.
        let (wanted, kept) = ([shapes, colors, velocities, spins], self.capacity.1.map(|has| has && chunks == held));
        let capacity @ (_, [shapes, colors, velocities, spins]) =
            (chunks, std::array::from_fn(|index| wanted[index] || kept[index]));
        if self.capacity != capacity {
            *self = Self { capacity, ..Self::default() };
        }

        self.places.resize(snapshot.actors.len(), Place::default());
        let mut first = 0;
        for (place, count) in self.places.iter_mut().zip(chunk_counts()) {
            if place.chunks != (first..first + count) {
                *place = Place { chunks: first..first + count, ..Place::default() };
                self.table_is_current = false;
            }
            first += count;
        }

        let slots = chunks * GROUP_SIZE;
        plan.need(Resource::ChunkActors, Need::Shared(bytes::<u32>(chunks)));
        plan.need(Resource::Centres, Need::Shared(bytes::<[f32; 4]>(slots)));
        plan.need(Resource::Shapes, Need::Shared(bytes::<[u32; 4]>(slots * u32::from(shapes))));
        plan.need(Resource::Colors, Need::Shared(bytes::<[f16; 4]>(slots * u32::from(colors))));
        plan.need(Resource::Velocities, Need::Shared(bytes::<[f32; 3]>(slots * u32::from(velocities))));
        plan.need(Resource::SoftSpins, Need::Shared(bytes::<[f32; 2]>(slots * u32::from(spins))));
    }

    /// Uploads those of these actors that have changed or moved.
    pub(super) fn upload<'a>(
        &mut self,
        plan: &mut Plan<'a>,
        picture: &Picture<'a>,
        actors: impl Iterator<Item = usize>,
    ) {
        let snapshot = picture.snapshot;
        if !std::mem::replace(&mut self.table_is_current, true) && self.capacity.0 > 0 {
            let owners =
                self.places.iter().zip(0u32..).flat_map(|(place, actor)| place.chunks.clone().map(move |_| actor));
            plan.push(Step::Upload(Resource::ChunkActors, 0, owners.flat_map(u32::to_ne_bytes).collect()));
        }
        let mut actors: Vec<_> = actors.collect();
        let bodies = Bodies::around(snapshot, &mut actors);
        let version_of = |actor: &FrozenActor| {
            (actor.particles.lent.as_ref().map_or(actor.particles.version, |_| snapshot.id), is_soft(actor))
        };
        // Shaping overwrites the centres, so a change to any part of a body uploads all of it again.
        for &actor in &actors {
            let (place, shaped) = (&mut self.places[actor], bodies.arrangement(actor));
            if std::mem::replace(&mut place.shaped, shaped) != shaped {
                place.version = None;
            }
        }
        let has_changed = |actor: usize| self.places[actor].version != Some(version_of(&snapshot.actors[actor]));
        let changed: Vec<_> = bodies.all.iter().filter(|body| body.actors().any(has_changed)).collect();
        changed.iter().flat_map(|body| body.actors()).for_each(|actor| self.places[actor].version = None);
        for actor in actors {
            let (place, packed) = (&mut self.places[actor], &snapshot.actors[actor].particles);
            let soft = is_soft(&snapshot.actors[actor]);
            let version = version_of(&snapshot.actors[actor]);
            if place.version.replace(version) != Some(version) {
                let first = place.chunks.start * GROUP_SIZE;
                ingest(plan, picture, packed, first, [soft; 2]);
                upload(plan, Resource::Centres, first, &packed.centres);
                upload(plan, Resource::Shapes, first, &packed.shapes);
                upload(plan, Resource::Colors, first, &packed.colors);
                if soft {
                    upload(plan, Resource::Velocities, first, &packed.velocities);
                    upload(plan, Resource::SoftSpins, first, &packed.spins);
                }
            }
        }
        anisotropy::shape(plan, snapshot, self, &changed);
    }
}

fn is_soft(actor: &FrozenActor) -> bool {
    matches!(actor.look, LookDesc::Soft(_))
}

fn upload<'a, T: bytemuck::Pod>(plan: &mut Plan<'a>, resource: Resource, first: u32, values: &'a [T]) {
    if !values.is_empty() {
        plan.push(Step::Upload(resource, bytes::<T>(first), bytemuck::cast_slice(values).into()));
    }
}
