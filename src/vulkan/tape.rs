//! A virtual command buffer. Once it has grown to a frame's size, capturing a command allocates nothing.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use ash::vk::{self, Handle};

use super::link::Link;

type Word = MaybeUninit<u64>;
type Thunk = unsafe fn(&Tape, usize, &Link, vk::CommandBuffer);

#[derive(Default)]
pub(super) struct Tape {
    /// The arguments of all commands, and the arrays that they point to.
    words: Vec<Word>,
    /// Each command's function, and where its arguments are.
    commands: Vec<(Thunk, usize)>,
}

/// An array that was copied onto a tape.
pub(super) struct Saved<T>(usize, PhantomData<T>);

impl<T> Clone for Saved<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Saved<T> {}

impl Tape {
    /// # Safety
    /// The handle came from our `vkAllocateCommandBuffers`, and nothing else is using it, as Vulkan demands.
    pub unsafe fn of<'a>(handle: vk::CommandBuffer) -> &'a mut Self {
        // SAFETY: such a handle is the address of a tape that lives as long as its pool.
        unsafe { &mut *std::ptr::with_exposed_provenance_mut(handle.as_raw() as usize) }
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.commands.clear();
    }

    /// # Safety
    /// `values` points to `count` values, or `count` is 0.
    pub unsafe fn save<T: Copy>(&mut self, values: *const T, count: u32) -> Saved<T> {
        const { assert!(align_of::<T>() <= align_of::<Word>()) };
        let start = self.words.len();
        if count > 0 {
            self.words.resize(start + (count as usize * size_of::<T>()).div_ceil(size_of::<Word>()), Word::uninit());
            // SAFETY: the words just added are aligned for `T`, and hold `count` of them.
            unsafe { self.words.as_mut_ptr().add(start).cast::<T>().copy_from_nonoverlapping(values, count as usize) };
        }
        Saved(start, PhantomData)
    }

    /// The address of an array that was saved on this tape.
    pub fn load<T>(&self, saved: Saved<T>) -> *const T {
        self.words.as_ptr().wrapping_add(saved.0).cast()
    }

    pub fn load_mut<T>(&mut self, saved: Saved<T>) -> *mut T {
        self.words.as_mut_ptr().wrapping_add(saved.0).cast()
    }

    pub fn push<F: Fn(&Self, &Link, vk::CommandBuffer) + Copy + 'static>(&mut self, command: F) {
        unsafe fn call<F: Fn(&Tape, &Link, vk::CommandBuffer)>(
            tape: &Tape,
            start: usize,
            link: &Link,
            host: vk::CommandBuffer,
        ) {
            // SAFETY: `push` saved an `F` there.
            unsafe { (*tape.load(Saved::<F>(start, PhantomData)))(tape, link, host) }
        }
        // SAFETY: the pointer is to one value.
        let saved = unsafe { self.save(&raw const command, 1) };
        self.commands.push((call::<F>, saved.0));
    }

    /// # Safety
    /// The host's command buffer is recording, and all that the commands name is still alive.
    pub unsafe fn replay(&self, link: &Link, host: vk::CommandBuffer) {
        for &(thunk, start) in &self.commands {
            // SAFETY: the thunk and the place were stored together by `push`.
            unsafe { thunk(self, start, link, host) };
        }
    }
}
