//! soft

pub const EFFECTS: &[crate::effect::Effect] = &[];
