//! A host's own shading function for a look.

use std::ffi::{CStr, c_char};

use super::boundary::{Status, init, read_plain};
use super::context::{Context, with_context};
use crate::error::{Error, Result, ensure};
use crate::{Look, SHADING_TEXTURES, Shading, Texture};

/// WGSL that has `fn shade(surface: Surface) -> vec4f`, and what that reads. See docs/custom-shading.md.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ShadingDesc {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// The number of vectors in `parameters`, up to 16.
    pub parameter_count: u32,
    /// Four floats for each `parameter(index)`.
    pub parameters: *const f32,
    /// UTF-8 that ends with a zero, or null for Mizzle's own shading. It is compiled only when it differs from the
    /// look's last, so parameters can change every frame.
    pub source: *const c_char,
    /// For `sample_texture(index, uv, mip)`. One that is none reads as zero.
    pub textures: [Texture; SHADING_TEXTURES],
}

impl ShadingDesc {
    /// # Safety
    /// The pointers are null or as their fields say, for `'a`.
    unsafe fn borrow<'a>(&self) -> Result<Option<Shading<'a>>> {
        if self.source.is_null() {
            return Ok(None);
        }
        let count = self.parameter_count as usize;
        ensure!(
            count == 0 || !self.parameters.is_null() && self.parameters.is_aligned(),
            InvalidArgument,
            "shading.parameters is null or not aligned, but parameter_count is {count}; give the floats"
        );
        // SAFETY: the source ends with a zero, and the parameters are aligned and as many as their count.
        let (source, parameters) = unsafe {
            (
                CStr::from_ptr(self.source),
                if count == 0 { &[][..] } else { std::slice::from_raw_parts(self.parameters.cast(), count) },
            )
        };
        let source = source
            .to_str()
            .map_err(|error| Error::InvalidArgument(format!("shading.source is not UTF-8 ({error}); save it so")))?;
        Ok(Some(Shading { source, parameters, textures: self.textures }))
    }
}

/// Fills `desc` with its defaults: Mizzle's own shading.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_shading_desc_init(desc: *mut ShadingDesc, size: usize) -> Status {
    let defaults = ShadingDesc {
        size: size_of::<ShadingDesc>() as u32,
        parameter_count: 0,
        parameters: std::ptr::null(),
        source: std::ptr::null(),
        textures: Default::default(),
    };
    // SAFETY: the host passes its own struct and its size.
    unsafe { init(desc, size, defaults) }
}

/// Shades an impostor or fluid look with the host's function from the next commit on. Faulty source is refused with the
/// compiler's message and line, and the look stays as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mizzle_look_set_shading(context: Context, look: Look, desc: *const ShadingDesc) -> Status {
    with_context(context, |state| {
        // SAFETY: the descriptor holds only numbers and pointers, which the host vouches for during the call.
        let shading = unsafe { read_plain("desc", desc)?.borrow() }?;
        state.scene.set_shading(look, shading.as_ref())
    })
}
