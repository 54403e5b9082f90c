//! Lends the host's buffers to wgpu for one record call.

use ash::vk;
use wgpu_hal::vulkan as hal;

use super::HostBuffer;
use crate::error::{Result, ensure};

/// # Safety
/// Each buffer is as [`import`] needs it.
pub(super) unsafe fn import_all(device: &wgpu::Device, lent: &[(u64, HostBuffer)]) -> Result<Vec<(u64, wgpu::Buffer)>> {
    // SAFETY: passed on from the caller.
    lent.iter().map(|(name, buffer)| Ok((*name, unsafe { import(device, *name, buffer) }?))).collect()
}

/// # Safety
/// The buffer is null, or is of this device and as its description says.
unsafe fn import(device: &wgpu::Device, name: u64, host: &HostBuffer) -> Result<wgpu::Buffer> {
    ensure!(
        host.buffer != vk::Buffer::null(),
        InvalidArgument,
        "buffers holds a null buffer as {name}; give a live one"
    );
    ensure!(
        host.usage.contains(vk::BufferUsageFlags::STORAGE_BUFFER),
        Unsupported,
        "the buffer {name} in buffers lacks VK_BUFFER_USAGE_STORAGE_BUFFER_BIT; create it with that usage"
    );
    let size = host.size.min(device.limits().max_buffer_size) & !3;
    let desc =
        wgpu::BufferDescriptor { label: None, size, usage: wgpu::BufferUsages::STORAGE, mapped_at_creation: false };
    // SAFETY: the descriptor is true of the buffer, and wgpu does not own it.
    Ok(unsafe {
        let raw = hal::Buffer::from_raw_externally_owned(host.buffer, Box::new(|| ()));
        device.create_buffer_from_hal::<hal::Api>(raw, &desc)
    })
}
