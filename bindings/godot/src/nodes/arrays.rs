//! Particles in packed arrays.

use godot::meta::PackedElement;
use godot::prelude::*;
use mizzle::{Anisotropy, Colors, Error, Particles, Result, Strided};

use crate::convert::{floats, linear};

/// An empty array is one that is not given. Godot copies a shared array before it changes it, so these stay as they
/// are, and an array at the same address has the same values.
#[derive(Default)]
pub struct Arrays {
    pub positions: PackedVector3Array,
    pub radius: f32,
    pub radii: PackedFloat32Array,
    pub colors: PackedColorArray,
    pub velocities: PackedVector3Array,
    pub orientations: PackedVector4Array,
    pub principal_radii: PackedVector3Array,
    pub rotations: PackedFloat32Array,
    pub frames: PackedFloat32Array,
}

/// An array's name, address and length.
type Span = (&'static str, usize, usize);

fn span<T: PackedElement>(name: &'static str, array: &PackedArray<T>) -> Span {
    (name, array.as_slice().as_ptr().addr(), array.len())
}

fn given<T: bytemuck::Pod>(values: &[T]) -> Option<Strided<'_, T>> {
    (!values.is_empty()).then(|| values.into())
}

impl Arrays {
    fn spans(&self) -> [Span; 8] {
        [
            span("positions", &self.positions),
            span("radii", &self.radii),
            span("colors", &self.colors),
            span("velocities", &self.velocities),
            span("orientations", &self.orientations),
            span("principal_radii", &self.principal_radii),
            span("rotations", &self.rotations),
            span("frames", &self.frames),
        ]
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.spans() == other.spans() && self.radius == other.radius
    }

    pub fn has_same_colors(&self, other: &Self) -> bool {
        span("", &self.colors) == span("", &other.colors)
    }

    pub fn linear_colors(&self) -> Vec<[f32; 4]> {
        self.colors.as_slice().iter().map(|&color| linear(color).into()).collect()
    }

    pub fn particles<'a>(&'a self, linear_colors: &'a [[f32; 4]]) -> Result<Particles<'a>> {
        let count = self.positions.len();
        if count == 0 {
            return Ok(Particles::new(&[], self.radius));
        }
        let odd = self.spans().into_iter().filter(|&(.., length)| length != 0 && length != count);
        let odd: Vec<_> = odd.map(|(name, _, length)| format!("{name} has {length}")).collect();
        if !odd.is_empty() {
            return Err(Error::InvalidArgument(format!(
                "positions has {count} values, but {}; give one for each particle, or an empty array",
                odd.join(" and ")
            )));
        }
        let shapes = (given(floats(self.orientations.as_slice())), given(floats(self.principal_radii.as_slice())));
        let anisotropy = match shapes {
            (Some(orientations), Some(radii)) => Some(Anisotropy::Oriented { orientations, radii }),
            (None, None) => None,
            _ => return Err(Error::InvalidArgument("give both orientations and principal_radii, or neither".into())),
        };
        Ok(Particles {
            radii: given(self.radii.as_slice()),
            colors: given(linear_colors).map(Colors::Linear),
            velocities: given(floats(self.velocities.as_slice())),
            rotations: given(self.rotations.as_slice()),
            frames: given(self.frames.as_slice()),
            anisotropy,
            ..Particles::new(floats(self.positions.as_slice()), self.radius)
        })
    }
}
