//! Looks: how an actor's particles are drawn.

use bytemuck::CheckedBitPattern;

use super::{SimpleFluidLook, SoftLook, Texture};
use crate::error::{Result, check_not_negative, check_range, ensure};

/// The shape of an impostor.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum ImpostorShape {
    /// The particle's exact ellipsoid, with true depth, lit by the light and the probe.
    Ellipsoid = 0,
    /// A shaded circle at the depth of its centre, lit by the light and the probe's constant term.
    Sphere = 1,
}

/// Opaque particles, drawn one by one in the opaque stage.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub struct ImpostorLook {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// Default: ellipsoids.
    pub shape: ImpostorShape,
    /// The drawn size over the particle's own, anisotropy included. 0.01 to 100; default 1.
    pub radius_scale: f32,
}

impl Default for ImpostorLook {
    fn default() -> Self {
        Self { size: size_of::<Self>() as u32, shape: ImpostorShape::Ellipsoid, radius_scale: 1.0 }
    }
}

/// How a fluid's surface joins the colour target.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum Blend {
    /// Shows the scene through the fluid, refracted and absorbed. The only mode that reads the scene's colour.
    Refract = 0,
    /// Covers the target by as much as the fluid absorbs and reflects.
    Alpha = 1,
    /// Adds the light that the fluid reflects and scatters.
    Additive = 2,
    /// Multiplies the target by the light that the fluid lets through.
    Multiply = 3,
}

/// Which particles give a pixel of fluid its colour.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum ColorMixing {
    /// Those at the surface, as in paint.
    Surface = 0,
    /// All along the ray, whose colours multiply, as in dyed water.
    Multiply = 1,
}

/// A smooth liquid surface, drawn in the transparent stage. The defaults are water.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub struct FluidLook {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// The drawn size over the particle's own, anisotropy included. 0.01 to 100; the default, 1.7, closes the surface.
    pub radius_scale: f32,
    /// The blur's width (its standard deviation) in drawn radii. 0, for none, to 8; default 1.5.
    pub smoothing: f32,
    /// Fluid thinner than this, in world units, is not drawn. Default 0.
    pub thickness_cutoff: f32,
    /// From rough, 0, to polished, 1. Default 0.92.
    pub smoothness: f32,
    /// From a dielectric, 0, to a metal of the particles' colour, 1. Default 0.
    pub metalness: f32,
    /// A factor on the ambient light. Default 1.
    pub ambient: f32,
    /// A factor on reflections of the surroundings. 0 to 1; default 1.
    pub reflection: f32,
    /// From opaque and diffuse, 0, to clear, 1. Default 1.
    pub transparency: f32,
    /// How strongly red, green and blue are absorbed: `exp(-absorption)` is left after `absorption_distance`.
    pub absorption: [f32; 3],
    /// How strongly the fluid scatters light, over the same distance. 0 is crystal clear; default 0.5.
    pub scattering: f32,
    /// The distance for `absorption` and `scattering`, in world units. The default, 0, means 60 particle radii.
    pub absorption_distance: f32,
    /// A factor on how far refraction shifts the scene. 0 to 4; default 1.
    pub refraction: f32,
    /// Sets both the bending of light and the strength of reflections. 1 to 3; default 1.333.
    pub refractive_index: f32,
    /// Linear red, green and blue, multiplied by the actor's and each particle's colour. Default white.
    pub color: [f32; 3],
    /// Light that deep or opaque fluid gives off, multiplied by the actor's and each particle's colour. Default 0.
    pub emission: [f32; 3],
    /// How much foam and spray is derived from the particles' velocities, unless the look has a diffuse actor. 0, the
    /// default, to 4.
    pub foam: f32,
    /// The speed at which churning fluid foams, in units a second. The default, 0, means 60 particle radii.
    pub foam_speed: f32,
    /// The colour of foam, spray and bubbles. Default white.
    pub foam_color: [f32; 3],
    /// With 2, fluid behind the nearest has a surface and a look of its own, at up to twice the cost; with 1 it only
    /// adds thickness. The default, 0, means 2 where actors differ in look or colour.
    pub depth_layers: u32,
    /// Default: refract.
    pub blend: Blend,
    /// Default: surface.
    pub color_mixing: ColorMixing,
    /// Finds the surface at a fraction of the picture's size; outlines and shading stay at full size. 1, 2 or 4, or
    /// the default, 0, for the greatest of those that the particles' size on screen allows.
    pub surface_downsample: u32,
    /// Coarsens the grids that thickness is summed on. 1, the default, 2 or 4.
    pub thickness_downsample: u32,
    /// Reads the refracted scene at a fraction of its size. 1, the default, 2 or 4.
    pub refraction_downsample: u32,
    /// Whether the surface writes to the depth target. Default false.
    pub write_depth: bool,
    /// Whether particles that were pushed without anisotropy get it from their neighbours, on the GPU: sheets close,
    /// pools flatten and droplets stay round. Default false.
    pub auto_anisotropy: bool,
}

impl Default for FluidLook {
    fn default() -> Self {
        Self {
            size: size_of::<Self>() as u32,
            radius_scale: 1.7,
            smoothing: 1.5,
            thickness_cutoff: 0.0,
            smoothness: 0.92,
            metalness: 0.0,
            ambient: 1.0,
            reflection: 1.0,
            transparency: 1.0,
            absorption: [4.2, 1.0, 0.55],
            scattering: 0.5,
            absorption_distance: 0.0,
            refraction: 1.0,
            refractive_index: 1.333,
            color: [1.0; 3],
            emission: [0.0; 3],
            foam: 0.0,
            foam_speed: 0.0,
            foam_color: [1.0; 3],
            depth_layers: 0,
            blend: Blend::Refract,
            color_mixing: ColorMixing::Surface,
            surface_downsample: 0,
            thickness_downsample: 1,
            refraction_downsample: 1,
            write_depth: false,
            auto_anisotropy: false,
        }
    }
}

impl FluidLook {
    fn check(&self) -> Result<()> {
        check_range("look.smoothing", &[self.smoothing], 0.0..=8.0)?;
        check_range("look.smoothness", &[self.smoothness], 0.0..=1.0)?;
        check_range("look.metalness", &[self.metalness], 0.0..=1.0)?;
        check_range("look.reflection", &[self.reflection], 0.0..=1.0)?;
        check_range("look.transparency", &[self.transparency], 0.0..=1.0)?;
        check_range("look.refraction", &[self.refraction], 0.0..=4.0)?;
        check_range("look.refractive_index", &[self.refractive_index], 1.0..=3.0)?;
        check_not_negative("look.thickness_cutoff", &[self.thickness_cutoff])?;
        check_not_negative("look.ambient", &[self.ambient])?;
        check_not_negative("look.absorption", &self.absorption)?;
        check_not_negative("look.scattering", &[self.scattering])?;
        check_not_negative("look.absorption_distance", &[self.absorption_distance])?;
        check_not_negative("look.color", &self.color)?;
        check_not_negative("look.emission", &self.emission)?;
        check_range("look.foam", &[self.foam], 0.0..=4.0)?;
        check_not_negative("look.foam_speed", &[self.foam_speed])?;
        check_not_negative("look.foam_color", &self.foam_color)?;
        let layers = self.depth_layers;
        ensure!(layers <= 2, InvalidArgument, "look.depth_layers is {layers}; give 1 or 2, or 0 to choose");
        let factor = self.surface_downsample;
        ensure!(
            [0, 1, 2, 4].contains(&factor),
            InvalidArgument,
            "look.surface_downsample is {factor}; give 1, 2 or 4, or 0 to choose by size"
        );
        for (name, factor) in [("thickness", self.thickness_downsample), ("refraction", self.refraction_downsample)] {
            ensure!([1, 2, 4].contains(&factor), InvalidArgument, "look.{name}_downsample is {factor}; give 1, 2 or 4");
        }
        Ok(())
    }
}

/// The settings of a look of any kind.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LookDesc {
    /// Ellipsoid or sphere impostors.
    Impostor(ImpostorLook),
    /// A fluid surface.
    Fluid(FluidLook),
    /// The simple fluid.
    SimpleFluid(SimpleFluidLook),
    /// Soft particles.
    Soft(SoftLook),
}

impl LookDesc {
    pub(crate) fn radius_scale(&self) -> f32 {
        match self {
            Self::Impostor(look) => look.radius_scale,
            Self::Fluid(look) => look.radius_scale,
            Self::SimpleFluid(look) => look.radius_scale,
            Self::Soft(look) => look.radius_scale,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_range("look.radius_scale", &[self.radius_scale()], 0.01..=100.0)?;
        match self {
            Self::Impostor(_) => Ok(()),
            Self::Fluid(look) => look.check(),
            Self::SimpleFluid(look) => look.check(),
            Self::Soft(look) => look.check(),
        }
    }

    pub(super) fn takes_shading(&self) -> bool {
        matches!(self, Self::Impostor(_) | Self::Fluid(_))
    }

    pub(super) fn texture(&self) -> Texture {
        if let Self::Soft(look) = self { look.texture } else { Texture::default() }
    }
}

impl From<ImpostorLook> for LookDesc {
    fn from(look: ImpostorLook) -> Self {
        Self::Impostor(look)
    }
}

impl From<FluidLook> for LookDesc {
    fn from(look: FluidLook) -> Self {
        Self::Fluid(look)
    }
}

impl From<SoftLook> for LookDesc {
    fn from(look: SoftLook) -> Self {
        Self::Soft(look)
    }
}

impl From<SimpleFluidLook> for LookDesc {
    fn from(look: SimpleFluidLook) -> Self {
        Self::SimpleFluid(look)
    }
}
