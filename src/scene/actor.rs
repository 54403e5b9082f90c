//! What applies to all of an actor's particles.

use glam::{DAffine3, DMat3, Mat3};

use super::{Container, Look};
use crate::error::{Result, check_finite, check_not_negative, check_range, ensure};

/// An actor's look, layers, colour and place in the world.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::CheckedBitPattern)]
pub struct ActorDesc {
    /// The size of this struct, set with its defaults.
    pub size: u32,
    /// A view draws the actor if its layer mask shares a bit with these. Default 1.
    pub layers: u32,
    /// Required. Actors may share a look.
    pub look: Look,
    /// Where the actor's origin is in the world.
    pub translation: [f64; 3],
    /// The actor's X, Y and Z axes in the world, one after another: any rotation, scale, mirror or shear. It applies to
    /// positions, radii and anisotropy alike. Default: the identity.
    pub basis: [f32; 9],
    /// Linear red, green, blue and alpha, multiplied by each particle's colour. Default white.
    pub color: [f32; 4],
    /// Particles are drawn this many seconds along their velocities, to fill the time between a solver's steps.
    /// -10 to 10; default 0.
    pub advance: f32,
    /// Clips a fluid look's particles. Default: none.
    pub container: Container,
    /// With a fluid look: whether the particles are that fluid's foam, spray and bubbles. Default false.
    pub diffuse: bool,
}

impl ActorDesc {
    /// A white actor at the origin, on the first layer.
    pub fn new(look: Look) -> Self {
        Self {
            size: size_of::<Self>() as u32,
            layers: 1,
            look,
            translation: [0.0; 3],
            basis: Mat3::IDENTITY.to_cols_array(),
            color: [1.0; 4],
            advance: 0.0,
            container: Container::default(),
            diffuse: false,
        }
    }

    pub(crate) fn basis(&self) -> DMat3 {
        Mat3::from_cols_array(&self.basis).as_dmat3()
    }

    pub(crate) fn transform(&self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.basis(), self.translation.into())
    }

    pub(super) fn check(&self) -> Result<()> {
        check_finite("actor.translation", &self.translation)?;
        check_finite("actor.basis", &self.basis)?;
        check_not_negative("actor.color", &self.color)?;
        check_range("actor.advance", &[self.advance], -10.0..=10.0)?;
        self.container.check()?;
        ensure!(
            self.basis().determinant() != 0.0,
            InvalidArgument,
            "actor.basis flattens the actor; give three independent axes, or hide the actor with layers = 0"
        );
        Ok(())
    }
}

/// A basis's mean scale, and a bound on how much it stretches any direction if it does not keep spheres round.
pub(crate) fn scales(basis: DMat3) -> (f64, Option<f64>) {
    let scale = basis.determinant().abs().cbrt();
    let gram = basis.transpose() * basis / (scale * scale);
    let round = gram.abs_diff_eq(DMat3::IDENTITY, 1e-5);
    (scale, (!round).then(|| scale * (gram.x_axis.x + gram.y_axis.y + gram.z_axis.z).sqrt()))
}
