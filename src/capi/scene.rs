//! Looks, actors and commits. Any thread may call these at any time.

use bytemuck::Zeroable;

use super::boundary::{Status, guard, init, read, write, write_sized};
use super::context::{Context, with_context};
use crate::error::Error;
use crate::{Actor, ActorDesc, FluidLook, FluidPreset, ImpostorLook, Look, SimpleFluidLook};

const ACTOR_CHOICES: &str = "diffuse, container.shape or container.spills";
const FLUID_CHOICES: &str = "blend, color_mixing or write_depth";

/// Fills `desc` with its defaults: water.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_fluid_look_init(desc: *mut FluidLook, size: usize) -> Status {
    // SAFETY: the host passes its own struct and its size.
    unsafe { init(desc, size, FluidLook::default()) }
}

/// Fills `desc` with the settings of a `MizzleFluidPreset`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_fluid_look_preset(desc: *mut FluidLook, size: usize, preset: u32) -> Status {
    let unknown = |_| Error::InvalidArgument(format!("preset is {preset}; give a MizzleFluidPreset"));
    let look = || bytemuck::checked::try_cast::<_, FluidPreset>(preset).map(FluidLook::from).map_err(unknown);
    // SAFETY: the host passes its own struct and its size.
    guard(|| unsafe { write_sized("desc", desc, size, look) })
}

/// Fills `desc` with its defaults: ellipsoids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_impostor_look_init(desc: *mut ImpostorLook, size: usize) -> Status {
    // SAFETY: the host passes its own struct and its size.
    unsafe { init(desc, size, ImpostorLook::default()) }
}

/// Adds a fluid look.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_look_create_fluid(context: Context, desc: *const FluidLook, look: *mut Look) -> Status {
    // SAFETY: the host passes its descriptor and the address of its handle.
    with_context(context, |state| unsafe {
        write("look", look, || state.scene.create_look(read("desc", FLUID_CHOICES, desc)?))
    })
}

/// Adds an impostor look.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_look_create_impostor(
    context: Context,
    desc: *const ImpostorLook,
    look: *mut Look,
) -> Status {
    // SAFETY: the host passes its descriptor and the address of its handle.
    with_context(context, |state| unsafe {
        write("look", look, || state.scene.create_look(read("desc", "shape", desc)?))
    })
}

/// Makes a look of any kind this fluid, from the next commit on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_look_update_fluid(context: Context, look: Look, desc: *const FluidLook) -> Status {
    // SAFETY: the host passes its descriptor.
    with_context(context, |state| state.scene.update_look(look, unsafe { read("desc", FLUID_CHOICES, desc) }?))
}

/// Makes a look of any kind these impostors, from the next commit on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_look_update_impostor(
    context: Context,
    look: Look,
    desc: *const ImpostorLook,
) -> Status {
    // SAFETY: the host passes its descriptor.
    with_context(context, |state| state.scene.update_look(look, unsafe { read("desc", "shape", desc) }?))
}

/// Fills `desc` with its defaults: light blue, with a white outline.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_simple_fluid_look_init(desc: *mut SimpleFluidLook, size: usize) -> Status {
    // SAFETY: the host passes its own struct and its size.
    unsafe { init(desc, size, SimpleFluidLook::default()) }
}

/// Adds a simple fluid look.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_look_create_simple_fluid(
    context: Context,
    desc: *const SimpleFluidLook,
    look: *mut Look,
) -> Status {
    // SAFETY: the host passes its descriptor and the address of its handle.
    with_context(context, |state| unsafe {
        write("look", look, || state.scene.create_look(read("desc", "blend", desc)?))
    })
}

/// Makes a look of any kind this simple fluid, from the next commit on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_look_update_simple_fluid(
    context: Context,
    look: Look,
    desc: *const SimpleFluidLook,
) -> Status {
    // SAFETY: the host passes its descriptor.
    with_context(context, |state| state.scene.update_look(look, unsafe { read("desc", "blend", desc) }?))
}

/// Removes a look. It is refused while an actor has that look.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_look_destroy(context: Context, look: Look) -> Status {
    with_context(context, |state| state.scene.destroy_look(look))
}

/// Fills `desc` with its defaults: white, at the origin, on the first layer, with no look.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_actor_desc_init(desc: *mut ActorDesc, size: usize) -> Status {
    // SAFETY: the host passes its own struct and its size.
    unsafe { init(desc, size, ActorDesc::new(Look::zeroed())) }
}

/// Adds an actor without particles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_actor_create(context: Context, desc: *const ActorDesc, actor: *mut Actor) -> Status {
    // SAFETY: the host passes its descriptor, which holds only numbers, and the address of its handle.
    with_context(context, |state| unsafe {
        write("actor", actor, || state.scene.create_actor(&read("desc", ACTOR_CHOICES, desc)?))
    })
}

/// Replaces an actor's settings from the next commit on. Its particles stay, and are not uploaded again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_actor_update(context: Context, actor: Actor, desc: *const ActorDesc) -> Status {
    // SAFETY: the host passes its descriptor, which holds only numbers.
    with_context(context, |state| state.scene.update_actor(actor, &unsafe { read("desc", ACTOR_CHOICES, desc) }?))
}

/// Removes an actor from the next commit on.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_actor_destroy(context: Context, actor: Actor) -> Status {
    with_context(context, |state| state.scene.destroy_actor(actor))
}

/// Freezes all actors and looks. A frame draws the last commit before its first record call, in every stage and view.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_commit(context: Context) -> Status {
    with_context(context, |state| {
        let mut committed = state.committed.lock();
        *committed = state.scene.commit();
        Ok(())
    })
}
