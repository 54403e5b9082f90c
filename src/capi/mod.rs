//! The C ABI: a thin layer over [`Scene`](crate::Scene) and [`Renderer`](crate::Renderer) on the host's Vulkan device.
//!
//! `include/mizzle.h` is generated from this module. Every function has the same safety contract: each pointer is null
//! or valid for its type and count, and Vulkan handles are live and are what their descriptors say.
#![allow(clippy::missing_safety_doc)]

mod boundary;
mod context;
mod lens;
mod mesh;
mod particles;
mod record;
mod scene;
mod shading;
mod soft;
mod texture;

pub use self::boundary::*;
pub use self::context::*;
pub use self::lens::*;
pub use self::mesh::*;
pub use self::particles::*;
pub use self::record::*;
pub use self::scene::*;
pub use self::shading::*;
pub use self::soft::*;
pub use self::texture::*;
pub use crate::vulkan::{HostBuffer, HostDevice, HostImage};
