//! Lenses, and the drops on them.

use bytemuck::{Pod, Zeroable};

use crate::Texture;

/// A handle to a lens. Zero is no lens.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
pub struct Lens {
    id: u64,
}

/// A scene's lenses, under a lock of their own.
#[derive(Debug, Default)]
pub(crate) struct Lenses;

/// All lenses as they were at a commit.
#[derive(Clone, Debug, Default)]
pub(crate) struct FrozenLenses;

impl Lenses {
    pub fn freeze(&self) -> FrozenLenses {
        FrozenLenses
    }

    pub fn uses(&self, _texture: Texture) -> bool {
        false
    }
}
