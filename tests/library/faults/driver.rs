//! A driver whose allocations fail on cue, on the thread that gave the cue.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::ops::Range;
use std::sync::OnceLock;

use ash::vk;

use crate::host::spy;

type Function = unsafe extern "system" fn();

thread_local! {
    static ASKED: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
    static FAILING: Cell<(usize, usize, vk::Result)> = const { Cell::new((0, 0, vk::Result::SUCCESS)) };
}

/// Runs `body` while the allocations of these numbers fail, and gives the name of each that was asked for.
pub fn failing(numbers: Range<usize>, result: vk::Result, body: impl FnOnce()) -> Vec<&'static str> {
    ASKED.take();
    FAILING.set((numbers.start, numbers.end, result));
    body();
    mend();
    ASKED.take()
}

/// Lets all further allocations succeed.
pub fn mend() {
    _ = FAILING.take();
}

fn verdict(name: &'static str) -> Option<vk::Result> {
    let ((first, end, result), number) = (FAILING.get(), ASKED.with_borrow(Vec::len));
    ASKED.with_borrow_mut(|asked| asked.push(name));
    (first..end).contains(&number).then_some(result)
}

/// Every argument is a handle, a pointer or an integer, which is passed as a word.
macro_rules! fallible {
    ($($name:ident($($argument:ident),*);)*) => {
        fn hook(name: &CStr, trampoline: impl Fn() -> Option<Function>) -> Option<Function> {
            $(if name.to_bytes() == stringify!($name).as_bytes() {
                type Typed = unsafe extern "system" fn($($argument: usize),*) -> vk::Result;
                static NEXT: OnceLock<Function> = OnceLock::new();
                unsafe extern "system" fn forward($($argument: usize),*) -> vk::Result {
                    // SAFETY: this is the function's signature, and the arguments are the caller's.
                    let real = || unsafe { transmute::<Function, Typed>(*NEXT.get().unwrap())($($argument),*) };
                    verdict(stringify!($name)).unwrap_or_else(real)
                }
                _ = NEXT.set(trampoline()?);
                // SAFETY: Vulkan hands out every function under this one type.
                return Some(unsafe { transmute::<Typed, Function>(forward) });
            })*
            None
        }
    };
}

fallible! {
    vkAllocateMemory(device, info, allocator, made);
    vkMapMemory(device, memory, offset, size, flags, mapped);
    vkBindBufferMemory(device, buffer, memory, offset);
    vkBindImageMemory(device, image, memory, offset);
    vkAllocateDescriptorSets(device, info, made);
    vkCreateBuffer(device, info, allocator, made);
    vkCreateImage(device, info, allocator, made);
    vkCreateImageView(device, info, allocator, made);
    vkCreateSampler(device, info, allocator, made);
    vkCreateSemaphore(device, info, allocator, made);
    vkCreateQueryPool(device, info, allocator, made);
    vkCreateDescriptorPool(device, info, allocator, made);
    vkCreateDescriptorSetLayout(device, info, allocator, made);
    vkCreatePipelineLayout(device, info, allocator, made);
    vkCreateShaderModule(device, info, allocator, made);
    vkCreateRenderPass(device, info, allocator, made);
    vkCreateFramebuffer(device, info, allocator, made);
    vkCreateComputePipelines(device, cache, count, infos, allocator, made);
    vkCreateGraphicsPipelines(device, cache, count, infos, allocator, made);
}

thread_local! {
    static INSTANCE: Cell<vk::Instance> = const { Cell::new(vk::Instance::null()) };
}

unsafe extern "system" fn get_device_proc_addr(device: vk::Device, name: *const c_char) -> Option<Function> {
    // SAFETY: the arguments are the caller's, who has just asked the device's instance for this function.
    unsafe {
        let find = |name| spy::get_instance_proc_addr(INSTANCE.get(), name);
        let next = transmute::<Function, vk::PFN_vkGetDeviceProcAddr>(find(c"vkGetDeviceProcAddr".as_ptr())?);
        hook(CStr::from_ptr(name), || find(name)).or_else(|| next(device, name))
    }
}

pub unsafe extern "system" fn get_instance_proc_addr(instance: vk::Instance, name: *const c_char) -> Option<Function> {
    // SAFETY: the arguments are the caller's, and the function is cast back to its own type.
    unsafe {
        if CStr::from_ptr(name) != c"vkGetDeviceProcAddr" {
            return spy::get_instance_proc_addr(instance, name);
        }
        INSTANCE.set(instance);
        Some(transmute::<vk::PFN_vkGetDeviceProcAddr, Function>(get_device_proc_addr))
    }
}
