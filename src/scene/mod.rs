//! The scene: checked, plain data that any thread may change, and the snapshots that are drawn.

mod actor;
mod buffers;
mod container;
mod look;
mod pack;
mod particles;
mod preset;
mod shading;
mod shapes;
mod simple;
mod soft;
mod srgb;
mod strays;
mod texture;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::UNIX_EPOCH;

use bytemuck::{Pod, Zeroable};
use glam::DAffine3;
use parking_lot::Mutex;

pub use self::actor::ActorDesc;
pub(crate) use self::actor::scales;
pub use self::buffers::{BufferArray, BufferParticles};
pub use self::container::{Container, ContainerShape, MAX_PLANES};
pub use self::look::{Blend, ColorMixing, FluidLook, ImpostorLook, ImpostorShape, LookDesc};
pub(crate) use self::pack::Packed;
pub use self::particles::{Anisotropy, Colors, Particles, Strided};
pub use self::preset::FluidPreset;
pub(crate) use self::shading::Custom;
pub use self::shading::{Function, MAX_SHADING_BYTES, SHADING_TEXTURES, Shading};
pub use self::simple::SimpleFluidLook;
pub use self::soft::*;
pub use self::texture::{MAX_TEXTURE_SIZE, Mip, MipChain, PixelKind, Pixels, Texture};
use crate::error::{Result, ensure, stale_handle};
use crate::rain::{FrozenLenses, Lenses};

/// The most particles in a scene, over all its actors.
pub const MAX_PARTICLES: u32 = 8_000_000;
/// The most actors in a scene.
pub const MAX_ACTORS: u32 = 4096;

/// Copies kept for reuse: one push can be drawn, one committed and one filled at the same time.
const SPARE_COPIES: usize = 2;

/// No id is given out twice in a process, so a stale or foreign handle is always found out. They start from the clock,
/// so that this holds when the library is loaded again.
pub(crate) fn unique_id() -> u64 {
    static NEXT: LazyLock<AtomicU64> =
        LazyLock::new(|| AtomicU64::new(UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64) + 1));
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A handle to a look. Zero is no look.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub struct Look {
    id: u64,
}

/// A handle to an actor: a set of particles with one look and one transform. Zero is no actor.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub struct Actor {
    id: u64,
}

/// Actors and looks. All methods may be called from any thread, and a refused call changes nothing.
#[derive(Debug, Default)]
pub struct Scene {
    state: Mutex<State>,
    /// Its lock is taken after that of `state`, if both are.
    pub(crate) lenses: Lenses,
}

#[derive(Debug, Default)]
struct State {
    looks: BTreeMap<Look, LookDesc>,
    shadings: BTreeMap<Look, Arc<Custom>>,
    actors: BTreeMap<Actor, Entry>,
    textures: Arc<Textures>,
    pushed: usize,
}

/// Each texture's pixels, or none if the host lends an image.
type Textures = BTreeMap<Texture, Option<Arc<MipChain>>>;

#[derive(Debug)]
struct Entry {
    desc: ActorDesc,
    /// Its transform at the last commit.
    committed: Option<DAffine3>,
    particles: Arc<Packed>,
    /// Earlier pushes, whose memory is reused once no snapshot holds them.
    spares: Vec<Arc<Packed>>,
}

/// All actors and looks as they were at a commit. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// Differs between any two commits.
    pub(crate) id: u64,
    pub(crate) actors: Arc<[FrozenActor]>,
    pub(crate) textures: Arc<Textures>,
    pub(crate) lenses: FrozenLenses,
}

#[derive(Debug)]
pub(crate) struct FrozenActor {
    pub handle: Actor,
    pub desc: ActorDesc,
    /// Its transform at the commit before.
    pub previous: DAffine3,
    /// The [`scales`] of its basis.
    pub scales: (f64, Option<f64>),
    pub look: LookDesc,
    pub custom: Option<Arc<Custom>>,
    pub particles: Arc<Packed>,
}

impl FrozenActor {
    /// Whether its particles are a fluid's foam, spray and bubbles.
    pub fn is_diffuse(&self) -> bool {
        self.desc.diffuse && matches!(self.look, LookDesc::Fluid(_))
    }

    /// Whether the GPU finds the particles' anisotropy.
    pub fn finds_shapes(&self) -> bool {
        let wanted = matches!(&self.look, LookDesc::Fluid(look) if look.auto_anisotropy);
        wanted && !self.desc.diffuse && self.particles.count() > 0 && !self.particles.has_shapes()
    }

    /// Whether the particles have anisotropy, pushed or found.
    pub fn has_shapes(&self) -> bool {
        self.particles.has_shapes() || self.finds_shapes()
    }
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a look.
    pub fn create_look(&self, desc: impl Into<LookDesc>) -> Result<Look> {
        let desc = desc.into();
        desc.check()?;
        let (mut state, look) = (self.state.lock(), Look { id: unique_id() });
        state.check_texture("look.texture", desc.texture())?;
        state.looks.insert(look, desc);
        Ok(look)
    }

    /// Replaces a look's settings, and its kind if that differs. Its shading stays if the new kind can have one.
    pub fn update_look(&self, look: Look, desc: impl Into<LookDesc>) -> Result<()> {
        let desc = desc.into();
        desc.check()?;
        let mut state = self.state.lock();
        state.check_texture("look.texture", desc.texture())?;
        *state.looks.get_mut(&look).ok_or_else(|| stale_handle("look"))? = desc;
        if !desc.takes_shading() {
            state.shadings.remove(&look);
        }
        Ok(())
    }

    /// Shades an impostor or fluid look with the host's function, or again with Mizzle's own. Faulty source is refused
    /// with the compiler's message and line.
    pub fn set_shading(&self, look: Look, shading: Option<&Shading>) -> Result<()> {
        let last = self.state.lock().shadings.get(&look).cloned();
        // The source is compiled outside the lock.
        let custom = shading.map(|shading| Custom::new(shading, last.as_deref())).transpose()?;
        let mut state = self.state.lock();
        let desc = state.looks.get(&look).ok_or_else(|| stale_handle("look"))?;
        let Some(custom) = custom else {
            state.shadings.remove(&look);
            return Ok(());
        };
        ensure!(
            desc.takes_shading(),
            InvalidArgument,
            "look is neither impostors nor a full fluid; only those take a shading function"
        );
        custom.textures.iter().try_for_each(|&texture| state.check_texture("shading.textures", texture))?;
        state.shadings.insert(look, Arc::new(custom));
        Ok(())
    }

    /// Removes a look that no actor has.
    pub fn destroy_look(&self, look: Look) -> Result<()> {
        let mut state = self.state.lock();
        let users = state.actors.values().filter(|entry| entry.desc.look == look).count();
        ensure!(
            users == 0,
            InvalidArgument,
            "look is used by {users} actor(s); destroy them or change their look first"
        );
        state.shadings.remove(&look);
        state.looks.remove(&look).map(drop).ok_or_else(|| stale_handle("look"))
    }

    /// Adds a texture of these pixels, and makes its mips.
    pub fn create_texture(&self, pixels: &Pixels) -> Result<Texture> {
        Ok(self.add_texture(Some(Arc::new(MipChain::new(pixels)?))))
    }

    /// Adds a texture that is an image of the host's, which each frame lends in [`Images::textures`](crate::Images).
    pub fn create_lent_texture(&self) -> Texture {
        self.add_texture(None)
    }

    fn add_texture(&self, pixels: Option<Arc<MipChain>>) -> Texture {
        let texture = Texture { id: unique_id() };
        Arc::make_mut(&mut self.state.lock().textures).insert(texture, pixels);
        texture
    }

    /// Removes a texture that no look or lens has.
    pub fn destroy_texture(&self, texture: Texture) -> Result<()> {
        let mut state = self.state.lock();
        ensure!(state.textures.contains_key(&texture), InvalidHandle, "{}", stale_handle("texture"));
        let used = state.looks.values().any(|look| look.texture() == texture)
            || state.shadings.values().any(|custom| custom.textures.contains(&texture))
            || self.lenses.uses(texture);
        ensure!(!used, InvalidArgument, "texture is used by a look or a lens; change or destroy that first");
        Arc::make_mut(&mut state.textures).remove(&texture);
        Ok(())
    }

    /// Runs `body` if the texture is live or none, and keeps it from being destroyed meanwhile.
    pub(crate) fn with_texture<T>(&self, name: &str, texture: Texture, body: impl FnOnce() -> Result<T>) -> Result<T> {
        let state = self.state.lock();
        state.check_texture(name, texture)?;
        body()
    }

    /// Adds an actor without particles.
    pub fn create_actor(&self, desc: &ActorDesc) -> Result<Actor> {
        let mut state = self.state.lock();
        state.check_actor(desc)?;
        ensure!(
            state.actors.len() < MAX_ACTORS as usize,
            LimitExceeded,
            "the scene has {MAX_ACTORS} actors, which is the limit; destroy or merge some"
        );
        let actor = Actor { id: unique_id() };
        state
            .actors
            .insert(actor, Entry { desc: *desc, committed: None, particles: Arc::default(), spares: Vec::new() });
        Ok(actor)
    }

    /// Replaces an actor's settings and keeps its particles.
    pub fn update_actor(&self, actor: Actor, desc: &ActorDesc) -> Result<()> {
        let mut state = self.state.lock();
        state.check_actor(desc)?;
        state.entry(actor)?.desc = *desc;
        Ok(())
    }

    /// Removes an actor. Snapshots that hold it still draw it.
    pub fn destroy_actor(&self, actor: Actor) -> Result<()> {
        let mut state = self.state.lock();
        let entry = state.actors.remove(&actor).ok_or_else(|| stale_handle("actor"))?;
        state.pushed -= entry.particles.pushed();
        Ok(())
    }

    /// Replaces an actor's particles with a copy of these. Bad particles are skipped and counted.
    pub fn push(&self, actor: Actor, particles: &Particles) -> Result<()> {
        particles.check()?;
        let mut packed = {
            let mut state = self.state.lock();
            state.total_with(actor, particles.pushed())?;
            state.entry(actor)?.take_spare()
        };
        // The copy is made outside the lock, so that actors can be pushed side by side.
        packed.fill(particles)?;

        let mut state = self.state.lock();
        state.pushed = state.total_with(actor, packed.pushed())?;
        let entry = state.entry(actor)?;
        let replaced = std::mem::replace(&mut entry.particles, Arc::new(packed));
        entry.spares.retain(|spare| spare.pushed() <= 4 * particles.pushed());
        if entry.spares.len() < SPARE_COPIES && replaced.pushed() <= 4 * particles.pushed() {
            entry.spares.push(replaced);
        }
        Ok(())
    }

    /// Replaces an actor's particles with those in buffers that each frame lends in [`Frame::buffers`](crate::Frame).
    pub fn push_buffers(&self, actor: Actor, particles: &BufferParticles) -> Result<()> {
        particles.check()?;
        let mut state = self.state.lock();
        state.pushed = state.total_with(actor, particles.count as usize)?;
        let entry = state.entry(actor)?;
        (entry.particles, entry.spares) = (Arc::new(particles.outline()), Vec::new());
        Ok(())
    }

    /// Freezes all actors and looks. No particle is copied.
    pub fn commit(&self) -> Snapshot {
        let state = &mut *self.state.lock();
        let freeze = |(&handle, entry): (&Actor, &mut Entry)| FrozenActor {
            handle,
            desc: entry.desc,
            previous: entry.committed.replace(entry.desc.transform()).unwrap_or(entry.desc.transform()),
            scales: scales(entry.desc.basis()),
            look: state.looks[&entry.desc.look],
            custom: state.shadings.get(&entry.desc.look).cloned(),
            particles: entry.particles.clone(),
        };
        Snapshot {
            id: unique_id(),
            actors: state.actors.iter_mut().map(freeze).collect(),
            textures: state.textures.clone(),
            lenses: self.lenses.freeze(),
        }
    }
}

impl State {
    fn entry(&mut self, actor: Actor) -> Result<&mut Entry> {
        self.actors.get_mut(&actor).ok_or_else(|| stale_handle("actor"))
    }

    fn check_texture(&self, name: &str, texture: Texture) -> Result<()> {
        if texture == Texture::default() || self.textures.contains_key(&texture) {
            Ok(())
        } else {
            Err(stale_handle(name))
        }
    }

    fn check_actor(&self, desc: &ActorDesc) -> Result<()> {
        self.looks.get(&desc.look).ok_or_else(|| stale_handle("actor.look"))?;
        desc.check()
    }

    /// The scene's particle count if the actor had `count` of them.
    fn total_with(&mut self, actor: Actor, count: usize) -> Result<usize> {
        let total = self.pushed - self.entry(actor)?.particles.pushed() + count;
        ensure!(
            total <= MAX_PARTICLES as usize,
            LimitExceeded,
            "particles would bring the scene to {total} particles, but the limit is {MAX_PARTICLES}; push fewer"
        );
        Ok(total)
    }
}

impl Entry {
    fn take_spare(&mut self) -> Packed {
        let unused = self.spares.iter().position(|spare| Arc::strong_count(spare) == 1);
        unused.and_then(|index| Arc::into_inner(self.spares.swap_remove(index))).unwrap_or_default()
    }
}
