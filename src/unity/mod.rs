//! Mizzle as a Unity native plugin, on Unity's Vulkan interface.
//!
//! ```text
//! scripts ─► exports ─► outbox ─► render event ─► device ─┬─► Unity's command buffer
//! (main thread)         tickets   (render thread)         └─► one of our own (`submit`)
//! ```
//!
//! Scripts own a context that has no device. They leave each picture in its `outbox`, and give Unity only the number
//! of its ticket, so an event may run late, twice or never. The renderer belongs to Unity's `device`, and lasts as long
//! as that does, across contexts. `plugin` has the entry points, `interface` calls Unity, and `resources` turns its
//! native pointers into Vulkan's handles.
#![allow(clippy::missing_safety_doc)]

mod device;
mod exports;
/// cbindgen:ignore
mod interface;
mod outbox;
/// cbindgen:ignore
mod plugin;
mod resources;
mod submit;

pub use self::exports::*;
