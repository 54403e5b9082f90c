//! The command line.

use std::env;
use std::path::{Path, PathBuf};

use crate::scene::{Scene, stress};
use crate::{EFFECTS, Result};

pub const USAGE: &str = "\
Usage: cargo xtask bench [OPTIONS] [FILE.ply ...]

  FILE.ply         adds a row; binary little-endian, with the floats x, y, z and radius
  --rows LIST      particle counts of the timing scene; dambreak, closeup, far, spray, sheet, ordered or stray;
                   or none. Default 10k,100k,1m,dambreak
  --sequence DIR   adds rows to flicker, from a folder of such files
  --effects LIST   such as fluid or rain; default all
  --sides LIST     such as rust, c, unculled, classic or babylon; default all
  --size WxH       default 1920x1080
  --frames N       timed frames of each side; default 15
  --print-device   names the device and its driver, and times nothing";

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const MAX_SIZE: u32 = 8192;
/// The lattice may hold a few more particles than were asked for.
const MAX_COUNT: u32 = mizzle::MAX_PARTICLES / 100 * 99;

/// Where a row's particles come from.
pub enum Source {
    Wave { name: String, count: u32 },
    Stress(String),
    File(PathBuf),
}

pub struct Options {
    pub rows: Vec<Source>,
    effects: Option<Vec<String>>,
    pub sides: Option<Vec<String>>,
    pub sequence: Option<PathBuf>,
    pub size: [u32; 2],
    pub frames: usize,
    pub print_device: bool,
    pub help: bool,
    pub harness: PathBuf,
    pub output: PathBuf,
}

impl Options {
    pub fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self> {
        let target = env::var_os("CARGO_TARGET_DIR").map_or(Path::new(ROOT).join("target"), PathBuf::from);
        let mut options = Self {
            rows: rows("10k,100k,1m,dambreak")?,
            effects: None,
            sides: None,
            sequence: None,
            size: [1920, 1080],
            frames: 15,
            print_device: false,
            help: false,
            harness: target.join("release/mizzle-harness"),
            output: target.join("bench"),
        };
        let mut files = Vec::new();
        while let Some(argument) = arguments.next() {
            let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
            match argument.as_str() {
                "--rows" => options.rows = rows(&value()?)?,
                "--effects" => options.effects = Some(value()?.split(',').map(effect).collect::<Result<_>>()?),
                "--sides" => options.sides = Some(value()?.split(',').map(side).collect::<Result<_>>()?),
                "--sequence" => options.sequence = Some(value()?.into()),
                "--size" => options.size = size(&value()?)?,
                "--frames" => options.frames = frames(&value()?)?,
                "--print-device" => options.print_device = true,
                "--help" | "-h" => options.help = true,
                // Cargo passes this to every bench.
                "--bench" => {}
                _ if argument.starts_with('-') => return Err(format!("unknown option {argument}\n\n{USAGE}").into()),
                _ => files.push(Source::File(argument.into())),
            }
        }
        options.rows.extend(files);
        if options.rows.is_empty() {
            return Err("--rows none leaves nothing to time; name a PLY file".into());
        }
        Ok(options)
    }

    pub fn times(&self, effect: &str) -> bool {
        self.effects.as_ref().is_none_or(|effects| effects.iter().any(|name| name == effect))
    }

    /// The scenes that `--rows` and the files name.
    pub fn scenes(&self) -> Result<Vec<Scene>> {
        self.rows.iter().map(|row| Scene::load(row, self)).collect()
    }

    pub fn wants(&self, side: &str) -> bool {
        self.sides.as_ref().is_none_or(|sides| sides.iter().any(|name| name == side))
    }

    pub fn aspect(&self) -> f32 {
        self.size[0] as f32 / self.size[1] as f32
    }
}

fn rows(list: &str) -> Result<Vec<Source>> {
    list.split(',').filter(|name| *name != "none").map(row).collect()
}

fn row(name: &str) -> Result<Source> {
    if name == "dambreak" {
        return Ok(Source::File(Path::new(ROOT).join("assets/dambreak_wave.ply")));
    }
    if stress::NAMES.contains(&name) {
        return Ok(Source::Stress(name.into()));
    }
    let count = name.to_lowercase().replace('k', "000").replace('m', "000000").parse().ok();
    let count = count.filter(|count| (100..=MAX_COUNT).contains(count)).ok_or_else(|| {
        format!("--rows has '{name}'; give a name from --help, or a count from 100 to {MAX_COUNT}, such as 50k")
    })?;
    Ok(Source::Wave { name: format!("wave-{name}"), count })
}

fn side(name: &str) -> Result<String> {
    let known: Vec<_> =
        EFFECTS.iter().copied().flatten().flat_map(|effect| effect.sides).map(|side| side.name).collect();
    if !known.contains(&name) {
        return Err(format!("--sides has '{name}'; give any of {}", known.join(", ")).into());
    }
    Ok(name.into())
}

fn size(text: &str) -> Result<[u32; 2]> {
    let length = |text: &str| text.parse().ok().filter(|length| (16..=MAX_SIZE).contains(length));
    let size = text.split_once('x').and_then(|(width, height)| Some([length(width)?, length(height)?]));
    Ok(size.ok_or(format!("--size is '{text}'; give WxH, each from 16 to {MAX_SIZE}"))?)
}

fn frames(text: &str) -> Result<usize> {
    Ok(text.parse().ok().filter(|count| *count > 0).ok_or(format!("--frames is '{text}'; give 1 or more"))?)
}

fn effect(name: &str) -> Result<String> {
    let names: Vec<_> = EFFECTS.iter().copied().flatten().map(|effect| effect.name).chain(["pushes"]).collect();
    if names.contains(&name) {
        Ok(name.into())
    } else {
        Err(format!("--effects has {name}; give any of {}", names.join(", ")).into())
    }
}
