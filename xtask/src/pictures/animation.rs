//! Renders the live scene as a looping animation.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use xshell::cmd;

use super::read_png;
use crate::Project;

const PATH: &str = "docs/images/live.webp";
const MOST_BYTES: u64 = 3_000_000;
const SIZE: [u32; 2] = [640, 360];
const QUALITY: &str = "58";
const FPS: usize = 20;
/// The scene's script repeats after this many frames.
const LOOP: usize = 8 * FPS;
/// The water does not repeat, so this many more frames are faded into the first ones.
const FADE: usize = 6;
/// When the waves have built up, and the camera moves fast enough to hide the fade.
const START: &str = "3.6";
/// The frame that the animation opens with: a view of the whole tank.
const OPENING: usize = 5 * FPS;

pub fn render(project: &Project) -> Result<()> {
    let (shell, harness) = (&project.shell, project.harness());
    let directory = shell.create_temp_dir()?;
    let frame = |index: usize| -> PathBuf { directory.path().join(format!("frame{:04}.png", index + 1)) };
    let [fps, frames, milliseconds] = [FPS, LOOP + FADE, 1000 / FPS].map(|number| number.to_string());
    let size = format!("{}x{}", SIZE[0], SIZE[1]);
    cmd!(shell, "{harness} --scene live --size {size} --start {START} --fps {fps} --frames {frames} --out-all")
        .arg(directory.path().join("frame"))
        .run()?;

    for index in 0..FADE {
        fade_in(&frame(index), &frame(LOOP + index), (index + 1) as f32 / (FADE + 1) as f32)?;
    }
    let frames = (OPENING..OPENING + LOOP).map(|index| frame(index % LOOP));
    // Frames that keep similar blocks of the one before would leave ghosts, so each is a key frame.
    cmd!(shell, "img2webp -kmax 1 -d {milliseconds} -lossy -q {QUALITY} {frames...} -o {PATH}").quiet().run()?;
    let bytes = shell.current_dir().join(PATH).metadata()?.len();
    ensure!(bytes < MOST_BYTES, "{PATH} has {bytes} bytes, and should have under {MOST_BYTES}; lower its quality");
    Ok(())
}

/// Leaves `share` of a picture, over another.
fn fade_in(path: &Path, under: &Path, share: f32) -> Result<()> {
    let mix = |(over, under): (u8, u8)| (f32::from(over) * share + f32::from(under) * (1.0 - share)).round() as u8;
    let pixels: Vec<_> = read_png(path)?.into_iter().zip(read_png(under)?).map(mix).collect();
    let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), SIZE[0], SIZE[1]);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}
