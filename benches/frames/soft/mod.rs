//! Soft particles, against sorted quads blended at full size.

mod quads;

use mizzle::{SoftLook, ViewDesc};

use crate::effect::{Effect, Role, Row, Side};
use crate::measure::Measurement;
use crate::options::Options;
use crate::report::Table;
use crate::scene::{DUST, SMOKE, Scene};
use crate::{Bench, Result, library};

pub const EFFECTS: &[Effect] = &[Effect {
    name: "soft",
    sides: &[
        Side { name: "rust", title: "Mizzle, Rust API", role: Role::Mizzle, run: reduced::<1> },
        Side { name: "half", title: "Mizzle, half size", role: Role::Control, run: reduced::<2> },
        Side { name: "quarter", title: "Mizzle, quarter size", role: Role::Control, run: reduced::<4> },
        Side { name: "quads", title: "Sorted quads", role: Role::Baseline, run: quads::measure },
    ],
    scenes,
    checks: compare_pictures,
}];

fn scenes(options: &Options) -> Result<Vec<Scene>> {
    Ok([DUST, SMOKE].iter().map(|cloud| Scene::cloud(cloud, options)).collect())
}

fn reduced<const DOWNSAMPLE: u32>(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    library::measure(bench, scene, SoftLook { downsample: DOWNSAMPLE, ..SoftLook::default() }, ViewDesc::default())
}

fn compare_pictures(rows: &[Row]) -> Option<Table> {
    let mut table = Table::new("RMS difference from the quads, in 255ths", rows);
    for side in EFFECTS[0].sides.iter().filter(|side| side.role != Role::Baseline) {
        let difference = |row: &Row| Some(row.side(side.name)?.picture.rms_difference(&row.side("quads")?.picture));
        table.line(side.title, rows, |row| Some(format!("{:.2}", difference(row)?)));
    }
    Some(table)
}
