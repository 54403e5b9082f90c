//! A canvas item that shows what the render thread has drawn for it.
//!
//! Godot has no hook in the canvas, so no plan can read it. A plan's result is linear in the picture behind it,
//! though. So it is drawn over plain colours beforehand, and a canvas shader puts the real picture in their place.

use godot::classes::{RenderingServer, Viewport};
use godot::prelude::*;

use crate::owned::ServerRid;

pub struct CanvasShader(ServerRid);

impl CanvasShader {
    pub fn new(body: &str) -> Self {
        let mut server = RenderingServer::singleton();
        let shader = server.shader_create();
        server.shader_set_code(shader, &[include_str!("canvas.gdshaderinc"), body].concat());
        Self(ServerRid(shader))
    }
}

pub struct Quad {
    pub item: ServerRid,
    pub material: ServerRid,
}

impl Quad {
    pub fn new(shader: &CanvasShader) -> Self {
        let mut server = RenderingServer::singleton();
        let (item, material) = (server.canvas_item_create(), server.material_create());
        server.material_set_shader(material, shader.0.0);
        server.canvas_item_set_material(item, material);
        server.canvas_item_set_copy_to_backbuffer(item, true, Rect2::default());
        server.canvas_item_set_draw_index(item, -1);
        Self { item: ServerRid(item), material: ServerRid(material) }
    }

    /// The render thread shows it again if there is something in it.
    pub fn hide(&self) {
        RenderingServer::singleton().canvas_item_set_visible(self.item.0, false);
    }

    /// Covers `size` pixels. `to_pixels` goes from the parent's space to those.
    pub fn cover(&self, parent: Rid, to_pixels: Transform2D, size: Vector2, viewport: &Viewport) {
        let (mut server, item) = (RenderingServer::singleton(), self.item.0);
        server.canvas_item_set_parent(item, parent);
        server.canvas_item_clear(item);
        server.canvas_item_add_set_transform(item, to_pixels.affine_inverse());
        server.canvas_item_add_rect(item, Rect2::new(Vector2::ZERO, size), Color::WHITE);
        self.set("linear_canvas", viewport.is_using_hdr_2d());
    }

    pub fn set(&self, name: &str, value: impl ToGodot) {
        RenderingServer::singleton().material_set_param(self.material.0, name, &value.to_variant());
    }
}

/// From the space of a viewport's canvas layers to the pixels that it draws, and how many of those there are.
pub fn pixels(viewport: &Viewport) -> (Transform2D, Vector2) {
    let stretch = viewport.get_stretch_transform();
    let size = stretch.basis_xform(viewport.get_visible_rect().size).round();
    (stretch * viewport.get_global_canvas_transform(), size)
}
