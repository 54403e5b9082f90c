//! A user's own shading function.

use godot::classes::Texture2D;
use godot::prelude::*;
use mizzle::{Error, Result, SHADING_TEXTURES, Shading, Texture};

use super::Lend;
use crate::convert::floats;
use crate::work::LentTexture;

const FIRST_CODE: &str = "fn shade(surface: Surface) -> vec4f {\n    return surface.lit;\n}\n";

/// A WGSL function that gives the colour of each pixel of a [MizzleFluidLook] or a [MizzleImpostorLook].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct MizzleShading {
    /// WGSL that has `fn shade(surface: Surface) -> vec4f`. A `Surface` has `position` (from the camera), `normal`,
    /// `to_eye`, `depth`, `thickness`, `color`, `behind`, `lit` and `uv`.
    #[export(multiline)]
    #[init(val = FIRST_CODE.into())]
    code: GString,
    /// Up to 16, for `parameter(index)`. Changing them compiles nothing.
    #[export]
    parameters: PackedVector4Array,
    /// Up to 4, for `sample_texture(index, uv, mip)`.
    #[export]
    textures: Array<Option<Gd<Texture2D>>>,
    /// The textures that hold data, such as normals. The others hold colours, and are decoded from sRGB.
    #[export(flags = (First, Second, Third, Fourth))]
    data_textures: u32,
}

/// A [`Shading`] that can be kept, to tell when it changes.
#[derive(PartialEq)]
pub struct OwnedShading {
    source: String,
    parameters: Vec<[f32; 4]>,
    textures: [Texture; SHADING_TEXTURES],
}

impl MizzleShading {
    pub fn describe(&self, lend: Lend) -> Result<OwnedShading> {
        let count = self.textures.len();
        if count > SHADING_TEXTURES {
            let message = format!("shading.textures holds {count}, but the limit is {SHADING_TEXTURES}");
            return Err(Error::LimitExceeded(message));
        }
        let texture = |index: usize| {
            let (texture, color) = (self.textures.get(index).flatten(), self.data_textures >> index & 1 == 0);
            texture.map_or_else(Texture::default, |texture| lend(LentTexture { rid: texture.get_rid(), color }))
        };
        Ok(OwnedShading {
            source: self.code.to_string(),
            parameters: floats(self.parameters.as_slice()).to_vec(),
            textures: std::array::from_fn(texture),
        })
    }
}

impl OwnedShading {
    pub fn borrow(&self) -> Shading<'_> {
        Shading { source: &self.source, parameters: &self.parameters, textures: self.textures }
    }
}
