//! Mizzle as a Godot extension. It holds no rendering logic: that is in the plans that the core makes.
//!
//! ```text
//! nodes, resources ─► frame ─► work ─► render ─► plan ─► executor ─► RenderingDevice
//!          main thread                        render thread
//! ```
#![deny(unsafe_code)]

mod convert;
mod executor;
mod frame;
mod nodes;
mod owned;
mod problem;
mod render;
mod resources;
mod work;

#[allow(unsafe_code)]
mod entry {
    use godot::init::InitStage;
    use godot::prelude::*;

    /// A page for each class.
    const REFERENCE: &[&str] = &include!(concat!(env!("OUT_DIR"), "/reference.rs"));

    struct Extension;

    // SAFETY: Godot's objects stay on the thread that they were made on. Only `Work`, which is plain data, and RIDs
    // pass to the render thread.
    #[gdextension]
    unsafe impl ExtensionLibrary for Extension {
        fn on_stage_init(stage: InitStage) {
            for page in REFERENCE.iter().filter(|_| stage == InitStage::Editor) {
                let load = godot::sys::interface_fn!(editor_help_load_xml_from_utf8_chars_and_len);
                // SAFETY: The editor is starting, on this thread, and reads exactly these bytes.
                unsafe { load(page.as_ptr().cast(), page.len() as i64) };
            }
        }

        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::frame::stop();
            }
        }
    }
}
