//! rain

pub const EFFECTS: &[crate::effect::Effect] = &[];
