//! The library as a host sees it: through the C ABI, on a validated Vulkan device, judged by geometry and physics.

mod host;
mod shapes;

mod culling;
mod frames;
mod images;
mod impostors;
mod optics;
mod particles;
mod refusals;
mod rust_api;
mod surface;
mod thickness;
