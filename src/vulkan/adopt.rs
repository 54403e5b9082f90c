//! Makes a wgpu device out of the host's.

use std::fmt::Display;
use std::sync::Arc;

use ash::vk;
use wgpu_hal::vulkan as hal;

use super::link::Link;
use super::{Adopted, Fault, table};
use crate::Renderer;
use crate::error::{Error, Result};

/// Without a drop callback, wgpu-hal would destroy the host's object.
pub(super) fn borrowed() -> Option<wgpu_hal::DropCallback> {
    Some(Box::new(|| ()))
}

fn unsupported(cause: impl Display) -> Error {
    Error::Unsupported(format!("vulkan.device cannot be used: {cause}"))
}

thread_local! {
    /// When wgpu reports an error, std leaves a function of this library for the thread's end, without the C library
    /// keeping it loaded until then. For a thread-local value with a destructor, it does.
    static STAY_LOADED: String = const { String::new() };
}

/// # Safety
/// The link is current, also whenever the result is used or dropped.
pub(super) unsafe fn adopt(link: &Link) -> Result<Adopted> {
    // SAFETY: passed on from the caller.
    let adopted = unsafe { open(link) };
    let cause = link.failures.take();
    adopted.map_err(|error| cause.unwrap_or(error))
}

/// # Safety
/// As for [`adopt`].
unsafe fn open(link: &Link) -> Result<Adopted> {
    let mut extensions = vec![ash::khr::get_physical_device_properties2::NAME];
    let mut flags = wgpu::InstanceFlags::ALLOW_UNDERLYING_NONCOMPLIANT_ADAPTER;
    if link.debug_utils.is_some() {
        extensions.push(ash::ext::debug_utils::NAME);
    } else {
        flags |= wgpu::InstanceFlags::DISCARD_HAL_LABELS;
    }
    let functions = ash::StaticFn { get_instance_proc_addr: table::get_instance_proc_addr };
    // SAFETY: the handles are the host's live ones, the table describes them truly, and wgpu does not own them.
    let (instance, exposed, raw_device) = unsafe {
        let raw = ash::Instance::load(&functions, link.instance.handle());
        let raw_device = ash::Device::load(raw.fp_v1_0(), link.device.handle());
        let entry = ash::Entry::from_static_fn(functions);
        let swapchains = wgpu::VulkanSwapchainKind::Native;
        let instance = hal::Instance::from_raw(
            entry,
            raw,
            vk::API_VERSION_1_1,
            0,
            None,
            extensions,
            flags,
            Default::default(),
            false,
            swapchains,
            None,
            borrowed(),
        )
        .map_err(unsupported)?;
        let exposed = instance
            .expose_adapter(link.physical_device)
            .ok_or_else(|| unsupported("wgpu does not support its GPU"))?;
        (instance, exposed, raw_device)
    };
    // By default wgpu would check each indirect call with a dispatch of its own, though our shaders bound them.
    let mut instance = wgpu::wgc::instance::Instance::from_hal_instance::<hal::Api>("mizzle".into(), instance);
    Arc::get_mut(&mut instance).expect("it is not yet shared").flags = flags;
    let instance = wgpu::Instance::from_core(instance);
    // SAFETY: the adapter is of this instance.
    let adapter = unsafe { instance.create_adapter_from_hal(exposed) };
    let desc = wgpu::DeviceDescriptor {
        memory_hints: wgpu::MemoryHints::MemoryUsage,
        ..Renderer::device_descriptor(&adapter)
    };
    // SAFETY: the device is of this adapter, and every feature that the table lets through is enabled on it.
    let (device, queue) = unsafe {
        let open = adapter.as_hal::<hal::Api>().ok_or_else(|| unsupported("it is not Vulkan"))?.device_from_raw(
            raw_device,
            borrowed(),
            &[],
            desc.required_features,
            &desc.required_limits,
            &desc.memory_hints,
            link.queue_family_index,
            0,
        );
        adapter.create_device_from_hal(open.map_err(unsupported)?, &desc).map_err(unsupported)?
    };

    let fault = Fault::default();
    let (errors, losses) = (fault.clone(), fault.clone());
    device.on_uncaptured_error(Arc::new(move |error| {
        _ = STAY_LOADED.try_with(|_| ());
        errors.lock().get_or_insert_with(|| match error {
            wgpu::Error::OutOfMemory { .. } => {
                Error::OutOfMemory("the device is out of memory; free some, or draw less".into())
            }
            other => Error::Internal(format!("a fault in Mizzle, please report it: {other}")),
        });
    }));
    device.set_device_lost_callback(move |_, cause| {
        *losses.lock() = Some(Error::Internal(format!("a fault in Mizzle, please report it: {cause}")));
    });
    let renderer = Renderer::new(&device)?;
    let error = fault.lock().take();
    error.map_or(Ok(Adopted { renderer, device, queue, fault, broken: false }), Err)
}
