//! The timing loop, and what a side reports.

use std::process::{Command, Stdio};
use std::time::Instant;

use crate::picture::Picture;
use crate::scene::Scene;
use crate::{Bench, Result};

/// As many as the harness draws.
const WARM_UP_FRAMES: usize = 3;

/// Each pass's name and GPU time in milliseconds.
pub type Passes = Vec<(String, f64)>;

/// Times are medians over the timed frames; the rest is of the last one.
pub struct Measurement {
    pub frame_ms: f64,
    pub passes: Passes,
    pub drawn: Option<u64>,
    pub picture: Picture,
    /// For a scene that is watched.
    pub flicker: Option<f64>,
}

impl Measurement {
    /// The sum of the passes whose names begin so, if there are any.
    pub fn passes_ms(&self, prefix: &str) -> Option<f64> {
        self.passes.iter().filter(|(name, _)| name.starts_with(prefix)).map(|(_, ms)| *ms).reduce(|sum, ms| sum + ms)
    }
}

/// A side that draws on the bench's own device.
pub trait Drawer {
    /// Uploads the particles and records their passes.
    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, positions: &[[f32; 3]]) -> Result<()>;

    /// The passes of the frame that has just finished, and how many particles it drew.
    fn statistics(&mut self) -> Result<(Passes, u64)>;
}

pub fn time(bench: &Bench, scene: &Scene, drawer: &mut impl Drawer) -> Result<Measurement> {
    let gpu = &bench.gpu;
    let mut draw = |frame: usize| -> Result<_> {
        let start = Instant::now();
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        gpu.clear(&mut encoder);
        drawer.record(&mut encoder, scene.pose(frame))?;
        gpu.finish(encoder)?;
        Ok((1e3 * start.elapsed().as_secs_f64(), drawer.statistics()?))
    };
    for _ in 0..WARM_UP_FRAMES {
        draw(0)?;
    }
    let frames: Vec<_> = (0..bench.options.frames).map(&mut draw).collect::<Result<_>>()?;
    let watch = |pose| draw(pose).and_then(|_| gpu.picture());
    let pictures = (0..if scene.watched { scene.poses() } else { 0 }).map(watch).collect::<Result<Vec<_>>>()?;

    let (_, (last_passes, drawn)) = &frames[frames.len() - 1];
    let all_passes = || frames.iter().flat_map(|(_, (passes, _))| passes);
    let pass_median = |name: &String| median(all_passes().filter(|pass| pass.0 == *name).map(|pass| pass.1).collect());
    Ok(Measurement {
        frame_ms: median(frames.iter().map(|(ms, _)| *ms).collect()),
        passes: last_passes.iter().map(|(name, _)| (name.clone(), pass_median(name))).collect(),
        drawn: Some(*drawn),
        picture: gpu.picture()?,
        flicker: scene.watched.then(|| Picture::flicker(&pictures)),
    })
}

/// Runs a side that is a program of its own, and reads `frame_ms` and the rest from its last line of output.
pub fn time_program(bench: &Bench, command: &mut Command) -> Result<(f64, serde_json::Value)> {
    let program = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.map_err(|error| format!("cannot run {program}: {error}; use `cargo xtask bench`"))?;
    if !output.status.success() {
        return Err(format!("{program} failed with {}", output.status).into());
    }
    let text = String::from_utf8_lossy(&output.stdout);
    let report: serde_json::Value = serde_json::from_str(text.lines().last().unwrap_or_default())?;
    let (device, expected) = (report["device"].as_str().unwrap_or_default(), &bench.gpu.info.name);
    if plain(device) != plain(expected) {
        return Err(format!("{program} ran on {device}, not {expected}; choose a driver with VK_DRIVER_FILES").into());
    }
    Ok((report["frame_ms"].as_f64().ok_or("no frame_ms was reported")?, report))
}

/// WebGPU gives a device's name in lower case, with other punctuation.
fn plain(name: &str) -> String {
    name.to_lowercase().replace(|letter: char| !letter.is_ascii_alphanumeric(), "")
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}
