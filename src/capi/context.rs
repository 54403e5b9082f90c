//! Contexts: one scene and one renderer on the host's device.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

use super::boundary::{Status, guard, init, mizzle_last_error, read_plain, write, write_sized};
use crate::error::{Error, Result, stale_handle};
use crate::scene::unique_id;
use crate::vulkan::{HostDevice, VulkanRenderer};
use crate::{Limits, Renderer, Scene, Snapshot, Stats, View, ViewDesc};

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

impl Context {
    /// A context with an empty scene and no log.
    pub(crate) fn new(device: Device) -> Self {
        Self::with_log(device, Log::default())
    }

    fn with_log(device: Device, log: Log) -> Self {
        let id = unique_id();
        CONTEXTS.write().insert(id, Arc::new(State { scene: Scene::new(), committed: Mutex::default(), device, log }));
        Self { id }
    }
}

pub(crate) struct State {
    pub scene: Scene,
    pub committed: Mutex<Snapshot>,
    device: Device,
    log: Log,
}

impl State {
    pub(super) fn with_renderer<T>(&self, body: impl FnOnce(&mut VulkanRenderer) -> Result<T>) -> Result<T> {
        match &self.device {
            Device::Host(renderer, _) => body(renderer.lock().as_mut().ok_or_else(|| stale_handle("context"))?),
            Device::Unity(_) => Err(Error::InvalidHandle("context is Unity's; draw with mizzle_unity_prepare".into())),
        }
    }

    pub(super) fn with_views<T>(&self, body: impl FnOnce(&mut dyn Views) -> Result<T>) -> Result<T> {
        match &self.device {
            Device::Host(..) => self.with_renderer(|vulkan| vulkan.with(|renderer| body(renderer))),
            Device::Unity(views) => body(&mut *views.lock()),
        }
    }
}

/// Where a context's pictures go.
pub(crate) enum Device {
    /// The renderer is taken when the context is destroyed, so that no call in flight on another thread frees it later.
    Host(Box<Mutex<Option<VulkanRenderer>>>, Limits),
    /// The renderer is on Unity's render thread, and this stands in for it.
    Unity(Arc<Mutex<dyn Views + Send>>),
}

/// What the C ABI asks of a renderer, recording aside.
pub(crate) trait Views {
    fn create_view(&mut self, desc: &ViewDesc) -> Result<View>;
    fn update_view(&mut self, view: View, desc: &ViewDesc) -> Result<()>;
    fn destroy_view(&mut self, view: View) -> Result<()>;
    fn stats(&mut self, view: View) -> Result<Stats>;
    fn limits(&self) -> Limits;
    /// The context is being destroyed.
    fn close(&mut self) {}
}

impl Views for Renderer {
    fn create_view(&mut self, desc: &ViewDesc) -> Result<View> {
        Self::create_view(self, desc)
    }

    fn update_view(&mut self, view: View, desc: &ViewDesc) -> Result<()> {
        Self::update_view(self, view, desc)
    }

    fn destroy_view(&mut self, view: View) -> Result<()> {
        Self::destroy_view(self, view)
    }

    fn stats(&mut self, view: View) -> Result<Stats> {
        Self::stats(self, view)
    }

    fn limits(&self) -> Limits {
        Self::limits(self)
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
pub(crate) fn with_context(context: Context, body: impl FnOnce(&State) -> Result<()>) -> Status {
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
        let limits = renderer.limits();
        Ok(Context::with_log(Device::Host(Box::new(Mutex::new(Some(renderer))), limits), log))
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
        // An emptied map would keep a node, which leaks when the library is unloaded.
        let mut contexts = CONTEXTS.write();
        *contexts = std::mem::take(&mut *contexts).into_iter().filter(|(id, _)| *id != context.id).collect();
        drop(contexts);
        match &state.device {
            Device::Host(renderer, _) => drop(renderer.lock().take()),
            Device::Unity(views) => views.lock().close(),
        }
        Ok(())
    })
}

/// Gives the limits on this device. `size` is `sizeof *limits`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_context_limits(context: Context, limits: *mut Limits, size: usize) -> Status {
    with_context(context, |state| {
        let known = match &state.device {
            Device::Host(_, limits) => *limits,
            Device::Unity(views) => views.lock().limits(),
        };
        // SAFETY: the host passes its own struct and its size.
        unsafe { write_sized("limits", limits, size, || Ok(known)) }
    })
}
