//! A body: the actors whose particles are each other's neighbours.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use glam::{DAffine3, DMat3, DVec3};
use rustc_hash::FxHashMap;

use crate::scene::scales;
use crate::scene::{FrozenActor, Snapshot};
use crate::shaders::FAR_REACH;

/// Actors whose typical radii differ by more than this factor are separate bodies.
const LIKE_SIZE: f64 = 2.0;

pub(in crate::passes) struct Body {
    /// In the snapshot's order. The first one's space is the body's.
    pub(super) members: Vec<Member>,
    /// The typical radius, in the body's space.
    pub(super) radius: f64,
    /// Changes when actors join or leave, or move against each other.
    arrangement: u64,
}

pub(super) struct Member {
    pub actor: usize,
    /// It keeps spheres round.
    pub to_body: DAffine3,
}

impl Body {
    fn new(snapshot: &Snapshot, mut actors: Vec<usize>) -> Self {
        actors.sort_unstable();
        let first = &snapshot.actors[actors[0]];
        let members: Vec<_> = actors
            .into_iter()
            .map(|actor| Member { actor, to_body: between(&snapshot.actors[actor], first) })
            .collect();
        let (mut bits, mut count, mut places) = (0.0, 0.0, Vec::new());
        for Member { actor, to_body } in &members {
            let FrozenActor { handle, particles, .. } = &snapshot.actors[*actor];
            let radius = f64::from(particles.typical_radius) * scales(to_body.matrix3).0;
            bits += radius.log2() * f64::from(particles.count());
            count += f64::from(particles.count());
            places.push((*handle, to_body.to_cols_array().map(f64::to_bits)));
        }
        let arrangement = BuildHasherDefault::<DefaultHasher>::default().hash_one(places);
        Self { members, radius: (bits / count).exp2(), arrangement }
    }

    pub fn actors(&self) -> impl Iterator<Item = usize> {
        self.members.iter().map(|member| member.actor)
    }
}

/// The bodies that some actors belong to.
pub(in crate::passes) struct Bodies {
    pub all: Vec<Body>,
    arrangements: FxHashMap<usize, u64>,
}

impl Bodies {
    /// Adds to `actors` the other members of their bodies.
    pub fn around(snapshot: &Snapshot, actors: &mut Vec<usize>) -> Self {
        let mut all = Vec::new();
        if actors.iter().any(|&actor| snapshot.actors[actor].finds_shapes()) {
            actors.sort_unstable();
            let is_wanted = |members: &Vec<usize>| members.iter().any(|actor| actors.binary_search(actor).is_ok());
            all.extend(clusters(snapshot).filter(is_wanted).map(|members| Body::new(snapshot, members)));
            actors.extend(all.iter().flat_map(Body::actors));
            actors.sort_unstable();
            actors.dedup();
        }
        let arrangements = all.iter().flat_map(|body| body.actors().map(|actor| (actor, body.arrangement))).collect();
        Self { all, arrangements }
    }

    /// What an actor's shapes depend on besides its body's particles, if it finds any.
    pub fn arrangement(&self, actor: usize) -> Option<u64> {
        self.arrangements.get(&actor).copied()
    }
}

/// From one actor's space into another's. It is exactly the identity for actors with the same transform.
fn between(from: &FrozenActor, to: &FrozenActor) -> DAffine3 {
    let inverse = to.desc.basis().inverse();
    let linear = if from.desc.basis == to.desc.basis { DMat3::IDENTITY } else { inverse * from.desc.basis() };
    let apart = DVec3::from(from.desc.translation) - DVec3::from(to.desc.translation);
    // Adding zero turns -0 into 0.
    DAffine3::from_mat3_translation(linear, inverse * apart + 0.0)
}

fn can_join(a: &FrozenActor, b: &FrozenActor) -> bool {
    a.desc.layers == b.desc.layers && a.look.shares_surface(&b.look) && {
        let (scale, stretch) = scales(between(a, b).matrix3);
        let ratio = scale * f64::from(a.particles.typical_radius) / f64::from(b.particles.typical_radius);
        stretch.is_none() && (1.0 / LIKE_SIZE..=LIKE_SIZE).contains(&ratio)
    }
}

/// Actors, and a box in the world that holds all that their searches can find.
struct Cluster {
    actors: Vec<usize>,
    low: DVec3,
    high: DVec3,
}

impl Cluster {
    fn of(index: usize, actor: &FrozenActor) -> Self {
        let (packed, basis) = (&actor.particles, actor.desc.basis());
        let (low, high) = (packed.low.truncate().as_dvec3(), packed.high.truncate().as_dvec3());
        let middle = basis * (0.5 * (low + high)) + DVec3::from(actor.desc.translation);
        let half = basis.abs() * (0.5 * (high - low) + f64::from(2.0 * FAR_REACH * packed.typical_radius));
        Self { actors: vec![index], low: middle - half, high: middle + half }
    }
}

/// The sets of actors that may touch, by a sweep along X.
fn clusters(snapshot: &Snapshot) -> impl Iterator<Item = Vec<usize>> {
    let shaped = snapshot.actors.iter().enumerate().filter(|(_, actor)| actor.finds_shapes());
    let mut waiting: Vec<_> = shaped.map(|(index, actor)| Cluster::of(index, actor)).collect();
    waiting.sort_by(|a, b| a.low.x.total_cmp(&b.low.x));
    let (mut open, mut closed) = (Vec::<Cluster>::new(), Vec::new());
    for mut next in waiting {
        let (low, high, actor) = (next.low, next.high, &snapshot.actors[next.actors[0]]);
        closed.extend(open.extract_if(.., |cluster| cluster.high.x < low.x));
        let touches = |cluster: &mut Cluster| {
            (cluster.low.cmple(high) & cluster.high.cmpge(low)).all()
                && can_join(actor, &snapshot.actors[cluster.actors[0]])
        };
        for mut cluster in open.extract_if(.., touches) {
            cluster.actors.append(&mut next.actors);
            next =
                Cluster { actors: cluster.actors, low: cluster.low.min(next.low), high: cluster.high.max(next.high) };
        }
        open.push(next);
    }
    closed.into_iter().chain(open).map(|cluster| cluster.actors)
}
