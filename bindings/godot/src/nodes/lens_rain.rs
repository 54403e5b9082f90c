//! The node for rain on the lens.

use godot::classes::notify::NodeNotification;
use godot::classes::{CanvasLayer, Engine, ICanvasLayer};
use godot::prelude::*;
use mizzle::LensDesc;

use super::warnings;
use crate::frame;
use crate::problem::Problem;
use crate::resources::settings;

/// A node that was just added should show something.
const FIRST_AMOUNT: f32 = 0.5;

settings! {
    /// Rain on the lens of this node's viewport, while the game runs.
    ///
    /// It bends the finished picture and the canvas layers under its own, so TAA and upscaling do not smear it. On its
    /// default layer, -1, it covers the 3D scene and no 2D node. For a 2D game, raise it above the game's layer.
    MizzleLensRain: CanvasLayer for LensDesc {
        /// How hard it rains: 0.1 is drizzle and 1 a downpour. At 0 the lens dries.
        #[export(range = (0.0, 1.0, 0.01))] amount: f32,
        /// A factor on the size of the drops that land.
        #[export(range = (0.5, 2.0, 0.01))] drop_size: f32,
        /// How much the glass mists while it rains. 0 is faster.
        #[export(range = (0.0, 1.0, 0.01))] mist: f32,
        /// A factor on how fast water dries. At 1, the lens is dry within 20 seconds.
        #[export(range = (0.1, 100.0, 0.1, exp))] evaporation: f32,
        /// Chooses where drops land.
        #[export] seed: u32,
        #[export_group(name = "Forces")]
        /// The pull on drops, right and down. Shorten it as the camera looks up or down.
        #[export(range = (-10.0, 10.0, 0.01, suffix = "g"))] gravity: Vector2,
        /// The push of the air across the glass, right and down.
        #[export(range = (-10.0, 10.0, 0.01, suffix = "g"))] wind: Vector2,
        /// The push of oncoming air, away from the middle.
        #[export(range = (0.0, 10.0, 0.01, suffix = "g"))] headwind: f32,
        #[export_group(name = "Drawing")]
        /// A factor on how far drops displace the picture.
        #[export(range = (0.0, 4.0, 0.01))] intensity: f32,
        /// How dark the rims of drops are.
        #[export(range = (0.0, 1.0, 0.01))] rim: f32,
        /// A factor on the glints of drops.
        #[export(range = (0.0, 4.0, 0.01))] highlight: f32,
        /// The size at which drops are summed.
        #[export(enum = (Full = 1, Half = 2, Quarter = 4))] downsample: u32,
    }
    others {
        pending: Pending,
        problem: Problem,
    }
}

/// What has happened to the lens since the last frame.
#[derive(Default)]
pub struct Pending {
    pub seconds: f64,
    /// A centre and a radius, in the viewport's coordinates.
    pub splashes: Vec<(Vector2, f32)>,
}

#[godot_api]
impl MizzleLensRain {
    /// Throws water at the lens. The centre and the radius are in the viewport's coordinates, as the mouse is.
    #[func]
    fn splash(&mut self, centre: Vector2, radius: f32) {
        if super::obstacle().is_none() {
            self.pending.splashes.push((centre, radius));
        }
    }

    /// Lets time pass on the lens at once, for a scene that begins wet. Only the last 5 seconds are simulated.
    #[func]
    fn advance(&mut self, seconds: f64) {
        self.pending.seconds += seconds;
    }
}

#[godot_api]
impl ICanvasLayer for MizzleLensRain {
    fn init(base: Base<CanvasLayer>) -> Self {
        base.to_init_gd().set_layer(-1);
        Self { amount: FIRST_AMOUNT, ..Self::with_defaults(base) }
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => {
                frame::enlist(&mut self.base_mut());
                // A script that extends this class may turn its own processing off.
                self.base_mut().set_process_internal(true);
            }
            NodeNotification::INTERNAL_PROCESS => self.pending.seconds += self.base().get_process_delta_time(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings(&self.problem, false)
    }
}
