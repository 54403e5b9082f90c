//! Fluid looks to start from.

use bytemuck::CheckedBitPattern;

use super::FluidLook;

/// A common liquid. All share one surface, so they hide each other exactly and blend where they mix.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum FluidPreset {
    /// The default look.
    Water = 0,
    /// Green, cloudy water with foam.
    Sea = 1,
    /// White, and clear only in thin films.
    Milk = 2,
    /// Opaque, glossy, and in the particles' colour.
    Paint = 3,
    /// Clear amber.
    Honey = 4,
    /// Dark red.
    Blood = 5,
    /// Opaque and glowing.
    Lava = 6,
    /// A liquid mirror.
    Mercury = 7,
}

impl From<FluidPreset> for FluidLook {
    fn from(preset: FluidPreset) -> Self {
        let water = Self::default();
        let opaque = Self { transparency: 0.0, refractive_index: 1.5, ..water };
        match preset {
            FluidPreset::Water => water,
            FluidPreset::Sea => Self { absorption: [9.0, 2.2, 2.6], scattering: 0.9, foam: 1.0, ..water },
            FluidPreset::Milk => Self {
                color: [0.8, 0.78, 0.72],
                absorption: [1.0, 2.5, 7.0],
                scattering: 70.0,
                transparency: 0.6,
                smoothness: 0.85,
                ..water
            },
            FluidPreset::Paint => Self { color: [0.8; 3], smoothness: 0.85, ..opaque },
            FluidPreset::Honey => {
                Self { absorption: [0.5, 3.0, 22.0], scattering: 0.6, refractive_index: 1.49, ..water }
            }
            FluidPreset::Blood => Self { absorption: [14.0, 260.0, 300.0], scattering: 2.5, ..water },
            FluidPreset::Lava => Self {
                color: [0.03, 0.02, 0.02],
                emission: [1.3, 0.36, 0.01],
                smoothness: 0.55,
                reflection: 0.3,
                ..opaque
            },
            FluidPreset::Mercury => Self { color: [0.78, 0.78, 0.8], metalness: 1.0, smoothness: 0.95, ..opaque },
        }
    }
}
