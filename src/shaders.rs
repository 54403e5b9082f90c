//! The shaders, and the constants and blocks that they declare. `build.rs` generates them from `shaders/`, where each
//! is documented. `ALL` lists the shaders by their ids.

use std::ops::{BitOr, BitOrAssign};

pub use self::generated::*;
use crate::plan::Format;

#[allow(missing_docs, clippy::all)]
mod generated {
    use super::{Access, Binding, Format, Shader, Switches};

    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

/// A compute entry point, or a fragment entry point with its module's `vertex`.
#[derive(Debug)]
pub struct Shader {
    /// Differs between any two shaders.
    pub id: usize,
    /// For debuggers.
    pub name: &'static str,
    /// The compute or fragment entry point.
    pub entry: &'static str,
    /// Whether this is a vertex and fragment pair.
    pub draws: bool,
    /// Whether it draws a colour, and not depth alone.
    pub has_color: bool,
    /// Whether it reads the one `u32` of immediate data.
    pub takes_argument: bool,
    /// Self-contained WGSL.
    pub source: &'static str,
    /// All that it binds, in group 0.
    pub bindings: &'static [Binding],
    /// Its `override` declarations, which are all `bool`.
    pub switches: &'static [(&'static str, Switches)],
}

impl Shader {
    /// Whether a host's function must complete it.
    pub fn is_template(&self) -> bool {
        self.name.ends_with("_custom")
    }
}

/// A shader's use of a resource. A WGSL global binds the resource of the same name.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    /// The number in `@binding`.
    pub number: u32,
    /// What is bound.
    pub resource: Resource,
    /// How it is bound.
    pub access: Access,
    /// The least size of a buffer, in bytes.
    pub least_size: u64,
}

/// How a resource is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// A uniform buffer.
    Uniform,
    /// A storage buffer that is only read.
    Read,
    /// A storage buffer.
    ReadWrite,
    /// A storage image that is only written.
    Store(Format),
    /// A sampled 2D image.
    Image {
        /// Whether it is read through the linear sampler.
        filtered: bool,
    },
    /// A multisampled 2D image, which is always one of the host's.
    Multisampled,
    /// A sampled cube map.
    Cube,
    /// A sampler that clamps to the edge.
    Sampler {
        /// Trilinear, or else nearest.
        linear: bool,
    },
}

/// The `override` declarations that are true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Switches(u64);

impl Switches {
    /// These switches if the condition holds, and none otherwise.
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::default() }
    }

    /// Whether any of `other` is on.
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    /// The same with each of `other` turned over.
    pub(crate) fn toggled(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    /// Only those that the shader declares.
    pub fn of(self, shader: &Shader) -> Self {
        Self(self.0 & shader.switches.iter().fold(0, |all, (_, switch)| all | switch.0))
    }
}

impl BitOr for Switches {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Switches {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
