//! Rain on the lens, against full-screen copies: 2,000 drops that the host pushes, and the built-in model.

mod copies;

use std::time::Instant;

use glam::Vec3;
use mizzle::{Frame, Image, Images, Lens, LensDesc, Particles, Renderer, Snapshot, ViewDesc};

use crate::effect::{Effect, Role, Row, Side};
use crate::measure::{self, Drawer, Measurement, Passes};
use crate::options::Options;
use crate::report::{Table, milliseconds};
use crate::scene::{Camera, Scene};
use crate::{Bench, Result};

const DROPS: usize = 2000;
/// The least and greatest radius of the pushed drops, in picture heights. Small ones are the more common, as in rain.
const RADII: [f32; 2] = [0.003, 0.018];
/// The rows of the built-in model, with their amount and mist.
const WEATHERS: [(&str, f32, f32); 2] = [("downpour", 1.0, 0.5), ("downpour-no-mist", 1.0, 0.0)];
/// How long it has rained before the first frame, in seconds.
const SOAKING: u32 = 10;
const FRAME_SECONDS: f64 = 1.0 / 60.0;

const STORED: Side = Side { name: "stored", title: "Mizzle, storage target", role: Role::Mizzle, run: stored };
const PLAIN: Side = Side { name: "plain", title: "Mizzle, plain target", role: Role::Mizzle, run: plain };
const DRAWN: Side = Side { name: "draw", title: "Copy by a textured draw", role: Role::Yardstick, run: copies::drawn };
const MOVED: Side = Side { name: "transfer", title: "Image copy", role: Role::Yardstick, run: copies::transferred };
const EMPTY: Side = Side { name: "empty", title: "Empty frame", role: Role::Yardstick, run: copies::none };

pub const EFFECTS: &[Effect] =
    &[Effect { name: "rain", sides: &[STORED, PLAIN, DRAWN, MOVED, EMPTY], scenes, checks: count_copies }];

fn scenes(options: &Options) -> Result<Vec<Scene>> {
    let (aspect, mut random) = (options.aspect(), fastrand::Rng::with_seed(2));
    let places: Vec<_> =
        (0..DROPS).map(|_| Vec3::new((random.f32() - 0.5) * aspect, random.f32() - 0.5, 0.0)).collect();
    let scene = |name: &str, places: &[Vec3]| {
        Scene::new(name.into(), places, RADII[1], Camera { eye: Vec3::Z, target: Vec3::ZERO, aspect }, options)
    };
    Ok([scene("drops", &places)].into_iter().chain(WEATHERS.map(|(name, ..)| scene(name, &[]))).collect())
}

/// The game's side of a row.
struct Weather {
    scene: mizzle::Scene,
    lens: Lens,
    radii: Vec<f32>,
}

impl Weather {
    fn new(row: &Scene) -> Result<Self> {
        let (_, amount, mist) = WEATHERS.into_iter().find(|(name, ..)| *name == row.name).unwrap_or_default();
        let (scene, mut random) = (mizzle::Scene::new(), fastrand::Rng::with_seed(3));
        let lens = scene.create_lens(&LensDesc { amount, mist, ..LensDesc::default() })?;
        (0..SOAKING).try_for_each(|_| scene.advance_lens(lens, 1.0))?;
        let radii = (0..row.count()).map(|_| RADII[0] + (RADII[1] - RADII[0]) * random.f32().powi(2)).collect();
        Ok(Self { scene, lens, radii })
    }

    fn next(&self, positions: &[[f32; 3]]) -> Result<Snapshot> {
        let drops = Particles { radii: Some(self.radii[..].into()), ..Particles::new(positions, 0.0) };
        self.scene.push_drops(self.lens, &drops)?;
        self.scene.advance_lens(self.lens, FRAME_SECONDS)?;
        Ok(self.scene.commit())
    }
}

struct Library<'a> {
    weather: Weather,
    renderer: Renderer,
    view: mizzle::View,
    frame: Frame<Image<'a>>,
}

impl<'a> Library<'a> {
    fn new(bench: &Bench, scene: &Scene, target: &'a wgpu::Texture) -> Result<Self> {
        let (weather, mut renderer) = (Weather::new(scene)?, Renderer::new(&bench.gpu.device)?);
        let desc = ViewDesc { lens: weather.lens, timing: bench.gpu.has_timestamps(), ..ViewDesc::default() };
        let view = renderer.create_view(&desc)?;
        let camera =
            mizzle::Camera::wgpu(scene.camera.view().to_cols_array(), scene.camera.projection().to_cols_array());
        let frame = Frame::new(camera, Images { color_target: Some(target.into()), ..Images::default() });
        Ok(Self { weather, renderer, view, frame })
    }
}

impl Drawer for Library<'_> {
    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, positions: &[[f32; 3]]) -> Result<()> {
        Ok(self.renderer.record(encoder, self.view, &self.weather.next(positions)?, &self.frame)?)
    }

    fn statistics(&mut self) -> Result<(Passes, u64)> {
        let stats = self.renderer.stats(self.view)?;
        Ok((stats.passes.iter().map(|pass| (pass.name.into(), pass.gpu_ms.into())).collect(), stats.particles.into()))
    }
}

fn stored(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    measure::time(bench, scene, &mut Library::new(bench, scene, &bench.gpu.color)?)
}

/// The bench clears and reads only its own target, so the picture is of an untimed frame that is copied there.
fn plain(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    let (gpu, target) = (&bench.gpu, copies::plain_image(&bench.gpu));
    let mut library = Library::new(bench, scene, &target)?;
    let measurement = measure::time(bench, scene, &mut library)?;
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    copies::copy_image(&mut encoder, &gpu.color, &target);
    library.renderer.record(&mut encoder, library.view, &library.weather.scene.commit(), &library.frame)?;
    copies::copy_by_drawing(gpu, &target, &gpu.color)(&mut encoder);
    gpu.finish(encoder)?;
    Ok(Measurement { picture: gpu.picture()?, ..measurement })
}

/// The median time of a frame's push, advance and commit.
fn game_thread_ms(scene: &Scene) -> Result<f64> {
    let weather = Weather::new(scene)?;
    let time = |frame| {
        let start = Instant::now();
        weather.next(scene.pose(frame)).map(|_| 1e3 * start.elapsed().as_secs_f64())
    };
    Ok(measure::median((0..60).map(time).collect::<Result<_>>()?))
}

fn count_copies(rows: &[Row]) -> Option<Table> {
    let net = |row: &Row, side: &Side| Some(row.side(side.name)?.frame_ms - row.side(EMPTY.name)?.frame_ms);
    let mut table = Table::new("Rain in full-screen copies, each less the empty frame", rows);
    for copy in [&DRAWN, &MOVED] {
        for own in [&STORED, &PLAIN] {
            let ratio = |row: &Row| Some(format!("{:.1}", net(row, own)? / net(row, copy)?));
            table.line(&format!("{} ÷ {}", own.title, copy.title), rows, ratio);
        }
    }
    table.line("CPU ms to push, advance and commit", rows, |row| game_thread_ms(row.scene).ok().map(milliseconds));
    Some(table)
}
