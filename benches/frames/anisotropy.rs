//! The fluid with anisotropy found from its positions, beside the same fluid as spheres.

use mizzle::{FluidLook, ViewDesc};

use crate::effect::{Effect, Role, Side};
use crate::measure::Measurement;
use crate::options::Options;
use crate::scene::Scene;
use crate::{Bench, Result, library};

pub const EFFECT: Effect = Effect {
    name: "anisotropy",
    sides: &[
        Side { name: "rust", title: "Mizzle, Rust API", role: Role::Mizzle, run: fluid::<true> },
        Side { name: "spheres", title: "Without anisotropy", role: Role::Baseline, run: fluid::<false> },
    ],
    scenes: Options::scenes,
    checks: |_| None,
};

fn fluid<const SHAPED: bool>(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    library::measure(bench, scene, FluidLook { auto_anisotropy: SHAPED, ..FluidLook::default() }, ViewDesc::default())
}
