//! Textures. Any thread may call these at any time.

use std::ffi::c_void;

use super::boundary::{Status, init, read_plain, write};
use super::context::{Context, with_context};
use crate::error::{Error, Result, ensure};
use crate::{PixelKind, Pixels, Texture};

/// Pixels to upload: red, green, blue and alpha bytes, with the top row first.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct TextureDesc {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// What the bytes mean. Default: colour.
    pub kind: PixelKind,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// Copied before the call returns.
    pub pixels: *const c_void,
    /// The bytes from one row to the next. The default, 0, means tightly packed.
    pub row_stride: usize,
}

/// # Safety
/// `desc` is null or a descriptor whose pixels are as many as it says, and stay so for `'a`.
unsafe fn borrow<'a>(desc: *const TextureDesc) -> Result<Pixels<'a>> {
    // SAFETY: the size is checked first, and the one enum before the whole is taken as initialised.
    let desc = unsafe {
        let copy = read_plain("desc", desc.cast::<std::mem::MaybeUninit<TextureDesc>>())?;
        bytemuck::checked::try_cast::<u32, PixelKind>((&raw const (*copy.as_ptr()).kind).cast::<u32>().read())
            .map_err(|_| Error::InvalidArgument("desc.kind holds no value that the header lists".into()))?;
        copy.assume_init()
    };
    ensure!(!desc.pixels.is_null(), InvalidArgument, "desc.pixels is null; give the texture's bytes");
    let pixels =
        Pixels { width: desc.width, height: desc.height, kind: desc.kind, bytes: &[], row_stride: desc.row_stride };
    // SAFETY: these are the bytes from the first pixel to the end of the last.
    Ok(Pixels { bytes: unsafe { std::slice::from_raw_parts(desc.pixels.cast(), pixels.span()?) }, ..pixels })
}

/// Fills `desc` with its defaults: colour, with no pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_texture_desc_init(desc: *mut TextureDesc, size: usize) -> Status {
    let defaults = TextureDesc {
        size: size_of::<TextureDesc>() as u32,
        kind: PixelKind::Color,
        width: 0,
        height: 0,
        pixels: std::ptr::null(),
        row_stride: 0,
    };
    // SAFETY: the host passes its own struct and its size.
    unsafe { init(desc, size, defaults) }
}

/// Adds a texture of these pixels, and makes its mips.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_texture_create(
    context: Context,
    desc: *const TextureDesc,
    texture: *mut Texture,
) -> Status {
    // SAFETY: the host passes its descriptor and the address of its handle.
    with_context(context, |state| unsafe { write("texture", texture, || state.scene.create_texture(&borrow(desc)?)) })
}

/// Adds a texture that is an image of the host's. Each record call that draws with it lends the image in `textures`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_texture_create_lent(context: Context, texture: *mut Texture) -> Status {
    // SAFETY: the host passes the address of its handle.
    with_context(context, |state| unsafe { write("texture", texture, || Ok(state.scene.create_lent_texture())) })
}

/// Removes a texture. It is refused while a look or a lens has that texture.
#[unsafe(no_mangle)]
pub extern "C" fn mizzle_texture_destroy(context: Context, texture: Texture) -> Status {
    with_context(context, |state| state.scene.destroy_texture(texture))
}
