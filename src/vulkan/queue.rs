//! The virtual queue, command pools, semaphores and fences. A submit only notes its tapes and fence; a fence signals
//! once the host has finished the frame that its tapes were replayed into.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ash::vk::{self, Handle};

use super::link::Link;
use super::table::erase;
use super::tape::Tape;

/// The frame that a fence waits for.
type Fence = AtomicU64;
/// A fence has this until it is replayed; only the end of the context finishes it.
const NO_FRAME: u64 = u64::MAX;

type Pool = Vec<vk::CommandBuffer>;

/// What wgpu has submitted since the last replay.
#[derive(Default)]
pub(super) struct Queue {
    tapes: RefCell<Vec<vk::CommandBuffer>>,
    fences: RefCell<Vec<Arc<Fence>>>,
    /// The frame of the last replay.
    frame: std::cell::Cell<u64>,
}

impl Queue {
    /// # Safety
    /// The host's command buffer is recording, outside a render pass.
    pub unsafe fn replay(&self, link: &Link, host: vk::CommandBuffer, frame: u64) {
        for tape in self.tapes.borrow_mut().drain(..) {
            // SAFETY: wgpu keeps a tape, and all that it names, until its fence signals, which is not before now.
            unsafe { Tape::of(tape).replay(link, host) };
        }
        self.frame.set(frame);
        self.abandon();
    }

    pub fn is_empty(&self) -> bool {
        self.tapes.borrow().is_empty()
    }

    /// Drops what was submitted. wgpu takes a fence to cover all before it, so these signal with the last replay's.
    pub fn abandon(&self) {
        self.tapes.borrow_mut().clear();
        for fence in self.fences.borrow_mut().drain(..) {
            fence.store(self.frame.get(), Relaxed);
        }
    }
}

fn handle<H: Handle, T>(address: *const T) -> H {
    H::from_raw(address.expose_provenance() as u64)
}

fn address<T>(handle: impl Handle) -> *mut T {
    ptr::with_exposed_provenance_mut(handle.as_raw() as usize)
}

/// # Safety
/// `values` points to `count` values, or `count` is 0.
pub(super) unsafe fn slice<'a, T>(values: *const T, count: u32) -> &'a [T] {
    // SAFETY: by the contract.
    if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(values, count as usize) } }
}

// wgpu calls the functions below as Vulkan specifies, with handles that the functions below gave it.

unsafe extern "system" fn create_pool(
    _: vk::Device,
    _: *const c_void,
    _: *const c_void,
    pool: *mut vk::CommandPool,
) -> vk::Result {
    // SAFETY: the output is writable.
    unsafe { pool.write(handle(Box::into_raw(Box::<Pool>::default()))) };
    vk::Result::SUCCESS
}

unsafe extern "system" fn destroy_pool(_: vk::Device, pool: vk::CommandPool, _: *const c_void) {
    // SAFETY: the pool and its tapes are boxes of ours, and each is freed once.
    unsafe { Box::from_raw(address::<Pool>(pool)).iter().for_each(|&tape| drop(Box::from_raw(address::<Tape>(tape)))) }
}

unsafe extern "system" fn reset_pool(_: vk::Device, _: vk::CommandPool, _: vk::CommandPoolResetFlags) -> vk::Result {
    vk::Result::SUCCESS
}

unsafe extern "system" fn allocate(
    _: vk::Device,
    info: *const vk::CommandBufferAllocateInfo,
    tapes: *mut vk::CommandBuffer,
) -> vk::Result {
    // SAFETY: the pool is ours, and the output has room for the count.
    unsafe {
        for index in 0..(*info).command_buffer_count as usize {
            let tape = handle(Box::into_raw(Box::<Tape>::default()));
            (*address::<Pool>((*info).command_pool)).push(tape);
            tapes.add(index).write(tape);
        }
    }
    vk::Result::SUCCESS
}

unsafe extern "system" fn begin(tape: vk::CommandBuffer, _: *const c_void) -> vk::Result {
    // SAFETY: the handle is ours.
    unsafe { Tape::of(tape) }.clear();
    vk::Result::SUCCESS
}

unsafe extern "system" fn end(_: vk::CommandBuffer) -> vk::Result {
    vk::Result::SUCCESS
}

/// Tapes are replayed in order, so the semaphores between submits need not exist.
unsafe extern "system" fn create_semaphore(
    _: vk::Device,
    _: *const c_void,
    _: *const c_void,
    semaphore: *mut vk::Semaphore,
) -> vk::Result {
    // SAFETY: the output is writable.
    unsafe { semaphore.write(vk::Semaphore::from_raw(1)) };
    vk::Result::SUCCESS
}

unsafe extern "system" fn destroy_semaphore(_: vk::Device, _: vk::Semaphore, _: *const c_void) {}

unsafe extern "system" fn create_fence(
    _: vk::Device,
    _: *const c_void,
    _: *const c_void,
    fence: *mut vk::Fence,
) -> vk::Result {
    // SAFETY: the output is writable.
    unsafe { fence.write(handle(Arc::into_raw(Arc::new(Fence::new(NO_FRAME))))) };
    vk::Result::SUCCESS
}

unsafe extern "system" fn destroy_fence(_: vk::Device, fence: vk::Fence, _: *const c_void) {
    // SAFETY: the handle holds one count of the fence.
    unsafe { Arc::decrement_strong_count(address::<Fence>(fence)) };
}

unsafe extern "system" fn reset_fences(_: vk::Device, count: u32, fences: *const vk::Fence) -> vk::Result {
    // SAFETY: the fences are ours and alive.
    unsafe { slice(fences, count).iter().for_each(|&fence| (*address::<Fence>(fence)).store(NO_FRAME, Relaxed)) };
    vk::Result::SUCCESS
}

unsafe extern "system" fn fence_status(_: vk::Device, fence: vk::Fence) -> vk::Result {
    // SAFETY: the fence is ours and alive, and the link is current.
    let signalled = unsafe { (*address::<Fence>(fence)).load(Relaxed) <= Link::current().finished() };
    if signalled { vk::Result::SUCCESS } else { vk::Result::NOT_READY }
}

/// Never blocks: the frame that it would wait for may not even have been submitted.
unsafe extern "system" fn wait_for_fences(
    device: vk::Device,
    count: u32,
    fences: *const vk::Fence,
    _: vk::Bool32,
    _: u64,
) -> vk::Result {
    // SAFETY: the fences are ours and alive.
    let signalled =
        unsafe { slice(fences, count).iter().all(|&fence| fence_status(device, fence) == vk::Result::SUCCESS) };
    if signalled { vk::Result::SUCCESS } else { vk::Result::TIMEOUT }
}

/// The host's queue is never touched, so wgpu gets none.
unsafe extern "system" fn get_queue(_: vk::Device, _: u32, _: u32, queue: *mut vk::Queue) {
    // SAFETY: the output is writable.
    unsafe { queue.write(vk::Queue::null()) };
}

unsafe extern "system" fn submit(
    _: vk::Queue,
    count: u32,
    submits: *const vk::SubmitInfo,
    fence: vk::Fence,
) -> vk::Result {
    // SAFETY: the link is current, the arrays are as long as their counts, and the fence is ours and alive.
    unsafe {
        let queue = &Link::current().queue;
        for submit in slice(submits, count) {
            queue.tapes.borrow_mut().extend(slice(submit.p_command_buffers, submit.command_buffer_count));
        }
        if !fence.is_null() {
            Arc::increment_strong_count(address::<Fence>(fence));
            queue.fences.borrow_mut().push(Arc::from_raw(address(fence)));
        }
    }
    vk::Result::SUCCESS
}

/// wgpu waits for idleness only when it is dropped, when the host has finished already.
unsafe extern "system" fn wait_idle(_: *const c_void) -> vk::Result {
    vk::Result::SUCCESS
}

pub(super) fn find(name: &[u8]) -> vk::PFN_vkVoidFunction {
    match name {
        b"vkCreateCommandPool" => erase!(create_pool),
        b"vkDestroyCommandPool" => erase!(destroy_pool),
        b"vkResetCommandPool" => erase!(reset_pool),
        b"vkAllocateCommandBuffers" => erase!(allocate),
        b"vkBeginCommandBuffer" => erase!(begin),
        b"vkEndCommandBuffer" => erase!(end),
        b"vkCreateSemaphore" => erase!(create_semaphore),
        b"vkDestroySemaphore" => erase!(destroy_semaphore),
        b"vkCreateFence" => erase!(create_fence),
        b"vkDestroyFence" => erase!(destroy_fence),
        b"vkResetFences" => erase!(reset_fences),
        b"vkGetFenceStatus" => erase!(fence_status),
        b"vkWaitForFences" => erase!(wait_for_fences),
        b"vkGetDeviceQueue" => erase!(get_queue),
        b"vkQueueSubmit" => erase!(submit),
        b"vkQueueWaitIdle" | b"vkDeviceWaitIdle" => erase!(wait_idle),
        _ => None,
    }
}
