//! Runs the C hosts that `cargo xtask build` leaves in `target/release`, as a script would.

mod workspace;

mod arguments;
mod engine;
mod files;
mod frames;
mod looks;
mod mesh;
mod minimal;
mod window;
