//! Errors that last from frame to frame.

use godot::global::push_error;
use godot::prelude::*;
use mizzle::Result;

/// What is wrong with something that is done in every frame. It is printed when it begins.
#[derive(Default)]
pub struct Problem(Option<String>);

impl Problem {
    /// Tells whether the problem has begun, changed or ended.
    pub fn update(&mut self, result: Result<()>, subject: impl FnOnce() -> String) -> bool {
        let message = result.err().map(|error| error.to_string());
        if message == self.0 {
            return false;
        }
        if let Some(message) = &message {
            push_error(&[format!("{}: {message}", subject()).to_variant()]);
        }
        self.0 = message;
        true
    }

    pub fn message(&self) -> Option<&str> {
        self.0.as_deref()
    }
}
