//! Notes which Vulkan call has failed. wgpu tells only that something has, takes most failures for the loss of the
//! device, and panics or leaks on some.

use std::cell::Cell;
use std::ffi::c_void;

use ash::vk;

use super::link::Link;
use super::table::erase;
use crate::error::Error;

#[derive(Default)]
pub(super) struct Failures {
    /// The first since it was last taken. A lost device stays.
    first: Cell<Option<(&'static str, vk::Result)>>,
    /// Whether wgpu has been given a null handle in place of a failure.
    hidden: Cell<bool>,
}

impl Failures {
    pub fn note(&self, call: &'static str, result: vk::Result) -> vk::Result {
        // wgpu takes another pool.
        let routine = matches!(result, vk::Result::ERROR_FRAGMENTED_POOL | vk::Result::ERROR_OUT_OF_POOL_MEMORY);
        if result == vk::Result::ERROR_DEVICE_LOST || result.as_raw() < 0 && !routine && self.first.get().is_none() {
            self.first.set(Some((call, result)));
        }
        result
    }

    pub fn loss(&self) -> Option<Error> {
        let (call, _) = self.first.get().filter(|&(_, result)| result == vk::Result::ERROR_DEVICE_LOST)?;
        Some(Error::DeviceLost(format!("{call} found the device lost; destroy the context")))
    }

    /// The first failure. wgpu may have got around it, unless it was hidden.
    pub fn take(&self) -> Option<Error> {
        use vk::Result as Code;
        self.loss().or_else(|| {
            self.first.take().map(|(call, result)| match result {
                Code::ERROR_OUT_OF_HOST_MEMORY
                | Code::ERROR_OUT_OF_DEVICE_MEMORY
                | Code::ERROR_TOO_MANY_OBJECTS
                | Code::ERROR_MEMORY_MAP_FAILED
                | Code::ERROR_FRAGMENTATION => {
                    Error::OutOfMemory(format!("{call} gave {result:?}; free some memory or draw less, and try again"))
                }
                _ => Error::Internal(format!("the driver refused {call} with {result:?}; please report it")),
            })
        })
    }

    /// Whether an object may be null, so that no call may name it.
    pub fn has_hidden(&self) -> bool {
        self.hidden.get()
    }

    pub fn take_hidden(&self) -> bool {
        self.hidden.take()
    }
}

type Pointer = *const c_void;

/// Declares functions that call the host's and note its result.
macro_rules! noted {
    ($($name:literal $function:ident($($argument:ident: $type:ty),*) $(=> $wrap:ident $made:ident)?;)*) => {
        $(unsafe extern "system" fn $function(device: vk::Device, $($argument: $type),*) -> vk::Result {
            // SAFETY: the link is current, and the arguments are wgpu's.
            unsafe {
                let link = Link::current();
                let call = || link.failures.note($name, (link.device.fp_v1_0().$function)(device, $($argument as _),*));
                $(let call = || $wrap(&link.failures, $made, call);)?
                call()
            }
        })*

        pub(super) fn find(name: &[u8]) -> vk::PFN_vkVoidFunction {
            match str::from_utf8(name).ok()? {
                $($name => erase!($function),)*
                _ => None,
            }
        }
    };
}

noted! {
    "vkAllocateMemory" allocate_memory(info: Pointer, allocator: Pointer, made: *mut u64);
    "vkCreateBuffer" create_buffer(info: Pointer, allocator: Pointer, made: *mut u64);
    "vkCreateImage" create_image(info: Pointer, allocator: Pointer, made: *mut u64);
    "vkCreateImageView" create_image_view(info: Pointer, allocator: Pointer, made: *mut u64) => hiding made;
    "vkCreateSampler" create_sampler(info: Pointer, allocator: Pointer, made: *mut u64);
    "vkCreateQueryPool" create_query_pool(info: Pointer, allocator: Pointer, made: *mut u64);
    "vkCreateDescriptorPool" create_descriptor_pool(info: Pointer, allocator: Pointer, made: *mut u64);
    "vkCreatePipelineLayout" create_pipeline_layout(info: Pointer, allocator: Pointer, made: *mut u64);
    "vkCreateShaderModule" create_shader_module(info: Pointer, allocator: Pointer, made: *mut u64) => hiding made;
    "vkCreateRenderPass" create_render_pass(info: Pointer, allocator: Pointer, made: *mut u64) => hiding made;
    "vkCreateFramebuffer" create_framebuffer(info: Pointer, allocator: Pointer, made: *mut u64) => hiding made;
    "vkAllocateDescriptorSets" allocate_descriptor_sets(info: Pointer, made: *mut u64);
    "vkBindBufferMemory" bind_buffer_memory(buffer: vk::Buffer, memory: vk::DeviceMemory, offset: u64);
    "vkBindImageMemory" bind_image_memory(image: vk::Image, memory: vk::DeviceMemory, offset: u64);
    "vkMapMemory" map_memory(
        memory: vk::DeviceMemory, offset: u64, size: u64, flags: vk::MemoryMapFlags, mapped: *mut *mut c_void
    );
}

/// For the calls whose failure makes wgpu panic or leak. It is given a null handle, and what it records is dropped.
///
/// # Safety
/// `made` is writable.
pub(super) unsafe fn hiding(failures: &Failures, made: *mut u64, create: impl FnOnce() -> vk::Result) -> vk::Result {
    if failures.has_hidden() || create() != vk::Result::SUCCESS {
        failures.hidden.set(true);
        // SAFETY: by the contract.
        unsafe { made.write(0) };
    }
    vk::Result::SUCCESS
}
