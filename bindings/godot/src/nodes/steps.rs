//! Fills the time between physics steps. As with Godot's physics interpolation, the picture is up to a step behind.

use godot::classes::Engine;
use godot::prelude::*;

/// The physics step in which particles were last set, if they were set in one.
#[derive(Clone, Copy, Default)]
pub struct Stamp(Option<u64>);

impl Stamp {
    pub fn now() -> Self {
        let engine = Engine::singleton();
        Self(engine.is_in_physics_frame().then(|| engine.get_physics_frames()))
    }

    /// A source is taken to be stepped by physics unless it is paused.
    pub fn of_source(source: &Node) -> Self {
        let engine = Engine::singleton();
        Self(
            (!engine.is_editor_hint() && source.is_inside_tree() && source.can_process())
                .then(|| engine.get_physics_frames()),
        )
    }

    /// The seconds to move the particles by. Those that the latest step did not move stay where they are.
    pub fn advance(self) -> f32 {
        let engine = Engine::singleton();
        if self.0 != Some(engine.get_physics_frames()) {
            return 0.0;
        }
        let step = engine.get_time_scale() / f64::from(engine.get_physics_ticks_per_second());
        ((engine.get_physics_interpolation_fraction() - 1.0) * step).clamp(-10.0, 0.0) as f32
    }
}
