//! The `vkGetInstanceProcAddr` that Mizzle is given. It counts some of the calls that Mizzle makes on each thread.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::sync::OnceLock;

use ash::vk;

use super::gpu::ENTRY;

type Function = unsafe extern "system" fn();
type Pointer = *const c_void;

#[derive(Debug, Default)]
pub struct Calls {
    counts: BTreeMap<&'static str, i64>,
    pub labels: Vec<String>,
    /// The cache of each pipeline that was built.
    pub caches: Vec<u64>,
}

impl Calls {
    /// The number of calls whose names begin so.
    pub fn count(&self, prefix: &str) -> i64 {
        self.counts.iter().filter(|(name, _)| name.starts_with(prefix)).map(|(_, count)| count).sum()
    }
}

thread_local! {
    static CALLS: RefCell<Calls> = RefCell::default();
}

/// The calls that Mizzle makes on this thread during `body`.
pub fn watch(body: impl FnOnce()) -> Calls {
    CALLS.take();
    body();
    CALLS.take()
}

/// Each hook forwards to the loader's trampoline, which serves every device.
macro_rules! hooks {
    ($($name:ident($($argument:ident: $kind:ty),*) $(-> $result:ty)? $(=> $note:expr)?;)*) => {
        fn hook(name: &CStr, trampoline: Option<Function>) -> Option<Function> {
            $(if name.to_bytes() == stringify!($name).as_bytes() {
                type Typed = unsafe extern "system" fn($($kind),*) $(-> $result)?;
                static NEXT: OnceLock<Function> = OnceLock::new();
                unsafe extern "system" fn forward($($argument: $kind),*) $(-> $result)? {
                    CALLS.with_borrow_mut(|calls| *calls.counts.entry(stringify!($name)).or_default() += 1);
                    $($note;)?
                    // SAFETY: this is the function's signature, and the arguments are the caller's.
                    unsafe { transmute::<Function, Typed>(*NEXT.get().unwrap())($($argument),*) }
                }
                _ = NEXT.set(trampoline?);
                // SAFETY: Vulkan hands out every function under this one type.
                return Some(unsafe { transmute::<Typed, Function>(forward) });
            })*
            None
        }
    };
}

hooks! {
    vkCmdPipelineBarrier(
        commands: Pointer, from: u32, to: u32, flags: u32,
        memory_count: u32, memory: Pointer, buffer_count: u32, buffers: Pointer, image_count: u32, images: Pointer
    );
    vkCmdBindPipeline(commands: Pointer, point: i32, pipeline: u64);
    vkCmdCopyBuffer(commands: Pointer, from: u64, to: u64, count: u32, regions: Pointer);
    vkCmdBeginDebugUtilsLabelEXT(commands: Pointer, label: Pointer) => note_label(label);
    vkCmdEndDebugUtilsLabelEXT(commands: Pointer);
    vkCreateComputePipelines(
        device: Pointer, cache: u64, count: u32, infos: Pointer, allocator: Pointer, made: Pointer
    ) -> i32 => note_cache(cache);
    vkCreateGraphicsPipelines(
        device: Pointer, cache: u64, count: u32, infos: Pointer, allocator: Pointer, made: Pointer
    ) -> i32 => note_cache(cache);
    vkQueueSubmit(queue: Pointer, count: u32, submits: Pointer, fence: u64) -> i32;
    vkQueueWaitIdle(queue: Pointer) -> i32;
    vkDeviceWaitIdle(device: Pointer) -> i32;
    vkWaitForFences(device: Pointer, count: u32, fences: Pointer, all: u32, timeout: u64) -> i32;
    vkAllocateMemory(device: Pointer, info: Pointer, allocator: Pointer, made: Pointer) -> i32;
    vkFreeMemory(device: Pointer, memory: u64, allocator: Pointer);
    vkCreateBuffer(device: Pointer, info: Pointer, allocator: Pointer, made: Pointer) -> i32;
    vkDestroyBuffer(device: Pointer, buffer: u64, allocator: Pointer);
    vkCreateImage(device: Pointer, info: Pointer, allocator: Pointer, made: Pointer) -> i32;
    vkDestroyImage(device: Pointer, image: u64, allocator: Pointer);
    vkCreateImageView(device: Pointer, info: Pointer, allocator: Pointer, made: Pointer) -> i32;
    vkDestroyImageView(device: Pointer, view: u64, allocator: Pointer);
    vkCreateFramebuffer(device: Pointer, info: Pointer, allocator: Pointer, made: Pointer) -> i32;
    vkDestroyFramebuffer(device: Pointer, framebuffer: u64, allocator: Pointer);
    vkCreateDescriptorPool(device: Pointer, info: Pointer, allocator: Pointer, made: Pointer) -> i32;
    vkDestroyDescriptorPool(device: Pointer, pool: u64, allocator: Pointer);
}

fn note_cache(cache: u64) {
    CALLS.with_borrow_mut(|calls| calls.caches.push(cache));
}

fn note_label(label: Pointer) {
    // SAFETY: the caller of the hook passed a label, whose name ends with a zero.
    let name = unsafe { CStr::from_ptr((*label.cast::<vk::DebugUtilsLabelEXT>()).p_label_name) };
    CALLS.with_borrow_mut(|calls| calls.labels.push(name.to_string_lossy().into_owned()));
}

static GET_DEVICE_PROC_ADDR: OnceLock<vk::PFN_vkGetDeviceProcAddr> = OnceLock::new();

thread_local! {
    static INSTANCE: std::cell::Cell<vk::Instance> = const { std::cell::Cell::new(vk::Instance::null()) };
}

unsafe extern "system" fn get_device_proc_addr(device: vk::Device, name: *const c_char) -> Option<Function> {
    // SAFETY: the arguments are the caller's, who has just asked the device's instance for this function.
    unsafe {
        let direct = GET_DEVICE_PROC_ADDR.get()?(device, name)?;
        hook(CStr::from_ptr(name), ENTRY.get_instance_proc_addr(INSTANCE.get(), name)).or(Some(direct))
    }
}

pub unsafe extern "system" fn get_instance_proc_addr(instance: vk::Instance, name: *const c_char) -> Option<Function> {
    // SAFETY: the arguments are the caller's, and each function is cast to its own type.
    unsafe {
        let (real, name) = (ENTRY.get_instance_proc_addr(instance, name)?, CStr::from_ptr(name));
        if name == c"vkGetDeviceProcAddr" {
            INSTANCE.set(instance);
            _ = GET_DEVICE_PROC_ADDR.set(transmute::<Function, vk::PFN_vkGetDeviceProcAddr>(real));
            return Some(transmute::<vk::PFN_vkGetDeviceProcAddr, Function>(get_device_proc_addr));
        }
        hook(name, Some(real)).or(Some(real))
    }
}
