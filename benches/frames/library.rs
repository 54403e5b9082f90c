//! Mizzle through its safe Rust API.

use mizzle::{ActorDesc, Colors, Frame, Image, Images, LookDesc, Particles, Renderer, Shading, ViewDesc};

use crate::measure::{self, Drawer, Measurement, Passes};
use crate::scene::Scene;
use crate::{Bench, Result};

struct Library<'a> {
    scene: mizzle::Scene,
    actor: mizzle::Actor,
    radius: f32,
    colors: Option<Colors<'a>>,
    renderer: Renderer,
    view: mizzle::View,
    frame: Frame<Image<'a>>,
}

pub fn measure(bench: &Bench, scene: &Scene, look: impl Into<LookDesc>, view: ViewDesc) -> Result<Measurement> {
    measure_shaded(bench, scene, look, None, view)
}

pub fn measure_shaded(
    bench: &Bench,
    scene: &Scene,
    look: impl Into<LookDesc>,
    shading: Option<&Shading>,
    view: ViewDesc,
) -> Result<Measurement> {
    let gpu = &bench.gpu;
    let own_scene = mizzle::Scene::new();
    let look = own_scene.create_look(look)?;
    own_scene.set_shading(look, shading)?;
    let actor = own_scene.create_actor(&ActorDesc::new(look))?;
    let mut renderer = Renderer::new(&gpu.device)?;
    let view = renderer.create_view(&ViewDesc { timing: gpu.has_timestamps(), ..view })?;

    let camera = mizzle::Camera::wgpu(scene.camera.view().to_cols_array(), scene.camera.projection().to_cols_array());
    let (color_target, depth_target) = (Some((&gpu.color).into()), Some((&gpu.depth).into()));
    let frame = Frame::new(camera, Images { color_target, depth_target, ..Images::default() });
    let colors = (!scene.colors.is_empty()).then(|| Colors::Linear(scene.colors[..].into()));
    measure::time(
        bench,
        scene,
        &mut Library { scene: own_scene, actor, radius: scene.radius, colors, renderer, view, frame },
    )
}

impl Drawer for Library<'_> {
    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, positions: &[[f32; 3]]) -> Result<()> {
        self.scene.push(self.actor, &Particles { colors: self.colors, ..Particles::new(positions, self.radius) })?;
        Ok(self.renderer.record(encoder, self.view, &self.scene.commit(), &self.frame)?)
    }

    fn statistics(&mut self) -> Result<(Passes, u64)> {
        let stats = self.renderer.stats(self.view)?;
        Ok((stats.passes.iter().map(|pass| (pass.name.into(), pass.gpu_ms.into())).collect(), stats.drawn.into()))
    }
}
