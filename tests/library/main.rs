//! The library as a host sees it: through the C ABI, on a validated Vulkan device, judged by geometry and physics.

mod host;
mod shapes;

mod anisotropy;
mod buffers;
mod containers;
mod culling;
mod custom;
mod direct;
mod faults;
mod foam;
mod frames;
mod images;
mod impostors;
mod lights;
mod mesh;
mod mixing;
mod motion;
mod multisample;
mod optics;
mod particles;
mod rain;
mod random;
mod refusals;
mod rust_api;
mod shadows;
mod simple;
mod soak;
mod soft;
mod stereo;
mod surface;
mod textures;
mod thickness;
mod underwater;
mod warm_up;
mod worst;
