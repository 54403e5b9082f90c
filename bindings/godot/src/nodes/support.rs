//! Whether Mizzle can draw here.

use godot::classes::RenderingServer;
use godot::prelude::*;

use crate::render;

/// Why nothing can be drawn, if that is so.
pub fn obstacle() -> Option<&'static str> {
    RenderingServer::singleton().get_rendering_device().is_none().then_some(
        "Mizzle draws nothing here: it needs the Forward+ or Mobile renderer, and Godot is running headless or with \
         the Compatibility renderer.",
    )
}

/// Asks whether Mizzle works on this device.
#[derive(GodotClass)]
#[class(no_init, base = Object)]
struct Mizzle;

#[godot_api]
impl Mizzle {
    /// Whether Mizzle's nodes draw. They do not in a headless run or with the Compatibility renderer.
    #[func]
    fn is_supported() -> bool {
        obstacle().is_none()
    }

    /// Has the driver build each of Mizzle's shaders, which takes seconds, and returns how many it accepted. Each of
    /// the others prints an error. Use it to try a new device or version of Godot.
    #[func]
    fn check_shaders() -> u32 {
        if Self::is_supported() { render::check_shaders() } else { 0 }
    }
}
