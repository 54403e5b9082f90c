//! Draws the 3D batches into the viewports that show them.

use glam::Mat4;
use godot::classes::rendering_device::{DataFormat, TextureSamples, TextureUsageBits as Usage};
use godot::classes::{RenderData, RenderSceneBuffersRd, RenderSceneData, RenderingServer};
use godot::obj::EngineBitfield;
use godot::prelude::*;
use mizzle::{Camera, Frame, Images, Result, Stages, ViewDesc};
use rustc_hash::FxHashMap;

use super::lent::{self, BufferProbe};
use super::renew;
use super::sky::BakedSky;
use crate::convert::{mat3, vec3};
use crate::executor::{Executor, Image, Resident, Store};
use crate::owned::device;
use crate::problem::Problem;
use crate::work::{DrawOrder, Hook, Work};

/// Where `write_buffers` leaves its textures.
const CONTEXT: &str = "mizzle";
const OUTPUTS: [(&str, DataFormat); 4] = [
    ("depth", DataFormat::R32_SFLOAT),
    ("normal", DataFormat::R16G16B16A16_SFLOAT),
    ("thickness", DataFormat::R32_SFLOAT),
    ("color", DataFormat::R16G16B16A16_SFLOAT),
];

#[derive(Default)]
pub struct Worlds {
    work: Work,
    /// The render target of each of the work's views.
    targets: Vec<Rid>,
    /// By scene.
    residents: FxHashMap<u64, Resident>,
    /// By viewport.
    viewports: FxHashMap<Rid, ViewState>,
    /// By environment and sky.
    skies: FxHashMap<(Rid, Rid), BakedSky>,
    probe: BufferProbe,
}

#[derive(Default)]
struct ViewState {
    scratch: Store,
    /// For each draw order.
    problems: [Problem; 2],
    /// In this frame.
    has_drawn_early: bool,
    has_cleared_outputs: bool,
}

impl Worlds {
    pub fn begin(&mut self, executor: &Executor, mut work: Work) {
        let server = RenderingServer::singleton();
        self.targets = work.views.iter().map(|view| server.viewport_get_render_target(view.viewport)).collect();
        renew(&mut self.residents, work.batches.iter().map(|batch| batch.frozen.id), || executor.resident());
        work.batches.retain(|batch| self.probe.check(&batch.frozen.buffers) == Ok(true));
        renew(&mut self.viewports, work.views.iter().map(|view| view.viewport), ViewState::default);
        for state in self.viewports.values_mut() {
            (state.has_drawn_early, state.has_cleared_outputs) = (false, false);
        }
        let skies = work.views.iter().filter_map(|view| view.sky.as_ref());
        renew(&mut self.skies, skies.map(|sky| (sky.environment, sky.rid)), BakedSky::default);
        self.skies.iter_mut().for_each(|(&(_, sky), baked)| baked.refresh(sky));
        self.work = work;
    }

    pub fn draw(&mut self, executor: &mut Executor, hook: Hook, data: &RenderData) {
        let buffers = data.get_render_scene_buffers().and_then(|it| it.try_cast::<RenderSceneBuffersRd>().ok());
        let (Some(mut buffers), Some(scene)) = (buffers, data.get_render_scene_data()) else { return };
        let Some(index) = self.targets.iter().position(|&target| target == buffers.get_render_target()) else { return };
        let view = &self.work.views[index];
        let state = self.viewports.get_mut(&view.viewport).expect("each view has a state");
        let order = match hook {
            // Godot is yet to add the specular light of all that the particles would hide.
            Hook::PostSky if buffers.has_texture("forward_clustered", "specular") => return,
            Hook::PreTransparent if state.has_drawn_early => return,
            Hook::PostSky | Hook::PreTransparent => DrawOrder::BeforeTransparent,
            Hook::PostTransparent => DrawOrder::AfterTransparent,
        };
        state.has_drawn_early = true;
        let Some(batch) = self.work.batches.iter().find(|it| (it.scenario, it.order) == (view.scenario, order)) else {
            return;
        };

        let (mut lighting, mut environment) = (view.lighting, None);
        if let Some(sky) = &view.sky {
            let baked = self.skies.get_mut(&(sky.environment, sky.rid)).expect("each sky has a state");
            if let Some(effect) = self.work.effect.filter(|_| baked.note_drawn(sky)) {
                RenderingServer::singleton().compositor_effect_set_enabled(effect, true);
            }
            environment = baked.light(sky, &mut lighting);
        }
        if batch.writes_buffers && !std::mem::replace(&mut state.has_cleared_outputs, true) {
            clear_outputs(&mut buffers);
        }
        let resident = self.residents.get_mut(&batch.frozen.id).expect("each batch is resident");
        let draw_eye = |eye: u32| -> Result<()> {
            let mut images =
                Images { environment, textures: lent::textures(&batch.frozen), ..targets(&buffers, eye, order) };
            if batch.writes_buffers {
                [images.depth_output, images.normal_output, images.thickness_output, images.color_output] =
                    OUTPUTS.map(|(name, _)| Some(Image(buffers.get_texture_slice(CONTEXT, name, eye, 0, 1, 1))));
            }
            let resolved = buffers.get_color_layer(eye);
            let frame = Frame {
                lighting,
                stages: Stages { screen: false, ..Stages::default() },
                buffers: batch.frozen.buffers.iter().map(|&buffer| (buffer.0.to_u64(), buffer)).collect(),
                ..Frame::new(camera(&scene, eye, Image(resolved)), images)
            };
            let desc = ViewDesc { layer_mask: view.cull_mask, ..ViewDesc::default() };
            let drawn = executor.draw(resident, &mut state.scratch, &batch.frozen.snapshot, &desc, &frame)?;
            // Materials read the screen from the resolved image, and Mobile resolves again only for transparent ones.
            if let Some(samples) = frame.images.color_target.filter(|target| drawn && target.0 != resolved) {
                device().texture_resolve_multisample(samples.0, resolved);
            }
            Ok(())
        };
        let result = (0..scene.get_view_count()).try_for_each(draw_eye);
        state.problems[order as usize].update(result, || "Mizzle".into());
    }
}

fn targets(buffers: &RenderSceneBuffersRd, eye: u32, order: DrawOrder) -> Images<Image> {
    let multisampled = buffers.get_texture_samples() != TextureSamples::SAMPLES_1;
    let color = |samples| Some(Image(buffers.get_color_layer_ex(eye).msaa(samples).done()));
    // Mobile never fills its resolved depth.
    let depth = Some(Image(buffers.get_depth_layer_ex(eye).msaa(multisampled).done()));
    if multisampled && order == DrawOrder::AfterTransparent {
        // Godot has resolved the colour for the last time.
        Images { color_target: color(false), depth_source: depth, ..Images::default() }
    } else {
        Images { color_target: color(multisampled), depth_target: depth, ..Images::default() }
    }
}

fn camera(scene: &RenderSceneData, eye: u32, color: Image) -> Camera {
    let (transform, projection) = (scene.get_cam_transform(), scene.get_view_projection(eye));
    Camera {
        // Mobile keeps half of each colour in its integer format.
        pre_exposure: if color.format().get_format() == DataFormat::R16G16B16A16_SFLOAT { 1.0 } else { 0.5 },
        origin: vec3(transform.origin).as_dvec3().into(),
        view: Mat4::from_mat3(mat3(transform.basis).inverse()).to_cols_array(),
        projection: bytemuck::cast(projection.cols.map(|column| column.to_array())),
        reversed_z: true,
        ..Camera::default()
    }
}

/// Godot frees these when the viewport changes its size.
fn clear_outputs(buffers: &mut RenderSceneBuffersRd) {
    let usage = Usage::COLOR_ATTACHMENT_BIT | Usage::SAMPLING_BIT | Usage::CAN_COPY_TO_BIT | Usage::CAN_COPY_FROM_BIT;
    let (size, eyes, usage) = (buffers.get_internal_size(), buffers.get_view_count(), usage.ord() as u32);
    for (name, format) in OUTPUTS {
        let samples = TextureSamples::SAMPLES_1;
        let texture = buffers.create_texture(CONTEXT, name, format, usage, samples, size, eyes, 1, true, false);
        device().texture_clear(texture, Color::TRANSPARENT_BLACK, 0, 1, 0, eyes);
    }
}
