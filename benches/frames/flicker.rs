//! How much the fluid's picture flickers, beside the classic pipeline's.

use std::path::Path;

use glam::Vec3;

use crate::effect::{Effect, Row};
use crate::options::Options;
use crate::report::Table;
use crate::scene::{Camera, Scene, ply};
use crate::{Result, fluid};

/// The frames of a slow scene.
const STEPS: usize = 8;
/// A sequence is also shown this many times slower.
const SLOWER: f32 = 32.0;

pub const EFFECT: Effect = Effect { name: "flicker", sides: &[fluid::RUST, fluid::CLASSIC], scenes, checks };

fn scenes(options: &Options) -> Result<Vec<Scene>> {
    let mut scenes = vec![pool(options)];
    if let Some(directory) = &options.sequence {
        scenes.extend(sequence(directory, options)?);
    }
    Ok(scenes)
}

/// A still pool, under a camera that passes a tenth of a pixel in each frame.
fn pool(options: &Options) -> Scene {
    let (mut random, spacing) = (fastrand::Rng::with_seed(4), 0.025);
    let mut place = |n: u32| {
        let jitter = 0.4 * (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5);
        (glam::uvec3(n % 80, n / 80 % 8, n / 640).as_vec3() + jitter) * spacing
    };
    let positions: Vec<_> = (0..80 * 8 * 56).map(&mut place).collect();
    let camera = Camera::framing(&positions, 0.5 * spacing, options.aspect());
    let step = 0.115 * camera.eye.distance(camera.target) / options.size[1] as f32 * Vec3::new(0.9, 0.1, 0.42);
    let poses = (0..STEPS).map(|frame| positions.iter().map(|at| (at - frame as f32 * step).into()).collect());
    Scene::watched("pool".into(), poses.collect(), 0.5 * spacing, camera)
}

/// The files of a folder, in which each row is one particle throughout.
fn sequence(directory: &Path, options: &Options) -> Result<[Scene; 2]> {
    let mut paths = directory.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    let frames =
        paths.iter().map(|path| ply::read(path).map_err(|error| format!("{}: {error}", path.display()).into()));
    let frames = frames.collect::<Result<Vec<_>>>()?;
    if frames.len() < 3 || frames.iter().any(|frame| frame.0.len() != frames[0].0.len()) {
        return Err("--sequence needs three or more files with the same particles".into());
    }
    let ((first, radius), (second, _)) = (&frames[frames.len() / 2], &frames[frames.len() / 2 + 1]);
    let camera = || Camera::framing(first, *radius, options.aspect());
    let between =
        |step: usize| first.iter().zip(second).map(|(a, b)| a.lerp(*b, step as f32 / SLOWER).into()).collect();
    let poses = frames.iter().map(|(positions, _)| positions.iter().map(|at| at.to_array()).collect()).collect();
    Ok([
        Scene::watched("sequence".into(), poses, *radius, camera()),
        Scene::watched(format!("{SLOWER}x-slower"), (0..STEPS).map(between).collect(), *radius, camera()),
    ])
}

fn checks(rows: &[Row]) -> Option<Table> {
    let flicker = |row: &Row, side| row.side(side)?.flicker;
    let mut table = Table::new("Flicker, in 255ths", rows);
    table.line("Mizzle", rows, |row| Some(format!("{:.2}", flicker(row, "rust")?)));
    table.line("Classic compute", rows, |row| Some(format!("{:.2}", flicker(row, "classic")?)));
    table.line("**Mizzle ÷ classic**", rows, |row| {
        Some(format!("**{:.2}**", flicker(row, "rust")? / flicker(row, "classic")?))
    });
    Some(table)
}
