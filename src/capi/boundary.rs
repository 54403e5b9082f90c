//! What every export shares: result codes, messages, panics, and reading the host's structs.

use std::cell::Cell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bytemuck::CheckedBitPattern;

use crate::error::{Error, Result, ensure};

/// Changes whenever a program built with an older header can no longer use the library.
pub const ABI_VERSION: u32 = 1;

/// The outcome of a call. After any but success, `mizzle_last_error` tells the cause and the cure.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Status {
    /// The call did its work.
    Ok = 0,
    /// An argument is missing, out of range or at odds with another.
    InvalidArgument = 1,
    /// A handle was destroyed, belongs to another context or was never created.
    InvalidHandle = 2,
    /// The device or an image lacks something that the call needs.
    Unsupported = 3,
    /// The call would pass one of the limits.
    LimitExceeded = 4,
    /// Host or device memory ran out.
    OutOfMemory = 5,
    /// The device was lost. Destroy the context.
    DeviceLost = 6,
    /// A fault in Mizzle.
    Internal = 7,
}

impl From<&Error> for Status {
    fn from(error: &Error) -> Self {
        match error {
            Error::InvalidArgument(_) => Self::InvalidArgument,
            Error::InvalidHandle(_) => Self::InvalidHandle,
            Error::Unsupported(_) => Self::Unsupported,
            Error::LimitExceeded(_) => Self::LimitExceeded,
            Error::OutOfMemory(_) => Self::OutOfMemory,
            Error::DeviceLost(_) => Self::DeviceLost,
            Error::Internal(_) => Self::Internal,
        }
    }
}

const MESSAGE_BYTES: usize = 2048;

thread_local! {
    // An array has no destructor, which would keep the library from being unloaded.
    static LAST_ERROR: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

/// The ABI version of the loaded library, to compare with the header's `MIZZLE_ABI_VERSION`.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_abi_version() -> u32 {
    ABI_VERSION
}

/// The message of this thread's last failed call, in UTF-8. Never null, and valid until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_last_error() -> *const c_char {
    LAST_ERROR.with(|message| message.as_ptr().cast())
}

/// Copies as much of the text as fits, and ends it with a zero.
pub(super) fn c_text<const N: usize>(text: &str) -> [u8; N] {
    let length = text.floor_char_boundary(N - 1);
    let mut bytes = [0; N];
    bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
    bytes
}

/// Turns a panic into an error.
pub(crate) fn catch(body: impl FnOnce() -> Result<()>) -> Result<()> {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
        Err(Error::Internal(format!("a fault in Mizzle, please report it: {}", text.unwrap_or("no message"))))
    })
}

/// Runs the body of an export. No panic gets past it.
pub(crate) fn guard(body: impl FnOnce() -> Result<()>) -> Status {
    catch(body).map_or_else(
        |error| {
            LAST_ERROR.set(c_text(&error.to_string()));
            Status::from(&error)
        },
        |()| Status::Ok,
    )
}

/// Checks the size that a descriptor begins with.
///
/// # Safety
/// `desc` is null or points to at least four readable bytes.
pub(super) unsafe fn check_size<T>(name: &str, desc: *const T) -> Result<()> {
    ensure!(!desc.is_null(), InvalidArgument, "{name} is null; pass a struct that its init function has filled");
    // SAFETY: not null, so readable by the contract.
    let (size, expected) = (unsafe { desc.cast::<u32>().read_unaligned() } as usize, size_of::<T>());
    ensure!(
        size == expected,
        InvalidArgument,
        "{name}.size is {size}, not {expected}; fill the struct with its init function, from this library's header"
    );
    Ok(())
}

/// Copies a descriptor in which every bit pattern is a valid value.
///
/// # Safety
/// `desc` is null or points to as many readable bytes as its first field says, and `T` has no enum or `bool`.
pub(super) unsafe fn read_plain<T>(name: &str, desc: *const T) -> Result<T> {
    // SAFETY: the size is checked before the rest is read.
    unsafe { check_size(name, desc).map(|()| desc.read_unaligned()) }
}

/// Copies a descriptor, and refuses it if one of its `choices` (its enums and `bool`s) holds no listed value.
///
/// # Safety
/// `desc` is null or points to as many readable bytes as its first field says.
pub(super) unsafe fn read<T: CheckedBitPattern>(name: &str, choices: &str, desc: *const T) -> Result<T> {
    // SAFETY: `Bits` has the layout of `T` and takes any bit pattern.
    let bits = unsafe { read_plain(name, desc.cast::<T::Bits>()) }?;
    ensure!(
        T::is_valid_bit_pattern(&bits),
        InvalidArgument,
        "in {name}, {choices} holds no value that the header lists"
    );
    // SAFETY: the bits were just found to be a valid `T`.
    Ok(unsafe { std::mem::transmute_copy(&bits) })
}

/// Checks an output pointer, then fills it with what `make` gives.
///
/// # Safety
/// `output` is null or writable.
pub(crate) unsafe fn write<T>(name: &str, output: *mut T, make: impl FnOnce() -> Result<T>) -> Result<()> {
    ensure!(!output.is_null(), InvalidArgument, "{name} is null; pass the address that takes the result");
    let value = make()?;
    // SAFETY: not null, so writable by the contract.
    unsafe { output.write_unaligned(value) };
    Ok(())
}

/// Fills a struct of the host's, if the host agrees on its size.
///
/// # Safety
/// `output` is null or points to `size` writable bytes.
pub(super) unsafe fn write_sized<T>(
    name: &str,
    output: *mut T,
    size: usize,
    make: impl FnOnce() -> Result<T>,
) -> Result<()> {
    let expected = size_of::<T>();
    ensure!(
        size == expected,
        InvalidArgument,
        "size is {size}, not {expected}; pass sizeof {name}, from this library's header"
    );
    // SAFETY: the host's struct is as large as ours.
    unsafe { write(name, output, make) }
}

/// The body of each init function.
///
/// # Safety
/// As for [`write_sized`].
pub(super) unsafe fn init<T>(desc: *mut T, size: usize, defaults: T) -> Status {
    // SAFETY: passed on from the caller.
    guard(|| unsafe { write_sized("desc", desc, size, || Ok(defaults)) })
}
