//! The looks.

use godot::classes::Texture2D;
use godot::prelude::*;
use mizzle::{Blend, ColorMixing, FluidLook, FluidPreset, ImpostorLook, ImpostorShape, LookDesc, Result};
use mizzle::{SimpleFluidLook, SoftBlend, SoftLook};

use super::shading::MizzleShading;
use super::{Lend, OwnedShading, settings};

const NO_PRESET: i32 = -1;
const PRESETS: &str = "Choose...:-1,Water:0,Sea:1,Milk:2,Paint:3,Honey:4,Blood:5,Lava:6,Mercury:7";

pub trait AnyLook {
    fn desc(&self, lend: Lend) -> Result<LookDesc>;

    /// Stands in until the look's own settings are accepted.
    fn default_desc(&self) -> LookDesc;

    fn shading(&self, _: Lend) -> Result<Option<OwnedShading>> {
        Ok(None)
    }
}

settings! {
    /// A smooth liquid surface, for a [MizzleParticles3D]. The defaults are water, and follow the particles' radius.
    MizzleFluidLook: Resource for FluidLook {
        /// The drawn size over the particle's own. Lower values open holes in the surface.
        #[export(range = (0.01, 4.0, 0.01, or_greater))] radius_scale: f32,
        /// The width of the blur that smooths the surface, in drawn radii.
        #[export(range = (0.0, 8.0, 0.01))] smoothing: f32,
        /// Whether particles without a shape of their own get one from their neighbours: sheets close, pools flatten.
        #[export] auto_anisotropy: bool,
        /// Thinner fluid is not drawn.
        #[export(range = (0.0, 1.0, 0.001, or_greater, suffix = "m"))] thickness_cutoff: f32,
        #[export_group(name = "Surface")]
        /// Multiplied by the node's and the particles' colour.
        #[export(color_no_alpha)] color: Color,
        /// Light that deep or opaque fluid gives off.
        #[export(color_no_alpha)] emission: Color,
        /// From rough to polished.
        #[export(range = (0.0, 1.0, 0.01))] smoothness: f32,
        /// At 1, the fluid is a metal of the particles' colour.
        #[export(range = (0.0, 1.0, 0.01))] metalness: f32,
        /// A factor on the ambient light.
        #[export(range = (0.0, 4.0, 0.01, or_greater))] ambient: f32,
        /// A factor on reflections of the sky.
        #[export(range = (0.0, 1.0, 0.01))] reflection: f32,
        #[export_group(name = "Body")]
        /// From opaque and diffuse to clear.
        #[export(range = (0.0, 1.0, 0.01))] transparency: f32,
        /// How strongly red, green and blue are absorbed: 1 leaves 37% after the absorption distance.
        #[export(range = (0.0, 20.0, 0.01, or_greater))] absorption: Vector3,
        /// Makes deep fluid glow and spray whiten. 0 is crystal clear.
        #[export(range = (0.0, 10.0, 0.01, or_greater))] scattering: f32,
        /// The distance for absorption and scattering. 0 means 60 particle radii.
        #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "m"))] absorption_distance: f32,
        /// A factor on how far refraction shifts the scene.
        #[export(range = (0.0, 4.0, 0.01))] refraction: f32,
        /// Sets both the bending of light and the strength of reflections.
        #[export(range = (1.0, 3.0, 0.001))] refractive_index: f32,
        /// Whether a pixel takes the colour of the particles at the surface, as in paint, or of all along the ray.
        #[export(enum = (Surface, Multiply))] color_mixing: u32,
        #[export_group(name = "Foam")]
        /// How much foam and spray comes of the particles' velocities, unless a diffuse node shares this look.
        #[export(range = (0.0, 4.0, 0.01))] foam: f32,
        /// The speed at which churning fluid foams. 0 means 60 particle radii a second.
        #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m/s"))] foam_speed: f32,
        /// The colour of foam, spray and bubbles.
        #[export(color_no_alpha)] foam_color: Color,
        #[export_group(name = "Drawing")]
        /// With two, fluid behind the nearest has a surface of its own. Automatic is two where looks or colours differ.
        #[export(enum = (Automatic, One, Two))] depth_layers: u32,
        /// How the fluid joins the scene. Only Refract bends it.
        #[export(enum = (Refract, Alpha, Additive, Multiply))] blend: u32,
        /// Whether the surface hides transparent objects that are drawn after it, and is seen by depth of field.
        #[export] write_depth: bool,
        /// The size at which the surface is found. Outlines and shading stay at full size.
        #[export(enum = (Automatic = 0, Full = 1, Half = 2, Quarter = 4))] surface_downsample: u32,
        /// The size at which thickness is summed.
        #[export(enum = (Full = 1, Half = 2, Quarter = 4))] thickness_downsample: u32,
        /// The size at which the refracted scene is read.
        #[export(enum = (Full = 1, Half = 2, Quarter = 4))] refraction_downsample: u32,
    }
    others {
        /// A function of your own that gives each pixel's colour.
        #[export] shading: Option<Gd<MizzleShading>>,
        #[export_group(name = "")]
        /// Choosing one replaces all settings but the shading, as `apply_preset` does. It is not saved.
        #[export]
        #[var(get = no_preset, set = apply_preset, hint = ENUM, hint_string = PRESETS, usage_flags = [EDITOR])]
        preset: PhantomVar<i32>,
    }
}

#[godot_api]
impl MizzleFluidLook {
    /// Shows the scene through the fluid, refracted and absorbed.
    #[constant]
    const BLEND_REFRACT: u32 = Blend::Refract as u32;
    /// Covers the scene by as much as the fluid absorbs and reflects.
    #[constant]
    const BLEND_ALPHA: u32 = Blend::Alpha as u32;
    /// Adds the light that the fluid reflects and scatters.
    #[constant]
    const BLEND_ADDITIVE: u32 = Blend::Additive as u32;
    /// Multiplies the scene by the light that the fluid lets through.
    #[constant]
    const BLEND_MULTIPLY: u32 = Blend::Multiply as u32;
    /// The colour of the particles at the surface.
    #[constant]
    const COLOR_MIXING_SURFACE: u32 = ColorMixing::Surface as u32;
    /// The product of the colours along the ray.
    #[constant]
    const COLOR_MIXING_MULTIPLY: u32 = ColorMixing::Multiply as u32;
    /// The default look.
    #[constant]
    const PRESET_WATER: u32 = FluidPreset::Water as u32;
    /// Green, cloudy water with foam.
    #[constant]
    const PRESET_SEA: u32 = FluidPreset::Sea as u32;
    /// White, and clear only in thin films.
    #[constant]
    const PRESET_MILK: u32 = FluidPreset::Milk as u32;
    /// Opaque, glossy, and in the particles' colour.
    #[constant]
    const PRESET_PAINT: u32 = FluidPreset::Paint as u32;
    /// Clear amber.
    #[constant]
    const PRESET_HONEY: u32 = FluidPreset::Honey as u32;
    /// Dark red.
    #[constant]
    const PRESET_BLOOD: u32 = FluidPreset::Blood as u32;
    /// Opaque and glowing.
    #[constant]
    const PRESET_LAVA: u32 = FluidPreset::Lava as u32;
    /// A liquid mirror.
    #[constant]
    const PRESET_MERCURY: u32 = FluidPreset::Mercury as u32;

    /// Replaces all settings but the shading with those of one of the `PRESET_` constants.
    #[func]
    fn apply_preset(&mut self, preset: i32) {
        match bytemuck::checked::try_cast::<_, FluidPreset>(preset) {
            Ok(preset) => {
                self.assign(preset.into());
                self.base_mut().notify_property_list_changed();
            }
            Err(_) if preset == NO_PRESET => {}
            Err(_) => godot_error!("apply_preset: {preset} is not one of the PRESET_ constants"),
        }
    }

    #[func]
    fn no_preset(&self) -> i32 {
        NO_PRESET
    }
}

#[godot_dyn]
impl AnyLook for MizzleFluidLook {
    fn default_desc(&self) -> LookDesc {
        FluidLook::default().into()
    }

    fn desc(&self, lend: Lend) -> Result<LookDesc> {
        self.describe(lend).map(Into::into)
    }

    fn shading(&self, lend: Lend) -> Result<Option<OwnedShading>> {
        self.shading.as_ref().map(|shading| shading.bind().describe(lend)).transpose()
    }
}

settings! {
    /// Opaque particles that are drawn one by one, for a [MizzleParticles3D].
    MizzleImpostorLook: Resource for ImpostorLook {
        /// Ellipsoids are exact, and cut into the scene. Spheres are shaded circles at the depth of their centre.
        #[export(enum = (Ellipsoid, Sphere))] shape: u32,
        /// The drawn size over the particle's own.
        #[export(range = (0.01, 4.0, 0.01, or_greater))] radius_scale: f32,
    }
    others {
        /// A function of your own that gives each pixel's colour.
        #[export] shading: Option<Gd<MizzleShading>>,
    }
}

#[godot_api]
impl MizzleImpostorLook {
    /// The particle's exact ellipsoid.
    #[constant]
    const SHAPE_ELLIPSOID: u32 = ImpostorShape::Ellipsoid as u32;
    /// A shaded circle.
    #[constant]
    const SHAPE_SPHERE: u32 = ImpostorShape::Sphere as u32;
}

#[godot_dyn]
impl AnyLook for MizzleImpostorLook {
    fn default_desc(&self) -> LookDesc {
        ImpostorLook::default().into()
    }

    fn desc(&self, lend: Lend) -> Result<LookDesc> {
        self.describe(lend).map(Into::into)
    }

    fn shading(&self, lend: Lend) -> Result<Option<OwnedShading>> {
        self.shading.as_ref().map(|shading| shading.bind().describe(lend)).transpose()
    }
}

settings! {
    /// A flat, unlit liquid with an outline, for a [MizzleFluid2D] or a [MizzleParticles3D].
    MizzleSimpleFluidLook: Resource for SimpleFluidLook {
        /// A lone particle's drawn radius over its own.
        #[export(range = (0.01, 4.0, 0.01, or_greater))] radius_scale: f32,
        /// Higher values thin the fluid. Above about 2, lone particles vanish.
        #[export(range = (0.25, 8.0, 0.01))] threshold: f32,
        /// Multiplied by the node's and the particles' colour.
        #[export(color_no_alpha)] tint: Color,
        /// From the scene seen through the tint to the tint alone.
        #[export(range = (0.0, 1.0, 0.01))] opacity: f32,
        /// How far the rim shifts the scene, in drawn radii.
        #[export(range = (0.0, 8.0, 0.01))] refraction: f32,
        /// In drawn radii, and at least a pixel. 0 is no outline.
        #[export(range = (0.0, 1.0, 0.01))] outline_width: f32,
        /// Its alpha lets the fluid show through.
        #[export] outline_color: Color,
        /// How the fluid joins the scene. Only Refract bends it. The constants are [MizzleFluidLook]'s.
        #[export(enum = (Refract, Alpha, Additive, Multiply))] blend: u32,
    }
    others {}
}

#[godot_dyn]
impl AnyLook for MizzleSimpleFluidLook {
    fn default_desc(&self) -> LookDesc {
        SimpleFluidLook::default().into()
    }

    fn desc(&self, lend: Lend) -> Result<LookDesc> {
        self.describe(lend).map(Into::into)
    }
}

settings! {
    /// Sprites that face the camera and fade as they near the scene, for a [MizzleParticles3D].
    MizzleSoftLook: Resource for SoftLook {
        /// Without one, a sprite is a round white puff.
        #[export] texture: Option<Gd<Texture2D>>,
        /// A sprite's half-width over its particle's radius.
        #[export(range = (0.01, 4.0, 0.01, or_greater))] radius_scale: f32,
        /// How a sprite joins what is behind it. Sprites of all modes are sorted together.
        #[export(enum = (Alpha, Premultiplied, Additive, Multiply))] blend: u32,
        /// Whether sprites are lit as spheres, by the sun and the ambient light.
        #[export] lit: bool,
        /// A sprite grows longer by the way that it moves in this time.
        #[export(range = (0.0, 1.0, 0.001, or_greater, suffix = "s"))] stretch: f32,
        /// The size at which sprites are blended. The scene's edges stay sharp.
        #[export(enum = (Full = 1, Half = 2, Quarter = 4))] downsample: u32,
        #[export_group(name = "Fading")]
        /// The distance over which a sprite fades before the scene. 0 is a hard edge; -1 means its half-width.
        #[export(range = (-1.0, 10.0, 0.001, or_greater, suffix = "m"))] softness: f32,
        /// How far before the scene a sprite is gone. A negative value lets it show behind.
        #[export(range = (-1.0, 1.0, 0.001, or_greater, or_less, suffix = "m"))] offset: f32,
        /// The distance over which a sprite fades at the camera. 0 is no fade; -1 means 1.5 half-widths.
        #[export(range = (-1.0, 10.0, 0.001, or_greater, suffix = "m"))] near_fade: f32,
        /// How far beyond the near plane a sprite is gone.
        #[export(range = (0.0, 1.0, 0.001, or_greater, suffix = "m"))] near_offset: f32,
        #[export_group(name = "Flipbook", prefix = "flipbook_")]
        /// The frames across the texture.
        #[export(range = (1.0, 256.0, 1.0))] flipbook_columns: u32,
        /// The frames down the texture. Frames count along the rows from the top left, and wrap.
        #[export(range = (1.0, 256.0, 1.0))] flipbook_rows: u32,
        /// Whether the fraction of a particle's frame blends it with the next.
        #[export] flipbook_blending: bool,
    }
    others {}
}

#[godot_api]
impl MizzleSoftLook {
    /// Covers the scene by the sprite's alpha.
    #[constant]
    const BLEND_ALPHA: u32 = SoftBlend::Alpha as u32;
    /// The same, for a texture and colours that are already multiplied by alpha.
    #[constant]
    const BLEND_PREMULTIPLIED: u32 = SoftBlend::Premultiplied as u32;
    /// Adds the sprite's colour times its alpha.
    #[constant]
    const BLEND_ADDITIVE: u32 = SoftBlend::Additive as u32;
    /// Multiplies the scene by the sprite's colour, as far as its alpha says.
    #[constant]
    const BLEND_MULTIPLY: u32 = SoftBlend::Multiply as u32;
}

#[godot_dyn]
impl AnyLook for MizzleSoftLook {
    fn default_desc(&self) -> LookDesc {
        SoftLook::default().into()
    }

    fn desc(&self, lend: Lend) -> Result<LookDesc> {
        self.describe(lend).map(Into::into)
    }
}

macro_rules! made_with_defaults {
    ($($class:ident),*) => {$(
        #[godot_api]
        impl IResource for $class {
            fn init(base: Base<Resource>) -> Self {
                Self::with_defaults(base)
            }
        }
    )*};
}

made_with_defaults!(MizzleFluidLook, MizzleImpostorLook, MizzleSimpleFluidLook, MizzleSoftLook);
