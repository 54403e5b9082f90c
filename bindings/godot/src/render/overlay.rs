//! Draws overlays over plain colours, into textures that their canvas shaders read.

use godot::classes::RenderingServer;
use godot::classes::rendering_device::{DataFormat, TextureUsageBits as Usage};
use godot::prelude::*;
use mizzle::{Frame, Images, Result};
use rustc_hash::FxHashMap;

use super::renew;
use crate::executor::{Executor, Image, Resident, Store, TextureDesc};
use crate::owned::{DeviceRid, ServerRid, device};
use crate::problem::Problem;
use crate::work::{Overlay, OverlayKind};

#[derive(Default)]
pub struct Overlays {
    /// By scene.
    states: FxHashMap<u64, State>,
    /// Overlays are drawn one after another, so they share it.
    scratch: Store,
}

struct State {
    resident: Resident,
    size: [u32; 2],
    layers: Vec<Layer>,
    /// Whether the layers hold their plain colours and nothing else.
    is_blank: bool,
    problem: Problem,
}

/// The server's view of the texture goes first.
struct Layer {
    _view: ServerRid,
    texture: DeviceRid,
}

/// The name of each of the canvas shader's textures, and its plain colour.
fn layers(kind: OverlayKind) -> &'static [(&'static str, Color)] {
    const NOTHING: Color = Color::TRANSPARENT_BLACK;
    match kind {
        OverlayKind::Fluid => &[("over_black", NOTHING), ("over_white", Color::WHITE), ("normals", NOTHING)],
        OverlayKind::Rain => &[("over_red", Color::RED), ("offsets", NOTHING)],
    }
}

impl Overlays {
    pub fn draw(&mut self, executor: &mut Executor, overlays: Vec<Overlay>) {
        let new = || State {
            resident: executor.resident(),
            size: [0; 2],
            layers: Vec::new(),
            is_blank: false,
            problem: Problem::default(),
        };
        renew(&mut self.states, overlays.iter().map(|overlay| overlay.frozen.id), new);
        if overlays.is_empty() {
            self.scratch = Store::default();
        }
        for overlay in overlays {
            let state = self.states.get_mut(&overlay.frozen.id).expect("each overlay has a state");
            let result = state.draw(executor, &mut self.scratch, &overlay);
            state.problem.update(result, || "Mizzle".into());
        }
    }
}

impl State {
    fn draw(&mut self, executor: &mut Executor, scratch: &mut Store, overlay: &Overlay) -> Result<()> {
        if self.size != overlay.size {
            self.layers =
                layers(overlay.kind).iter().map(|(name, _)| Layer::new(name, overlay)).collect::<Result<_>>()?;
            (self.size, self.is_blank) = (overlay.size, false);
        }
        if !std::mem::replace(&mut self.is_blank, false) {
            for (layer, &(_, color)) in self.layers.iter().zip(layers(overlay.kind)) {
                device().texture_clear(layer.texture.rid(), color, 0, 1, 0, 1);
            }
        }
        let layer = |index: usize| Some(Image(self.layers[index].texture.rid()));
        let pictures = match overlay.kind {
            OverlayKind::Fluid => vec![
                Images { color_target: layer(0), normal_output: layer(2), ..Images::default() },
                Images { color_target: layer(1), ..Images::default() },
            ],
            OverlayKind::Rain => vec![Images { color_target: layer(0), rain_output: layer(1), ..Images::default() }],
        };
        let mut drawn = false;
        for images in pictures {
            let frame = Frame { lighting: overlay.lighting, ..Frame::new(overlay.camera, images) };
            drawn |= executor.draw(&mut self.resident, scratch, &overlay.frozen.snapshot, &overlay.view, &frame)?;
        }
        self.is_blank = !drawn;
        RenderingServer::singleton().canvas_item_set_visible(overlay.item, drawn);
        Ok(())
    }
}

impl Layer {
    fn new(name: &str, overlay: &Overlay) -> Result<Self> {
        let usage = Usage::COLOR_ATTACHMENT_BIT | Usage::STORAGE_BIT | Usage::CAN_COPY_FROM_BIT;
        let texture = TextureDesc::new(DataFormat::R16G16B16A16_SFLOAT, overlay.size, usage).create(name, &[])?;
        let mut server = RenderingServer::singleton();
        let view = ServerRid(server.texture_rd_create(texture.rid()));
        server.material_set_param(overlay.material, name, &view.0.to_variant());
        Ok(Self { _view: view, texture })
    }
}
