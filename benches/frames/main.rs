//! Times whole frames of Mizzle and of its baselines on the same particles. `cargo xtask bench` sets up and runs it;
//! docs/performance.md has the method.

mod anisotropy;
mod effect;
mod features;
mod flicker;
mod fluid;
mod gpu;
mod harness;
mod impostors;
mod library;
mod looks;
mod measure;
mod options;
mod picture;
mod pushes;
mod rain;
mod report;
mod scene;
mod soft;
mod timer;

use std::fs;
use std::process::ExitCode;

use crate::effect::Effect;
use crate::gpu::Gpu;
use crate::options::{Options, USAGE};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Each gets its own tables.
const EFFECTS: &[&[Effect]] = &[
    &[fluid::EFFECT, impostors::EFFECT, looks::SIMPLE, looks::CUSTOM, anisotropy::EFFECT],
    &[features::EFFECT, flicker::EFFECT],
    soft::EFFECTS,
    rain::EFFECTS,
];

/// What every side of every row shares.
struct Bench {
    options: Options,
    gpu: Gpu,
}

fn run() -> Result<()> {
    let options = Options::parse(std::env::args().skip(1))?;
    if options.help {
        println!("{USAGE}");
        return Ok(());
    }
    let gpu = Gpu::open(options.size)?;
    if options.print_device {
        println!("{}", report::device(&gpu.info));
        return Ok(());
    }
    fs::create_dir_all(&options.output)?;
    let bench = Bench { options, gpu };

    let mut text = report::heading(&bench);
    let mut faults = Vec::new();
    for effect in EFFECTS.iter().copied().flatten().filter(|effect| bench.options.times(effect.name)) {
        let scenes = (effect.scenes)(&bench.options)?;
        let rows: Vec<_> = scenes.iter().map(|scene| effect.measure(&bench, scene)).collect::<Result<_>>()?;
        text += &report::tables(effect, &rows);
        faults.extend(rows.iter().flat_map(|row| row.faults()));
    }
    if bench.options.times("pushes") {
        text += &pushes::table()?;
    }
    print!("{text}");
    fs::write(bench.options.output.join("report.md"), text)?;
    eprintln!("The pictures and this report are in {}", bench.options.output.display());
    if faults.is_empty() { Ok(()) } else { Err(format!("these times do not compare:\n{}", faults.join("\n")).into()) }
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
