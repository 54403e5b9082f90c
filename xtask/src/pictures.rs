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
];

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
