//! Renders the pictures in `docs/images/`.

mod animation;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use crate::{DEMO, Project, build, setup};

/// Each picture's name, whether it starts from the demo's arguments, and its own.
const PICTURES: &[(&str, bool, &str)] = &[
    ("wave", true, "--size 1280x720"),
    ("splash", false, "assets/mpm_splash.ply --radius 0.005 --eye 1.3,0.9,1.45 --target 0.45,0.33,0.45"),
    (
        "anisotropy",
        false,
        "assets/mpm_splash.ply --radius 0.005 --eye 1.3,0.9,1.45 --target 0.45,0.33,0.45 --anisotropy auto",
    ),
    ("ellipsoids", false, "--scene knot"),
    ("spheres", false, "--scene knot --draw spheres"),
    ("soft", false, "--scene smoke"),
    ("rain", false, "--rain 0.8 --fps 1 --frames 8 --eye 0.75,0.5,0.35 --target -0.1,0.27,-1.7"),
    ("simple-fluid", false, "--scene flat --refraction 2.5 --outline 0.3"),
    ("custom", true, "--eye -1.5,1.9,3.5 --target 0.35,0.8,0 --shading samples/shading/lava.wgsl"),
    ("presets", false, "--scene presets --anisotropy auto --shadows"),
    ("foam", true, "--preset sea --anisotropy auto"),
    ("underwater", false, "--scene live --start 4.82 --sky day --eye -0.8,0.12,0.3 --target 0.1,0.23,-0.15 --fov 50"),
    ("container", false, "--scene live --start 8.8 --eye 0.7,0.85,1.95 --target 0.05,0.36,0"),
    (
        "lights",
        false,
        "--scene presets --anisotropy auto --sky dusk --shadows --fog 0.2 --lamp 0.95,0.16,0.42:0.16,0.045,0.008 \
         --lamp 0.2,1.6,0.5:0.6,2.6,7:36 --eye 0.05,0.62,1.15 --target 0.85,0.13,-0.3",
    ),
];

/// Those that keep their look in 256 colours, at under half the bytes.
const PALETTED: [&str; 5] = ["presets", "foam", "underwater", "container", "lights"];

/// Renders the pictures that are named, or all of them.
pub fn run(project: &Project, names: &[String]) -> Result<()> {
    let known: Vec<_> = PICTURES.iter().map(|(name, ..)| *name).chain(["live"]).collect();
    for name in names {
        ensure!(known.contains(&name.as_str()), "there is no picture '{name}'; choose from {}", known.join(", "));
    }
    let (shell, harness) = (&project.shell, project.harness());
    setup::ensure(shell, &[setup::BUILD, setup::DRAW, setup::PICTURES])?;
    build(project)?;
    shell.create_dir("docs/images")?;
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    for &(name, from_demo, arguments) in PICTURES {
        if is_wanted(name) {
            let (demo, arguments) = (if from_demo { &DEMO[..] } else { &[] }, arguments.split(' '));
            let path = format!("docs/images/{name}.png");
            cmd!(shell, "{harness} {demo...} --size 960x540 {arguments...} --out {path}").run()?;
            if PALETTED.contains(&name) {
                cmd!(shell, "pngquant --force --speed 3 --output {path} {path}").quiet().run()?;
            }
            cmd!(shell, "optipng -quiet {path}").quiet().run()?;
        }
    }
    if is_wanted("live") {
        animation::render(project)?;
    }
    Ok(())
}

pub fn read_png(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).with_context(|| format!("{} was not written", path.display()))?;
    let mut reader = png::Decoder::new(BufReader::new(file)).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().context("the picture is too large")?];
    reader.next_frame(&mut pixels)?;
    Ok(pixels)
}
