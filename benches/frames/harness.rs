//! Mizzle through its C ABI, in the harness.

use std::process::Command;

use glam::Vec3;

use crate::measure::{Measurement, time_program};
use crate::picture::Picture;
use crate::scene::{FOV_DEGREES, Scene};
use crate::{Bench, Result};

/// `look` is the harness's arguments that choose the effect.
pub fn measure(bench: &Bench, scene: &Scene, look: &[&str]) -> Result<Measurement> {
    let options = &bench.options;
    let directory = xshell::Shell::new()?.create_temp_dir()?;
    let picture = directory.path().join("picture.png");
    let list = |point: Vec3| format!("{},{},{}", point.x, point.y, point.z);

    let mut command = Command::new(&options.harness);
    command.args(scene.write_frames(directory.path(), options.frames)?).args(look);
    command.args(["--scene", "empty", "--stats", "--out"]).arg(&picture);
    command.args(["--size", &format!("{}x{}", options.size[0], options.size[1])]);
    command.args(["--radius", &scene.radius.to_string()]);
    command.args(["--eye", &list(scene.camera.eye), "--target", &list(scene.camera.target)]);
    command.args(["--fov", &FOV_DEGREES.to_string(), "--near", &scene.camera.near().to_string()]);
    let (frame_ms, report) = time_program(bench, &mut command)?;

    let passes = report["passes"].as_object().into_iter().flatten();
    Ok(Measurement {
        frame_ms,
        passes: passes.filter_map(|(name, ms)| Some((name.clone(), ms.as_f64()?))).collect(),
        drawn: report["drawn"].as_u64(),
        picture: Picture::load(&picture, options.size)?,
        flicker: None,
    })
}
