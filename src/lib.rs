//! Mizzle draws particles as ellipsoid impostors and as a fluid surface.
//!
//! A [`Scene`] holds actors and looks, and [`Scene::commit`] freezes them into a [`Snapshot`]. A [`Renderer`] records
//! a snapshot into a wgpu command encoder:
//!
//! ```no_run
//! # fn draw(device: &wgpu::Device, queue: &wgpu::Queue, color: &wgpu::Texture, camera: mizzle::Camera)
//! # -> mizzle::Result<()> {
//! use mizzle::{ActorDesc, FluidLook, Frame, Images, Particles, Renderer, Scene, ViewDesc};
//!
//! let scene = Scene::new();
//! let water = scene.create_look(FluidLook::default())?;
//! let actor = scene.create_actor(&ActorDesc::new(water))?;
//! let mut renderer = Renderer::new(device)?;
//! let view = renderer.create_view(&ViewDesc::default())?;
//!
//! scene.push(actor, &Particles::new(&[[0.0, 0.0, -2.0], [0.1, 0.0, -2.0]], 0.05))?;
//! let frame = Frame::new(camera, Images { color_target: Some(color.into()), ..Images::default() });
//! let mut encoder = device.create_command_encoder(&Default::default());
//! renderer.record(&mut encoder, view, &scene.commit(), &frame)?;
//! queue.submit([encoder.finish()]);
//! # Ok(())
//! # }
//! ```
#![deny(unsafe_code)]

#[allow(unsafe_code)]
pub mod capi;
mod error;
mod frame;
mod gpu;
mod lighting;
mod mesh;
mod passes;
pub mod plan;
mod rain;
mod renderer;
mod scene;
pub mod shaders;
#[allow(unsafe_code)]
pub mod unity;
#[allow(unsafe_code)]
mod vulkan;

pub use error::{Error, Result};
pub use frame::{Camera, Frame, Images, Lends, Stages, ViewDesc, Viewport};
pub use gpu::Image;
pub use lighting::*;
pub use mesh::*;
pub use rain::*;
pub use renderer::{Limits, PassTime, Renderer, Stats, View};
pub use scene::*;
pub use wgpu;
