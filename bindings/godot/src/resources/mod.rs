//! What users save with a scene. The names and the enum values here are in their files, so they never change.

mod looks;
mod setting;
mod shading;

pub use self::looks::{AnyLook, MizzleSimpleFluidLook};
pub(crate) use self::setting::settings;
pub use self::setting::{Lend, Setting};
pub use self::shading::OwnedShading;
