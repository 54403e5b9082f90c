//! Classes whose properties mirror one of the core's descriptors.

use godot::classes::Texture2D;
use godot::prelude::*;
use mizzle::{Blend, ColorMixing, ImpostorShape, SoftBlend, Texture};

use crate::convert::linear;
use crate::work::LentTexture;

/// Gives the core's handle to a texture of Godot's.
pub type Lend<'a> = &'a mut dyn FnMut(LentTexture) -> Texture;

/// A property that stands for a field of the type `T`.
pub trait Setting<T> {
    fn from_core(value: T) -> Self;
    /// None if the value is not one of an enum's.
    fn to_core(&self, lend: Lend) -> Option<T>;
}

/// Declares a class with the methods `with_defaults`, `assign` and `describe`. A setting has the name and the default
/// of the descriptor's field, and its doc comment is its tooltip. The fields under `others` are not the descriptor's.
macro_rules! settings {
    (
        $(#[$($class_attribute:tt)*])*
        $class:ident: $base:ident for $desc:ident {
            $($(#[$($attribute:tt)*])* $field:ident: $type:ty,)*
        }
        others { $($(#[$($other_attribute:tt)*])* $other:ident: $other_type:ty,)* }
    ) => {
        #[derive(GodotClass)]
        #[class(tool, base = $base)]
        $(#[$($class_attribute)*])*
        pub struct $class {
            $(
                $(#[$($attribute)*])*
                $field: $type,
            )*
            $($(#[$($other_attribute)*])* pub(crate) $other: $other_type,)*
            base: Base<$base>,
        }

        impl $class {
            fn with_defaults(base: Base<$base>) -> Self {
                let mut this = Self { $($field: Default::default(),)* $($other: Default::default(),)* base };
                this.assign($desc::default());
                this
            }

            fn assign(&mut self, desc: $desc) {
                $(self.$field = $crate::resources::Setting::from_core(desc.$field);)*
            }

            pub fn describe(&self, lend: $crate::resources::Lend) -> mizzle::Result<$desc> {
                let unknown = |name| mizzle::Error::InvalidArgument(format!("{name} is not one of its constants"));
                let mut desc = $desc::default();
                $(
                    let value = $crate::resources::Setting::to_core(&self.$field, lend);
                    desc.$field = value.ok_or_else(|| unknown(stringify!($field)))?;
                )*
                Ok(desc)
            }
        }
    };
}
pub(crate) use settings;

macro_rules! setting {
    ($($godot:ty => $core:ty: $from:expr, $to:expr;)*) => {$(
        impl Setting<$core> for $godot {
            fn from_core(value: $core) -> Self {
                $from(value)
            }

            fn to_core(&self, _: Lend) -> Option<$core> {
                $to(*self)
            }
        }
    )*};
}

setting! {
    bool => bool: bool::from, Some;
    u32 => u32: u32::from, Some;
    f32 => f32: f32::from, Some;
    // On Godot's screen, Y points down.
    Vector2 => [f32; 2]: |[x, y]: [f32; 2]| Vector2::new(x, 0.0 - y), |it: Vector2| Some([it.x, -it.y]);
    Vector3 => [f32; 3]: Vector3::from_array, |it: Vector3| Some(it.to_array());
    Color => [f32; 3]: |[r, g, b]: [f32; 3]| encoded([r, g, b, 1.0]), |it| Some(linear(it).truncate().into());
    Color => [f32; 4]: encoded, |it| Some(linear(it).into());
    u32 => Blend: |it| it as u32, variant;
    u32 => ColorMixing: |it| it as u32, variant;
    u32 => ImpostorShape: |it| it as u32, variant;
    u32 => SoftBlend: |it| it as u32, variant;
}

fn encoded([r, g, b, a]: [f32; 4]) -> Color {
    Color::from_rgba(r, g, b, a).linear_to_srgb()
}

fn variant<T: bytemuck::CheckedBitPattern>(number: u32) -> Option<T> {
    bytemuck::checked::try_cast(number).ok()
}

impl Setting<Texture> for Option<Gd<Texture2D>> {
    fn from_core(_: Texture) -> Self {
        None
    }

    fn to_core(&self, lend: Lend) -> Option<Texture> {
        Some(self.as_ref().map_or_else(Texture::default, |it| lend(LentTexture { rid: it.get_rid(), color: true })))
    }
}
