//! An effect is timed on several sides, Mizzle's and its baselines', which must all draw the same pixels.

use crate::measure::Measurement;
use crate::options::Options;
use crate::report::Table;
use crate::scene::Scene;
use crate::{Bench, Result};

/// The least share of all pixels that a picture must cover.
const LEAST_COVERAGE: f64 = 0.0005;
/// The least intersection over union with the first side's pixels. Sprites and true spheres differ at the rim.
const LEAST_OVERLAP: f64 = 0.8;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Mizzle at its defaults. Ratios use the slowest of these.
    Mizzle,
    /// Gets a ratio.
    Baseline,
    /// Serves only the effect's own checks.
    Control,
    /// Work of a known cost that draws no particles. Serves only the effect's own checks.
    Yardstick,
}

pub struct Side {
    /// For `--sides` and the picture's file.
    pub name: &'static str,
    pub title: &'static str,
    pub role: Role,
    pub run: fn(&Bench, &Scene) -> Result<Measurement>,
}

pub struct Effect {
    pub name: &'static str,
    /// Mizzle's come first, since pictures are compared with the first that runs.
    pub sides: &'static [Side],
    /// Its rows, which the options may choose.
    pub scenes: fn(&Options) -> Result<Vec<Scene>>,
    /// Shows that the baselines are fair.
    pub checks: fn(&[Row]) -> Option<Table>,
}

pub struct Cell {
    pub side: &'static Side,
    pub measurement: Measurement,
    pub coverage: f64,
    pub overlap: f64,
}

/// One effect on one scene.
pub struct Row<'a> {
    pub scene: &'a Scene,
    pub cells: Vec<Cell>,
}

impl Effect {
    pub fn measure<'a>(&self, bench: &Bench, scene: &'a Scene) -> Result<Row<'a>> {
        let mut cells: Vec<Cell> = Vec::new();
        for side in self.sides.iter().filter(|side| bench.options.wants(side.name)) {
            let name = format!("{}-{}-{}", self.name, scene.name, side.name);
            let measurement = (side.run)(bench, scene).map_err(|error| format!("{name}: {error}"))?;
            eprintln!("{name}: {:.2} ms", measurement.frame_ms);
            let picture = &measurement.picture;
            picture.save(&bench.options.output.join(format!("{name}.png")))?;
            let overlap = picture.overlap(&cells.first().map_or(&measurement, |cell| &cell.measurement).picture);
            cells.push(Cell { side, coverage: picture.coverage(), overlap, measurement });
        }
        Ok(Row { scene, cells })
    }
}

impl Row<'_> {
    pub fn side(&self, name: &str) -> Option<&Measurement> {
        self.cells.iter().find(|cell| cell.side.name == name).map(|cell| &cell.measurement)
    }

    pub fn mizzle_ms(&self) -> Option<f64> {
        let own = self.cells.iter().filter(|cell| cell.side.role == Role::Mizzle);
        own.map(|cell| cell.measurement.frame_ms).reduce(f64::max)
    }

    pub fn faults(&self) -> impl Iterator<Item = String> {
        self.cells.iter().filter(|cell| cell.side.role != Role::Yardstick).filter_map(|cell| {
            let picture = format!("  {}: the picture of {}", self.scene.name, cell.side.name);
            if cell.coverage < LEAST_COVERAGE {
                return Some(format!("{picture} shows no particles"));
            }
            let (percent, first) = (100.0 * cell.overlap, self.cells[0].side.name);
            (cell.overlap < LEAST_OVERLAP).then(|| format!("{picture} shares {percent:.0}% of its pixels with {first}"))
        })
    }
}
