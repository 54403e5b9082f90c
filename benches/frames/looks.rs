//! The simple fluid and a host's own shading function, each beside the full fluid.

use mizzle::{FluidLook, Shading, SimpleFluidLook, ViewDesc};

use crate::effect::{Effect, Role, Side};
use crate::measure::Measurement;
use crate::options::Options;
use crate::scene::Scene;
use crate::{Bench, Result, harness, library};

const FULL: Side = Side { name: "full", title: "Full fluid", role: Role::Baseline, run: full };

pub const SIMPLE: Effect = Effect {
    name: "simple-fluid",
    sides: &[
        Side { name: "rust", title: "Mizzle, Rust API", role: Role::Mizzle, run: simple },
        Side { name: "c", title: "Mizzle, C ABI", role: Role::Mizzle, run: simple_in_c },
        FULL,
    ],
    scenes: Options::scenes,
    checks: |_| None,
};

pub const CUSTOM: Effect = Effect {
    name: "custom-shading",
    sides: &[Side { name: "rust", title: "Mizzle, Rust API", role: Role::Mizzle, run: toon }, FULL],
    scenes: Options::scenes,
    checks: |_| None,
};

const TOON: &str = "fn shade(s: Surface) -> vec4f {
    let band = floor(3.0 * saturate(dot(s.normal, light_direction()))) / 3.0;
    return vec4f(mix(s.behind.rgb, parameter(0).rgb * (0.4 + band), 0.8), 1.0);
}";

fn full(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    library::measure(bench, scene, FluidLook::default(), ViewDesc::default())
}

fn simple(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    library::measure(bench, scene, SimpleFluidLook::default(), ViewDesc::default())
}

fn simple_in_c(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    harness::measure(bench, scene, &["--draw", "simple-fluid"])
}

fn toon(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    let shading = Shading { source: TOON, parameters: &[[0.1, 0.5, 0.9, 1.0]], ..Shading::default() };
    library::measure_setup(bench, scene, &library::Setup { shading: Some(&shading), ..Default::default() })
}
