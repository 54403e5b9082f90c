//! A storage buffer of the host's, which the CPU writes.

use ash::vk;
use bytemuck::Pod;
use mizzle::capi::{HostBuffer, LentBuffer};

use super::gpu::Gpu;

pub struct Buffer<'a> {
    gpu: &'a Gpu,
    host: HostBuffer,
    memory: vk::DeviceMemory,
    mapped: *mut u8,
}

impl<'a> Buffer<'a> {
    pub fn new<T: Pod>(gpu: &'a Gpu, values: &[T]) -> Self {
        let (size, usage) = (size_of_val(values) as u64, vk::BufferUsageFlags::STORAGE_BUFFER);
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the buffer is bound to memory made for it.
        let made = unsafe {
            let buffer =
                gpu.device.create_buffer(&vk::BufferCreateInfo::default().size(size).usage(usage), None).unwrap();
            let memory = gpu.allocate(gpu.device.get_buffer_memory_requirements(buffer), visible);
            gpu.device.bind_buffer_memory(buffer, memory, 0).unwrap();
            let mapped = gpu.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()).unwrap().cast();
            Self { gpu, host: HostBuffer { buffer, size, usage }, memory, mapped }
        };
        made.write(values);
        made
    }

    pub fn write<T: Pod>(&self, values: &[T]) {
        assert!(size_of_val(values) as u64 <= self.host.size);
        // SAFETY: the buffer is mapped, idle and at least this long.
        unsafe { self.mapped.copy_from(values.as_ptr().cast(), size_of_val(values)) };
    }

    pub fn lend(&self, name: u64) -> LentBuffer {
        LentBuffer { name, buffer: self.host }
    }
}

impl Drop for Buffer<'_> {
    fn drop(&mut self) {
        // SAFETY: every submission is waited for, so nothing uses these.
        unsafe {
            self.gpu.device.destroy_buffer(self.host.buffer, None);
            self.gpu.device.free_memory(self.memory, None);
        }
    }
}
