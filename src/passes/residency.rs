//! Where each actor's particles are in the buffers that all views share, and which of them are already there.

use std::ops::Range;

use half::f16;

use super::Picture;
use super::anisotropy::{self, Bodies};
use super::grid::folded;
use super::ingest::ingest;
use super::layout;
use super::uploads::Uploads;
use crate::plan::{Need, Plan, Step, bytes};
use crate::scene::{Actor, FrozenActor, LookDesc, MAX_ACTORS, MAX_PARTICLES, Snapshot};
use crate::shaders::{self, GROUP_SIZE, Resource, Switches};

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
    /// Whether any view has asked for motion vectors.
    pub tracks_motion: bool,
    has_advanced: bool,
}

#[derive(Clone, Debug, Default)]
struct Place {
    actor: Option<Actor>,
    chunks: Range<u32>,
    /// The push or, for lent buffers, the commit that these chunks hold, and whether with velocities and spins.
    version: Option<(u64, [bool; 2])>,
    /// How far along their velocities the particles have been moved, in seconds.
    advance: f32,
    /// The arrangement of the body that the particles were shaped in, if they were.
    shaped: Option<u64>,
}

impl Residency {
    pub(super) fn chunks(&self, actor: usize) -> Range<u32> {
        self.places[actor].chunks.clone()
    }

    /// Whether an actor's velocities are on the GPU, and its spins.
    pub(super) fn extras(&self, actor: &FrozenActor) -> [bool; 2] {
        let soft = matches!(actor.look, LookDesc::Soft(_));
        let foams = actor.is_diffuse() || matches!(actor.look, LookDesc::Fluid(look) if look.foam > 0.0);
        // A host that advances particles passes through zero at each step.
        let moving = soft || foams || self.has_advanced || self.tracks_motion;
        [moving && actor.particles.has_velocities(), soft && actor.particles.has_spins()]
    }

    /// Gives each actor its chunks, and declares the buffers.
    pub(super) fn lay_out(&mut self, plan: &mut Plan, snapshot: &Snapshot) {
        self.has_advanced |= snapshot.actors.iter().any(|actor| actor.desc.advance != 0.0);
        let particles = || snapshot.actors.iter().map(|actor| &actor.particles);
        let chunk_counts = || particles().map(|packed| packed.count().div_ceil(GROUP_SIZE));
        let (needed, held) = (chunk_counts().sum::<u32>(), self.capacity.0);
        let chunks = if (held / 4..=held).contains(&needed) { held } else { (needed + needed / 4).min(MAX_CHUNKS) };
        let shapes = snapshot.actors.iter().any(FrozenActor::has_shapes);
        let colors = particles().any(|packed| packed.has_colors());
        let uses = |extra: usize| snapshot.actors.iter().any(|actor| self.extras(actor)[extra]);
        let (velocities, spins) = (uses(0), uses(1));
        // An optional buffer stays until the capacity changes, or an emitter that comes and goes would move everyone.
        let (wanted, kept) = ([shapes, colors, velocities, spins], self.capacity.1.map(|has| has && chunks == held));
        let capacity @ (_, [shapes, colors, velocities, spins]) =
            (chunks, std::array::from_fn(|index| wanted[index] || kept[index]));
        if self.capacity != capacity {
            *self = Self {
                capacity,
                tracks_motion: self.tracks_motion,
                has_advanced: self.has_advanced,
                ..Self::default()
            };
        }

        // Both lists are in the order of the handles.
        let known =
            |actor: &FrozenActor| self.places.binary_search_by_key(&Some(actor.handle), |place| place.actor).ok();
        let before: Vec<_> = snapshot.actors.iter().map(|actor| Some(&self.places[known(actor)?])).collect();
        let sizes: Vec<_> =
            before.iter().map(|place| place.map(|place| place.chunks.start)).zip(chunk_counts()).collect();
        let runs = layout::lay_out(&sizes, chunks).into_iter().zip(before).zip(snapshot.actors.iter());
        let places: Vec<_> = runs
            .map(|((chunks, before), actor)| match before {
                Some(before) if before.chunks == chunks => before.clone(),
                _ => Place { actor: Some(actor.handle), chunks, ..Place::default() },
            })
            .collect();
        self.table_is_current &=
            places.iter().map(|place| &place.chunks).eq(self.places.iter().map(|place| &place.chunks));
        self.places = places;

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
            // A gap goes to the actor before it, whose particles end before the gap.
            let mut owners = Vec::new();
            for (place, actor) in self.places.iter().zip(0u32..) {
                owners.resize(place.chunks.start as usize, actor.saturating_sub(1));
                owners.resize(place.chunks.end as usize, actor);
            }
            plan.push(Step::Upload(Resource::ChunkActors, 0, vec![bytemuck::cast_slice(&owners).to_vec().into()]));
        }
        let mut actors: Vec<_> = actors.collect();
        let bodies = Bodies::around(snapshot, &mut actors);
        let version_of = |residency: &Self, actor: &FrozenActor| {
            (actor.particles.lent.as_ref().map_or(actor.particles.version, |_| snapshot.id), residency.extras(actor))
        };
        // Shaping overwrites the centres, so a change to any part of a body uploads all of it again.
        for &actor in &actors {
            let (place, shaped) = (&mut self.places[actor], bodies.arrangement(actor));
            if std::mem::replace(&mut place.shaped, shaped) != shaped {
                place.version = None;
            }
        }
        let has_changed = |actor: usize| self.places[actor].version != Some(version_of(self, &snapshot.actors[actor]));
        let changed: Vec<_> = bodies.all.iter().filter(|body| body.actors().any(has_changed)).collect();
        changed.iter().flat_map(|body| body.actors()).for_each(|actor| self.places[actor].version = None);
        let actors: Vec<_> = actors.into_iter().map(|index| (index, &snapshot.actors[index])).collect();
        let mut uploads = Uploads::default();
        for &(index, actor) in &actors {
            let (version @ (_, extras @ [moving, spinning]), packed) = (version_of(self, actor), &actor.particles);
            let place = &mut self.places[index];
            if place.version.replace(version) != Some(version) {
                let first = place.chunks.start * GROUP_SIZE;
                place.advance = 0.0;
                ingest(plan, picture, packed, first, extras);
                uploads.add(Resource::Centres, index, first, &packed.centres);
                uploads.add(Resource::Shapes, index, first, &packed.shapes);
                uploads.add(Resource::Colors, index, first, &packed.colors);
                uploads.add(Resource::Velocities, index, first, if moving { &packed.velocities } else { &[] });
                uploads.add(Resource::SoftSpins, index, first, if spinning { &packed.spins } else { &[] });
            }
        }
        uploads.finish(plan);
        anisotropy::shape(plan, snapshot, self, &changed);
        self.advance(plan, &actors);
    }

    /// Moves particles in place, from the time that they were last drawn at.
    fn advance(&mut self, plan: &mut Plan, actors: &[(usize, &FrozenActor)]) {
        let (mut seconds, mut moved) = (Vec::new(), None::<Range<u32>>);
        for &(index, actor) in actors.iter().filter(|(_, actor)| actor.particles.has_velocities()) {
            let place = &mut self.places[index];
            let change = actor.desc.advance - std::mem::replace(&mut place.advance, actor.desc.advance);
            if change != 0.0 {
                seconds.resize(self.places.len(), 0.0);
                seconds[index] = change;
                let (own, rest) = (self.chunks(index), moved.unwrap_or(self.chunks(index)));
                moved = Some(own.start.min(rest.start)..own.end.max(rest.end));
            }
        }
        if let Some(chunks) = moved {
            plan.pass("advance");
            plan.constants(Resource::AdvanceChunks, &[[chunks.start, chunks.end]]);
            plan.constants(Resource::AdvanceSeconds, &seconds);
            plan.dispatch(&shaders::ADVANCE, Switches::default(), 0, folded(chunks.len() as u32));
        }
    }
}
