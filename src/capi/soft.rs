//! The look of soft particles. Any thread may call these at any time.

use super::boundary::{Status, init, read, write};
use super::context::{Context, with_context};
use crate::{Look, SoftLook};

const CHOICES: &str = "blend, flipbook_blending or lit";

/// Fills `desc` with its defaults: soft white puffs, unlit and alpha-blended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_soft_look_init(desc: *mut SoftLook, size: usize) -> Status {
    // SAFETY: the host passes its own struct and its size.
    unsafe { init(desc, size, SoftLook::default()) }
}

/// Adds a look of soft particles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_look_create_soft(context: Context, desc: *const SoftLook, look: *mut Look) -> Status {
    // SAFETY: the host passes its descriptor and the address of its handle.
    with_context(context, |state| unsafe {
        write("look", look, || state.scene.create_look(read("desc", CHOICES, desc)?))
    })
}

/// Makes a look of any kind these soft particles, from the next commit on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_look_update_soft(context: Context, look: Look, desc: *const SoftLook) -> Status {
    // SAFETY: the host passes its descriptor.
    with_context(context, |state| state.scene.update_look(look, unsafe { read("desc", CHOICES, desc) }?))
}
