//! Babylon.js's FluidRenderer, run by `benches/babylon/fluid.js` under Node.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::gpu::BACKGROUND;
use crate::measure::{Measurement, time_program};
use crate::options::ROOT;
use crate::picture::{Picture, encode_srgb};
use crate::scene::{FOV_DEGREES, Scene};
use crate::{Bench, Result};

pub fn measure(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    let options = &bench.options;
    let directory = xshell::Shell::new()?.create_temp_dir()?;
    let (job_path, picture) = (directory.path().join("job.json"), directory.path().join("picture.rgba"));
    let job = serde_json::json!({
        "device": bench.gpu.info.name,
        "size": options.size,
        "frames": scene.write_frames(directory.path(), options.frames)?,
        "drawnRadius": super::drawn_radius(scene),
        "eye": scene.camera.eye.to_array(),
        "target": scene.camera.target.to_array(),
        "fov": FOV_DEGREES.to_radians(),
        "near": scene.camera.near(),
        "background": f64::from(encode_srgb(BACKGROUND)) / 255.0,
        "picture": picture,
    });
    fs::write(&job_path, job.to_string())?;

    let script = Path::new(ROOT).join("benches/babylon/fluid.js");
    let (frame_ms, _) = time_program(bench, Command::new("node").arg(script).arg(job_path))?;
    let picture = Picture::from_bytes(options.size, &fs::read(picture)?, 4)?;
    Ok(Measurement { frame_ms, passes: Vec::new(), drawn: None, picture, flicker: None })
}
