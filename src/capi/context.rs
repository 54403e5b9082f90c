//! Contexts: one scene and one renderer on the host's device.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

use super::boundary::{Status, guard, init, mizzle_last_error, read_plain, write, write_sized};
use crate::error::{Result, stale_handle};
use crate::scene::unique_id;
use crate::vulkan::{HostDevice, VulkanRenderer};
use crate::{Limits, Scene, Snapshot};

/// A handle to Mizzle on one Vulkan device. Zero is no context.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Context {
    id: u64,
}

/// Takes the result and message of each failed call on a context, on the thread that made the call, with no lock held.
pub type LogCallback = Option<unsafe extern "C" fn(user_data: *mut c_void, status: Status, message: *const c_char)>;

/// What a context is made from.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ContextDesc {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// The host's device, which must outlive the context.
    pub vulkan: HostDevice,
    /// Optional.
    pub log: LogCallback,
    /// Passed to `log`.
    pub log_user_data: *mut c_void,
}

pub(super) struct State {
    pub scene: Scene,
    pub committed: Mutex<Snapshot>,
    /// Taken when the context is destroyed, so that no call in flight on another thread frees it later.
    renderer: Mutex<Option<VulkanRenderer>>,
    limits: Limits,
    log: Log,
}

impl State {
    pub fn with_renderer<T>(&self, body: impl FnOnce(&mut VulkanRenderer) -> Result<T>) -> Result<T> {
        body(self.renderer.lock().as_mut().ok_or_else(|| stale_handle("context"))?)
    }
}

#[derive(Clone, Copy, Default)]
struct Log {
    callback: LogCallback,
    user_data: usize,
}

impl Log {
    fn report(self, status: Status) -> Status {
        if let Some(callback) = self.callback.filter(|_| status != Status::Ok) {
            // SAFETY: the host gave this callback and its data for this use, and the message ends with a zero.
            unsafe { callback(std::ptr::with_exposed_provenance_mut(self.user_data), status, mizzle_last_error()) };
        }
        status
    }
}

static CONTEXTS: RwLock<BTreeMap<u64, Arc<State>>> = RwLock::new(BTreeMap::new());

/// Runs the body of an export that takes a context, and logs its failure.
pub(super) fn with_context(context: Context, body: impl FnOnce(&State) -> Result<()>) -> Status {
    let mut log = Log::default();
    let status = guard(|| {
        let state = CONTEXTS.read().get(&context.id).cloned().ok_or_else(|| stale_handle("context"))?;
        log = state.log;
        body(&state)
    });
    log.report(status)
}

/// Fills `desc` with its defaults. `size` is `sizeof *desc`, as in every init function.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_context_desc_init(desc: *mut ContextDesc, size: usize) -> Status {
    let defaults = ContextDesc {
        size: size_of::<ContextDesc>() as u32,
        vulkan: HostDevice::default(),
        log: None,
        log_user_data: std::ptr::null_mut(),
    };
    // SAFETY: the host passes its own struct and its size.
    unsafe { init(desc, size, defaults) }
}

/// Adopts the host's device. Mizzle never submits to it, waits on it or starts a thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_context_create(desc: *const ContextDesc, context: *mut Context) -> Status {
    let mut log = Log::default();
    let create = || {
        // SAFETY: the descriptor holds only numbers and pointers.
        let desc = unsafe { read_plain("desc", desc) }?;
        log = Log { callback: desc.log, user_data: desc.log_user_data.expose_provenance() };
        // SAFETY: the host vouches for its Vulkan handles.
        let renderer = unsafe { VulkanRenderer::new(&desc.vulkan) }?;
        let (id, limits) = (unique_id(), renderer.limits());
        let state = State {
            scene: Scene::new(),
            committed: Mutex::default(),
            renderer: Mutex::new(Some(renderer)),
            limits,
            log,
        };
        CONTEXTS.write().insert(id, Arc::new(state));
        Ok(Context { id })
    };
    // SAFETY: the host passes the address of its handle.
    let status = guard(|| unsafe { write("context", context, create) });
    log.report(status)
}

/// Frees the context and all its looks, actors and views. Every command buffer that Mizzle recorded into must have
/// finished or been dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_context_destroy(context: Context) -> Status {
    with_context(context, |state| {
        CONTEXTS.write().remove(&context.id);
        state.renderer.lock().take();
        Ok(())
    })
}

/// Gives the limits on this device. `size` is `sizeof *limits`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_context_limits(context: Context, limits: *mut Limits, size: usize) -> Status {
    // SAFETY: the host passes its own struct and its size.
    with_context(context, |state| unsafe { write_sized("limits", limits, size, || Ok(state.limits)) })
}
