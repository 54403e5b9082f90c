//! The fluid surface, against the classic pipeline in compute and Babylon.js.

mod babylon;
mod classic;

use mizzle::{FluidLook, ViewDesc};

use crate::effect::{Effect, Role, Row, Side};
use crate::measure::Measurement;
use crate::report::{Table, milliseconds};
use crate::scene::Scene;
use crate::{Bench, Result, harness, library};

pub const RUST: Side = Side { name: "rust", title: "Mizzle, Rust API", role: Role::Mizzle, run: rust };
pub const CLASSIC: Side =
    Side { name: "classic", title: "Classic compute", role: Role::Baseline, run: classic::measure };

pub const EFFECT: Effect = Effect {
    name: "fluid",
    sides: &[
        RUST,
        Side { name: "c", title: "Mizzle, C ABI", role: Role::Mizzle, run: c },
        Side { name: "unculled", title: "Mizzle, culling off", role: Role::Control, run: unculled },
        CLASSIC,
        Side { name: "babylon", title: "Babylon.js", role: Role::Baseline, run: babylon::measure },
    ],
    scenes: crate::options::Options::scenes,
    checks: compare_splats,
};

/// The radius at which Mizzle draws by default, and so every baseline.
fn drawn_radius(scene: &Scene) -> f32 {
    FluidLook::default().radius_scale * scene.radius
}

fn rust(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    library::measure(bench, scene, FluidLook::default(), ViewDesc::default())
}

fn c(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    harness::measure(bench, scene, &["--draw", "fluid"])
}

fn unculled(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    let look = FluidLook { surface_downsample: 1, ..FluidLook::default() };
    library::measure(bench, scene, look, ViewDesc { culling: false, ..ViewDesc::default() })
}

/// A slow splat in the classic pipeline would flatter Mizzle.
fn compare_splats(rows: &[Row]) -> Option<Table> {
    let own = |row: &Row| row.side("unculled")?.passes_ms("splat");
    let classic = |row: &Row| row.side("classic")?.passes_ms(classic::DEPTH_PASS);
    own(&rows[0])?;
    let mut table = Table::new("Depth splat of every particle, GPU ms", rows);
    table.line("Mizzle, culling off", rows, |row| own(row).map(milliseconds));
    table.line("Classic compute", rows, |row| classic(row).map(milliseconds));
    table.line("Classic is no slower", rows, |row| Some(if classic(row)? <= own(row)? { "yes" } else { "NO" }.into()));
    Some(table)
}
