//! Lenses and their rain. Any thread may call these at any time; each shows from the next commit on.

use super::boundary::{Status, init, read, read_plain, write};
use super::context::{Context, with_context};
use super::particles::ParticleArrays;
use crate::{Lens, LensDesc};

const CHOICES: &str = "space or upside_down";

/// Fills `desc` with its defaults: no rain. Setting `amount` is enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_lens_desc_init(desc: *mut LensDesc, size: usize) -> Status {
    // SAFETY: the host passes its own struct and its size.
    unsafe { init(desc, size, LensDesc::default()) }
}

/// Adds a dry lens. Views that name it draw its rain in the screen stage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_lens_create(context: Context, desc: *const LensDesc, lens: *mut Lens) -> Status {
    // SAFETY: the host passes its descriptor and the address of its handle.
    with_context(context, |state| unsafe {
        write("lens", lens, || state.scene.create_lens(&read("desc", CHOICES, desc)?))
    })
}

/// Replaces a lens's settings from the next commit on. The water on it stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_lens_update(context: Context, lens: Lens, desc: *const LensDesc) -> Status {
    // SAFETY: the host passes its descriptor.
    with_context(context, |state| state.scene.update_lens(lens, &unsafe { read("desc", CHOICES, desc) }?))
}

/// Removes a lens from the next commit on. After that, the screen stage of a view that names it is refused.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_lens_destroy(context: Context, lens: Lens) -> Status {
    with_context(context, |state| state.scene.destroy_lens(lens))
}

/// Lets time pass on a lens. Call it once a frame before the commit, however many views name the lens.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_lens_advance(context: Context, lens: Lens, seconds: f64) -> Status {
    with_context(context, |state| state.scene.advance_lens(lens, seconds))
}

/// Throws water at a point, right and up from the middle of the picture. All three are in picture heights: `x` from
/// -2 to 2, `y` from -1 to 1 and `radius` from 0.01 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_lens_splash(context: Context, lens: Lens, x: f32, y: f32, radius: f32) -> Status {
    with_context(context, |state| state.scene.splash_lens(lens, x, y, radius))
}

/// Replaces the host's own drops on a lens from the next commit on. They lie in the lens's `space`, and stay as they
/// are until the next push. Positions, radii, rotations, the alpha of colours and `active` are read, and copied before
/// the call returns. Drops that hold a NaN, an infinity or a radius of zero or less are skipped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_lens_push(context: Context, lens: Lens, drops: *const ParticleArrays) -> Status {
    with_context(context, |state| {
        // SAFETY: the descriptor holds only numbers and pointers, and the host vouches for its arrays during the call.
        let drops = unsafe { read_plain("drops", drops)?.borrow() }?;
        state.scene.push_drops(lens, &drops)
    })
}
