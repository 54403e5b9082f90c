//! The vessel that clips an actor's fluid.

use bytemuck::CheckedBitPattern;
use glam::{Mat3, Vec4};

use crate::error::{Result, check_finite, ensure};

/// The most planes of a container.
pub const MAX_PLANES: usize = 8;

/// A container's shape. Each reaches from -1 to 1 along the container's axes.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum ContainerShape {
    /// Only the planes, if there are any.
    None = 0,
    /// A box.
    Box = 1,
    /// A cylinder around the second axis.
    Cylinder = 2,
    /// A sphere or an ellipsoid.
    Sphere = 3,
}

/// The inside of a shape and of some planes, in the actor's own space. Fluid is flat or round against its walls, and
/// nothing bulges through them.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, CheckedBitPattern)]
pub struct Container {
    /// Default: none.
    pub shape: ContainerShape,
    /// The shape's middle.
    pub centre: [f32; 3],
    /// The shape's three half-axes, one after another. Default: the identity.
    pub axes: [f32; 9],
    /// How many of `planes` cut it. Default 0.
    pub plane_count: u32,
    /// Four numbers for each plane: a point is inside where a x + b y + c z + d is 0 or more.
    pub planes: [f32; 32],
    /// Whether particles whose centres are outside are drawn whole, as when a glass is poured. Default false: they
    /// are clipped too.
    pub spills: bool,
}

impl Default for Container {
    fn default() -> Self {
        Self {
            shape: ContainerShape::None,
            centre: [0.0; 3],
            axes: Mat3::IDENTITY.to_cols_array(),
            plane_count: 0,
            planes: [0.0; 4 * MAX_PLANES],
            spills: false,
        }
    }
}

impl Container {
    pub(crate) fn clips(&self) -> bool {
        self.shape != ContainerShape::None || self.plane_count > 0
    }

    pub(crate) fn planes(&self) -> impl Iterator<Item = Vec4> {
        self.planes.chunks(4).take(self.plane_count as usize).map(Vec4::from_slice)
    }

    pub(super) fn check(&self) -> Result<()> {
        let count = self.plane_count as usize;
        ensure!(
            count <= MAX_PLANES,
            LimitExceeded,
            "actor.container.plane_count is {count}, but the limit is {MAX_PLANES}"
        );
        for plane in self.planes() {
            ensure!(
                plane.is_finite() && plane.truncate().try_normalize().is_some(),
                InvalidArgument,
                "actor.container.planes holds {plane}; give finite numbers, and a normal that is not zero"
            );
        }
        check_finite("actor.container.centre", &self.centre)?;
        check_finite("actor.container.axes", &self.axes)?;
        ensure!(
            self.shape == ContainerShape::None || Mat3::from_cols_array(&self.axes).as_dmat3().determinant() != 0.0,
            InvalidArgument,
            "actor.container.axes flatten the container; give three independent half-axes"
        );
        Ok(())
    }
}
