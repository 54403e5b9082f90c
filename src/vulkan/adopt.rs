//! Makes a wgpu device out of the host's.

use std::fmt::Display;
use std::sync::Arc;

use ash::vk;
use wgpu_hal::vulkan as hal;

use super::link::Link;
use super::{Adopted, Fault, HostDevice, table};
use crate::Renderer;
use crate::error::{Error, Result};

/// Without a drop callback, wgpu-hal would destroy the host's object.
pub(super) fn borrowed() -> Option<wgpu_hal::DropCallback> {
    Some(Box::new(|| ()))
}

fn unsupported(cause: impl Display) -> Error {
    Error::Unsupported(format!("vulkan.device cannot be used: {cause}"))
}

/// # Safety
/// The link was made from `host`, and is current whenever the result is used or dropped.
pub(super) unsafe fn adopt(host: &HostDevice, link: &Link) -> Result<Adopted> {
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
        let raw = ash::Instance::load(&functions, host.instance);
        let raw_device = ash::Device::load(raw.fp_v1_0(), host.device);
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
            .expose_adapter(host.physical_device)
            .ok_or_else(|| unsupported("wgpu does not support its GPU"))?;
        (wgpu::Instance::from_hal::<hal::Api>(instance), exposed, raw_device)
    };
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
            host.queue_family_index,
            0,
        );
        adapter.create_device_from_hal(open.map_err(unsupported)?, &desc).map_err(unsupported)?
    };

    let fault = Fault::default();
    let (errors, losses) = (fault.clone(), fault.clone());
    device.on_uncaptured_error(Arc::new(move |error| {
        errors.lock().get_or_insert_with(|| match error {
            wgpu::Error::OutOfMemory { .. } => {
                Error::OutOfMemory("the device is out of memory; free some, or draw less".into())
            }
            other => Error::Internal(format!("a fault in Mizzle, please report it: {other}")),
        });
    }));
    device.set_device_lost_callback(move |_, cause| {
        *losses.lock() = Some(Error::DeviceLost(format!("the device was lost ({cause}); destroy the context")));
    });
    Ok(Adopted { renderer: Renderer::new(&device)?, device, queue, fault })
}
