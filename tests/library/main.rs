//! The library as a host sees it: through the C ABI, on a validated Vulkan device, judged by geometry and physics.

mod host;
mod shapes;

mod anisotropy;
mod buffers;
mod culling;
mod custom;
mod direct;
mod frames;
mod images;
mod impostors;
mod mesh;
mod multisample;
mod optics;
mod particles;
mod rain;
mod refusals;
mod rust_api;
mod simple;
mod soft;
mod surface;
mod textures;
mod thickness;
