//! What Unity calls: the plugin's load and unload, the device's events and the render event.

use std::ffi::c_void;

use parking_lot::Mutex;
use unity_native_plugin_sys::{
    IUnityInterfaces, UnityGfxDeviceEventType, UnityGfxDeviceEventType_kUnityGfxDeviceEventInitialize as INITIALIZE,
    UnityGfxDeviceEventType_kUnityGfxDeviceEventShutdown as SHUTDOWN,
};

use super::device::Device;
use super::interface::{Unity, Vulkan};
use super::outbox;
use super::submit;
use crate::capi::catch;
use crate::error::{Error, Result};

static UNITY: Mutex<Option<Unity>> = Mutex::new(None);
static VULKAN: Mutex<Option<Vulkan>> = Mutex::new(None);
/// Made in the first event that draws. A device that was refused is not tried again.
static DEVICE: Mutex<Option<Result<Device>>> = Mutex::new(None);

/// Unity's Vulkan interface, or why there is none.
pub(super) fn vulkan() -> Result<Vulkan> {
    let unity = UNITY.lock().ok_or_else(|| {
        Error::Unsupported(
            "Unity has not loaded Mizzle as a plugin; tick Load on startup in the library's import settings, and \
             restart the editor"
                .into(),
        )
    })?;
    unity.check_renderer()?;
    VULKAN
        .lock()
        .ok_or_else(|| Error::Unsupported("Unity's Vulkan device has not started; try in a later frame".into()))
}

/// Runs the body of a callback, and leaves its failure for scripts to take.
fn report(body: impl FnOnce() -> Result<()>) {
    if let (Err(error), Some((_, outbox))) = (catch(body), outbox::current()) {
        outbox.lock().report(error);
    }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn UnityPluginLoad(interfaces: *const IUnityInterfaces) {
    report(|| {
        // SAFETY: Unity passes its registry.
        if let Some(unity) = unsafe { Unity::new(interfaces) } {
            if UNITY.lock().replace(unity).is_none() {
                unity.register(Some(device_event));
            }
            // A plugin that is loaded late has missed this.
            device_event(INITIALIZE);
        }
        Ok(())
    });
}

#[unsafe(no_mangle)]
extern "system" fn UnityPluginUnload() {
    report(|| {
        let unity = UNITY.lock().take();
        unity.inspect(|unity| unity.unregister(Some(device_event)));
        // If the device has not been shut down, the GPU may still use our objects, and they can only go with it.
        std::mem::forget(stop());
        Ok(())
    });
}

extern "system" fn device_event(event: UnityGfxDeviceEventType) {
    report(|| {
        if event == INITIALIZE && VULKAN.lock().is_none() {
            let unity = *UNITY.lock();
            *VULKAN.lock() = unity.and_then(Unity::start_vulkan);
        } else if event == SHUTDOWN {
            drop(stop());
        }
        Ok(())
    });
}

fn stop() -> Option<Result<Device>> {
    VULKAN.lock().take();
    outbox::current().inspect(|(_, outbox)| outbox.lock().forget_device());
    DEVICE.lock().take()
}

/// # Safety
/// Unity calls it, as an event that was configured, while the native pointers of the ticket are live.
pub(super) unsafe extern "system" fn render_event(event_id: i32, ticket: *mut c_void) {
    report(|| {
        let (Some(vulkan), Some((_, outbox))) = (*VULKAN.lock(), outbox::current()) else { return Ok(()) };
        let (ticket, draws, mut slot) = (ticket.addr() as u64, event_id == vulkan.draw_event, DEVICE.lock());
        if !draws && !matches!(*slot, Some(Ok(_))) {
            return Ok(());
        }
        // SAFETY: the device is dropped at Unity's shutdown event.
        let device = slot.get_or_insert_with(|| unsafe { Device::new(vulkan) });
        let device = device.as_mut().map_err(|error| error.clone())?;
        device.tidy(&outbox, ticket)?;
        let picture = if draws { outbox.lock().run(ticket)? } else { None };
        if let Some(picture) = picture
            // SAFETY: passed on from the caller.
            && let Some(number) = unsafe { device.draw(&picture) }?
        {
            vulkan.access_queue(Some(queue_event), number);
        }
        device.publish(&outbox)
    });
}

unsafe extern "system" fn queue_event(_: i32, number: *mut c_void) {
    // SAFETY: Unity calls this with the queue lent.
    report(|| unsafe { submit::submit(number.addr() as u64) });
}
