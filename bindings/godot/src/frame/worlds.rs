//! The 3D nodes, and the viewports that show them.

use godot::prelude::*;
use mizzle::{Error, FluidLook, Result};
use rustc_hash::FxHashMap;

use super::batch::Batch;
use super::compositor::Effects;
use super::lighting::light;
use super::report;
use super::scenery::{Scenery, scenario_of};
use super::sky::SkyCapture;
use crate::nodes::MizzleParticles3D;
use crate::problem::Problem;
use crate::render;
use crate::work::{DrawOrder, View, Work, WorldBatch};

#[derive(Default)]
pub struct Worlds {
    /// With whether any of its nodes writes buffers.
    batches: FxHashMap<(Rid, DrawOrder), (Batch, bool)>,
    /// Of all the nodes in this frame.
    layers: u32,
    /// There while any batch is.
    effects: Option<Effects>,
    /// By environment and sky.
    skies: FxHashMap<(Rid, Rid), SkyCapture>,
}

impl Worlds {
    pub fn prepare(&mut self, nodes: Vec<Gd<MizzleParticles3D>>, scenery: &Scenery, work: &mut Work) {
        self.layers = 0;
        let mut unseen_skies = std::mem::take(&mut self.skies);
        let bad_buffers = render::take_bad_buffers();
        for mut node in nodes {
            drop_bad_buffers(&mut node, &bad_buffers);
            if node.is_visible_in_tree() {
                let result = self.place(&mut node);
                report(&mut node, |node| &mut node.problem, result);
            } else {
                self.batches.values_mut().for_each(|(batch, _)| batch.hide(node.instance_id()));
            }
        }
        self.batches.retain(|_, (batch, _)| !batch.is_empty());
        if self.batches.is_empty() {
            self.effects = None;
            return;
        }
        for (&(scenario, order), (batch, writes_buffers)) in &mut self.batches {
            let writes_buffers = std::mem::take(writes_buffers);
            work.batches.push(WorldBatch { scenario, order, writes_buffers, frozen: batch.freeze() });
        }

        let effects = self.effects.get_or_insert_with(Effects::new);
        work.effect = effects.enable(|order| work.batches.iter().any(|batch| batch.order == order));
        for viewport in &scenery.viewports {
            let (Some(camera), Some(world)) = (viewport.get_camera_3d(), viewport.find_world_3d()) else { continue };
            let scenario = world.get_scenario();
            if work.batches.iter().any(|batch| batch.scenario == scenario) {
                effects.attach(scenario, &camera, scenery);
                let (lighting, sky) = light(&world, &camera, self.layers, scenery);
                let sky = sky.map(|seen| {
                    let capture = self.skies.entry(seen.key).or_insert_with(|| {
                        let mut capture = unseen_skies.remove(&seen.key).unwrap_or_else(SkyCapture::new);
                        capture.follow(&seen);
                        capture
                    });
                    capture.for_view(&seen)
                });
                let seconds = if camera.get_tree().is_paused() { 0.0 } else { camera.get_process_delta_time() as f32 };
                let (viewport, cull_mask) = (viewport.get_viewport_rid(), camera.get_cull_mask());
                work.views.push(View { viewport, scenario, cull_mask, seconds, lighting, sky });
            }
        }
    }

    fn place(&mut self, node: &mut Gd<MizzleParticles3D>) -> Result<()> {
        let Some(scenario) = scenario_of(node.upcast_ref()) else { return Ok(()) };
        let (cloud, order) = (MizzleParticles3D::cloud(node)?, node.bind().order()?);
        let (batch, writes_buffers) = self.batches.entry((scenario, order)).or_default();
        *writes_buffers |= node.bind().writes_buffers();
        self.layers |= node.get_layer_mask();
        batch.place(node.instance_id(), cloud, node.get_layer_mask(), FluidLook::default().into())
    }
}

fn drop_bad_buffers(node: &mut Gd<MizzleParticles3D>, bad: &[(Rid, u64)]) {
    let Some((_, size)) = node.bind().buffers().find(|buffer| bad.contains(buffer)) else { return };
    node.bind_mut().clear_buffer();
    let error = Error::InvalidArgument(format!(
        "its buffer was freed, is not of the main RenderingDevice, or has fewer than the {size} bytes that its count \
         and layout need; call set_buffer with another"
    ));
    Problem::default().update(Err(error), || node.get_path().to_string());
}
