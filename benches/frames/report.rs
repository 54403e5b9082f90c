//! The results, as Markdown.

use std::fmt::{self, Display};

use crate::Bench;
use crate::effect::{Cell, Effect, Role, Row, Side};

/// Data-centre GPUs, with few raster units or none.
const BARELY_RASTERISE: [&str; 9] = ["A100", "A800", "H100", "H200", "H800", "B100", "B200", "B300", "Instinct"];

/// A table with a column for each scene.
pub struct Table {
    header: Vec<String>,
    lines: Vec<Vec<String>>,
}

impl Table {
    pub fn new(title: &str, rows: &[Row]) -> Self {
        let header = [title.into()].into_iter().chain(rows.iter().map(|row| row.scene.name.clone()));
        Self { header: header.collect(), lines: Vec::new() }
    }

    /// Adds a line, unless it has no value at all.
    pub fn line(&mut self, name: &str, rows: &[Row], value: impl Fn(&Row) -> Option<String>) {
        if rows.iter().any(|row| value(row).is_some()) {
            let values = rows.iter().map(|row| value(row).unwrap_or_default());
            self.lines.push([name.into()].into_iter().chain(values).collect());
        }
    }
}

impl Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.lines.is_empty() {
            return Ok(());
        }
        let lines = || [&self.header].into_iter().chain(&self.lines);
        let width = |column: usize| lines().map(|line| line[column].chars().count()).fold(3, usize::max);
        let rule = (0..self.header.len()).map(|column| match column {
            0 => "-".repeat(width(0)),
            _ => "-".repeat(width(column) - 1) + ":",
        });
        writeln!(out)?;
        for line in [&self.header, &rule.collect()].into_iter().chain(&self.lines) {
            write!(out, "| {:<1$} |", line[0], width(0))?;
            for (column, text) in line.iter().enumerate().skip(1) {
                write!(out, " {text:>0$} |", width(column))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

pub fn device(info: &wgpu::AdapterInfo) -> String {
    format!("{}; driver {}, {}", info.name, info.driver, info.driver_info)
}

pub fn heading(bench: &Bench) -> String {
    let (info, [width, height], frames) = (&bench.gpu.info, bench.options.size, bench.options.frames);
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let text = format!("{}; {threads} CPU threads.\n{width}×{height}, medians of {frames} frames.\n", device(info));
    let kind = if info.device_type == wgpu::DeviceType::Cpu {
        "a software rasteriser"
    } else if info.name.split([' ', '-']).any(|word| BARELY_RASTERISE.contains(&word.trim_start_matches('G'))) {
        "a GPU that barely rasterises"
    } else {
        return text;
    };
    format!("{text}\nThis device is {kind}: a ratio over a raster peer does not carry over to a gaming GPU.\n")
}

pub fn milliseconds(ms: f64) -> String {
    format!(
        "{ms:.*}",
        if ms < 1.0 {
            3
        } else if ms < 10.0 {
            2
        } else {
            1
        }
    )
}

pub fn tables(effect: &Effect, rows: &[Row]) -> String {
    let mut tables = vec![frames(effect, rows)];
    let sides = |role| rows[0].cells.iter().map(|cell| cell.side).filter(move |side| side.role == role);
    // All of Mizzle's sides run the same passes, so one table serves them.
    tables.extend(sides(Role::Mizzle).take(1).chain(sides(Role::Baseline)).map(|side| passes(side, rows)));
    tables.extend((effect.checks)(rows));
    tables.push(pictures(rows));
    tables.iter().map(Table::to_string).collect()
}

fn frames(effect: &Effect, rows: &[Row]) -> Table {
    let mut table = Table::new(&format!("Whole {} frame, ms", effect.name), rows);
    table.line("Particles", rows, |row| Some(row.scene.count().to_string()));
    for side in effect.sides {
        table.line(side.title, rows, |row| Some(milliseconds(row.side(side.name)?.frame_ms)));
    }
    for side in effect.sides.iter().filter(|side| side.role == Role::Baseline) {
        let ratio = |row: &Row| Some(format!("**{:.1}×**", row.side(side.name)?.frame_ms / row.mizzle_ms()?));
        table.line(&format!("**{} ÷ Mizzle**", side.title), rows, ratio);
    }
    table
}

fn passes(side: &Side, rows: &[Row]) -> Table {
    let mut names: Vec<&str> = Vec::new();
    for (name, _) in rows.iter().filter_map(|row| row.side(side.name)).flat_map(|measurement| &measurement.passes) {
        if !names.contains(&name.as_str()) {
            names.push(name);
        }
    }
    let mut table = Table::new(&format!("{}: GPU ms", side.title), rows);
    for name in names {
        table.line(name, rows, |row| {
            row.side(side.name)?.passes.iter().find(|pass| pass.0 == name).map(|pass| milliseconds(pass.1))
        });
    }
    table.line("All passes", rows, |row| row.side(side.name)?.passes_ms("").map(milliseconds));
    table.line("Particles drawn", rows, |row| Some(row.side(side.name)?.drawn?.to_string()));
    table
}

fn pictures(rows: &[Row]) -> Table {
    let mut table = Table::new("Pixels covered (shared with the first)", rows);
    for (index, cell) in rows[0].cells.iter().enumerate().filter(|(_, cell)| cell.side.role != Role::Yardstick) {
        table.line(cell.side.title, rows, |row| {
            let Cell { coverage, overlap, .. } = row.cells[index];
            Some(format!("{:.1}% ({:.0}%)", 100.0 * coverage, 100.0 * overlap))
        });
    }
    table
}
