//! Draws the 3D batches into the viewports that show them.

use glam::Mat4;
use godot::classes::rendering_device::{DataFormat, TextureSamples, TextureUsageBits as Usage};
use godot::classes::{RenderData, RenderSceneBuffersRd, RenderingServer};
use godot::obj::EngineBitfield;
use godot::prelude::*;
use mizzle::{Camera, Frame, Images, Lighting, Result, Stages, ViewDesc};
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
    /// By their faces.
    skies: FxHashMap<[Rid; 6], BakedSky>,
    probe: BufferProbe,
}

#[derive(Default)]
struct ViewState {
    scratch: Store,
    /// For each draw order.
    problems: [Problem; 2],
    /// Where the camera was in the last frame and is in this one.
    eyes: [Option<Transform3D>; 2],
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
            state.eyes = [state.eyes[1], None];
        }
        let skies = work.views.iter().filter_map(|view| view.sky.as_ref());
        let captures: FxHashMap<_, _> = skies.map(|sky| (sky.faces, sky.capture)).collect();
        renew(&mut self.skies, captures.keys().copied(), BakedSky::default);
        self.skies.iter_mut().for_each(|(faces, baked)| baked.advance(faces, captures[faces]));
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

        let transform = *state.eyes[1].insert(scene.get_cam_transform());
        let (mut lighting, mut environment) = (seen_from(transform.origin, view.lighting), None);
        if let Some(sky) = &view.sky {
            let baked = &self.skies[&sky.faces];
            // The editor draws another frame only after something has changed.
            if let Some(effect) = self.work.effect.filter(|_| baked.is_waiting()) {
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
            let places = [state.eyes[0].unwrap_or(transform), transform];
            let camera = camera(places, scene.get_view_projection(eye), view.seconds, Image(resolved));
            let frame = Frame {
                lighting,
                stages: Stages { screen: false, ..Stages::default() },
                buffers: batch.frozen.buffers.iter().map(|&buffer| (buffer.0.to_u64(), buffer)).collect(),
                ..Frame::new(camera, images)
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
    // Godot has this image only for TAA, a temporal upscaler or an effect that asks for it.
    let has_motion = buffers.has_texture("render_buffers", "velocity");
    let motion = |samples| has_motion.then(|| Image(buffers.get_velocity_layer_ex(eye).msaa(samples).done()));
    if multisampled && order == DrawOrder::AfterTransparent {
        // Godot has resolved its images for the last time.
        Images { color_target: color(false), depth_source: depth, motion_output: motion(false), ..Images::default() }
    } else {
        let (color_target, motion_output) = (color(multisampled), motion(multisampled));
        Images { color_target, depth_target: depth, motion_output, ..Images::default() }
    }
}

fn seen_from(origin: Vector3, mut lighting: Lighting) -> Lighting {
    for lamp in &mut lighting.lamps {
        lamp.position = (Vector3::from_array(lamp.position) - origin).to_array();
    }
    lighting.fog.height -= origin.y;
    lighting
}

fn camera([before, now]: [Transform3D; 2], projection: Projection, frame_seconds: f32, color: Image) -> Camera {
    let projection = Mat4::from_cols_array_2d(&projection.cols.map(|column| column.to_array()));
    let view = |place: Transform3D| {
        Mat4::from_mat3(mat3(place.basis).inverse()) * Mat4::from_translation(vec3(now.origin - place.origin))
    };
    Camera {
        // Mobile keeps half of each colour in its integer format.
        pre_exposure: if color.format().get_format() == DataFormat::R16G16B16A16_SFLOAT { 1.0 } else { 0.5 },
        origin: vec3(now.origin).as_dvec3().into(),
        view: view(now).to_cols_array(),
        projection: projection.to_cols_array(),
        reversed_z: true,
        // Godot does not tell its jitter. In the same projection for both frames, it cancels.
        previous_view_projection: (projection * view(before)).to_cols_array(),
        frame_seconds,
        // Godot's vectors point to where a surface was.
        motion_scale: [-1.0; 2],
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
