//! Keeps one of the core's scenes equal to a set of nodes.

use std::collections::hash_map::Entry;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::prelude::*;
use mizzle::{Actor, ActorDesc, Look, LookDesc, Result, Scene, Texture};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::convert::{linear, mat3, vec3};
use crate::nodes::{Arrays, Cloud, Input, LookResource};
use crate::resources::OwnedShading;
use crate::work::{Frozen, LentTexture};

pub struct Batch {
    id: u64,
    pub scene: Scene,
    /// By resource; none is the default look.
    looks: FxHashMap<Option<InstanceId>, KnownLook>,
    actors: FxHashMap<InstanceId, KnownActor>,
    textures: FxHashMap<LentTexture, Texture>,
    /// Since the last freeze.
    placed: FxHashSet<InstanceId>,
    buffers: FxHashMap<Rid, u64>,
}

struct KnownLook {
    handle: Look,
    shading: Option<OwnedShading>,
    /// What came of setting that.
    outcome: Result<()>,
}

struct KnownActor {
    handle: Actor,
    desc: ActorDesc,
    /// The last that were pushed, and what came of that.
    arrays: Option<(Arrays, Result<()>)>,
    linear_colors: Vec<[f32; 4]>,
}

impl Default for Batch {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let (scene, looks, actors, textures, placed, buffers) = Default::default();
        Self { id: NEXT.fetch_add(1, Ordering::Relaxed), scene, looks, actors, textures, placed, buffers }
    }
}

impl Batch {
    /// Has a node's particles in the next snapshot. What is refused stays as it was, and the rest still changes.
    pub fn place(&mut self, node: InstanceId, cloud: Cloud, layers: u32, default_look: LookDesc) -> Result<()> {
        if cloud.transform.basis.determinant() == 0.0 {
            self.hide(node);
            return Ok(());
        }
        let (look, look_outcome) = self.look(cloud.look.as_ref(), default_look)?;
        let desc = ActorDesc {
            layers,
            translation: vec3(cloud.transform.origin).as_dvec3().into(),
            basis: mat3(cloud.transform.basis).to_cols_array(),
            color: linear(cloud.color).into(),
            advance: cloud.advance,
            container: cloud.container,
            diffuse: cloud.diffuse,
            ..ActorDesc::new(look)
        };
        let actor = match self.actors.entry(node) {
            Entry::Occupied(known) => {
                self.scene.update_actor(known.get().handle, &desc)?;
                known.into_mut()
            }
            Entry::Vacant(new) => new.insert(KnownActor {
                handle: self.scene.create_actor(&desc)?,
                desc,
                arrays: None,
                linear_colors: Vec::new(),
            }),
        };
        actor.desc = desc;
        match cloud.input {
            Input::Arrays(arrays) => {
                let outcome = actor.push(&self.scene, arrays);
                self.placed.insert(node);
                outcome?;
            }
            Input::Buffers(input) => {
                actor.arrays = None;
                self.scene.push_buffers(actor.handle, &input.particles)?;
                self.placed.insert(node);
                for (buffer, reach) in input.reaches {
                    self.buffers.entry(buffer).and_modify(|size| *size = reach.max(*size)).or_insert(reach);
                }
            }
        }
        look_outcome
    }

    /// Keeps a node's particles and shaders, if it has any here, so that showing it again costs nothing.
    pub fn hide(&mut self, node: InstanceId) {
        let Some(actor) = self.actors.get(&node) else { return };
        if self.scene.update_actor(actor.handle, &ActorDesc { layers: 0, ..actor.desc }).is_ok() {
            self.placed.insert(node);
        }
    }

    /// The handle, and whether the resource's present settings were accepted.
    fn look(&mut self, resource: Option<&LookResource>, default: LookDesc) -> Result<(Look, Result<()>)> {
        let Self { scene, looks, textures, .. } = self;
        let known = match looks.entry(resource.map(|resource| resource.instance_id())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let first = resource.map_or(default, |resource| resource.dyn_bind().default_desc());
                new.insert(KnownLook { handle: scene.create_look(first)?, shading: None, outcome: Ok(()) })
            }
        };
        let mut lend = |texture| *textures.entry(texture).or_insert_with(|| scene.create_lent_texture());
        let update = |resource: &LookResource| {
            let resource = resource.dyn_bind();
            scene.update_look(known.handle, resource.desc(&mut lend)?)?;
            let shading = resource.shading(&mut lend)?;
            if shading != known.shading {
                known.outcome = scene.set_shading(known.handle, shading.as_ref().map(OwnedShading::borrow).as_ref());
                known.shading = shading;
            }
            known.outcome.clone()
        };
        let outcome = resource.map_or(Ok(()), update);
        Ok((known.handle, outcome))
    }

    pub fn is_empty(&self) -> bool {
        self.placed.is_empty()
    }

    /// Drops what has not been placed since the last freeze, and commits the rest.
    pub fn freeze(&mut self) -> Frozen {
        let (scene, placed) = (&self.scene, std::mem::take(&mut self.placed));
        self.actors.retain(|node, actor| placed.contains(node) || scene.destroy_actor(actor.handle).is_err());
        // The scene refuses to destroy what is in use.
        self.looks.retain(|_, look| scene.destroy_look(look.handle).is_err());
        self.textures.retain(|_, texture| scene.destroy_texture(*texture).is_err());
        Frozen {
            id: self.id,
            snapshot: scene.commit(),
            textures: self.textures.iter().map(|(&lent, &texture)| (texture, lent)).collect(),
            buffers: self.buffers.drain().collect(),
        }
    }
}

impl KnownActor {
    fn push(&mut self, scene: &Scene, arrays: Arrays) -> Result<()> {
        match &self.arrays {
            Some((last, outcome)) if last.is_same(&arrays) => return outcome.clone(),
            Some((last, _)) if last.has_same_colors(&arrays) => {}
            _ => self.linear_colors = arrays.linear_colors(),
        }
        let outcome = arrays.particles(&self.linear_colors).and_then(|particles| scene.push(self.handle, &particles));
        if outcome.is_err() && self.arrays.is_none() {
            // The actor may still name buffers, which are no longer lent.
            scene.push(self.handle, &mizzle::Particles::new(&[], 0.0))?;
        }
        self.arrays.insert((arrays, outcome)).1.clone()
    }
}
