//! The 2D nodes. Each is drawn in a world whose units are its viewport's pixels.

use glam::{Mat4, Vec3};
use godot::classes::{RenderingServer, Viewport};
use godot::prelude::*;
use mizzle::{Blend, Camera, Lighting, LookDesc, Result, SimpleFluidLook, Texture, ViewDesc};
use rustc_hash::FxHashMap;

use super::batch::Batch;
use super::canvas::{CanvasShader, Quad, pixels};
use super::report;
use super::scenery::Scenery;
use crate::convert::lifted;
use crate::nodes::{Cloud, Input, MizzleFluid2D};
use crate::work::{Overlay, OverlayKind, Work};

/// Viewports that look at places far apart share a picture of at most this many pixels each way.
const LARGEST_SHARED: f32 = 4096.0;
/// No particle is so large as to reach the near or the far plane, in pixels.
const DEPTH: f32 = 1e5;

#[derive(Default)]
pub struct Fluids2D {
    fluids: FxHashMap<InstanceId, (Batch, Quad)>,
    shader: Option<CanvasShader>,
}

impl Fluids2D {
    pub fn prepare(&mut self, nodes: Vec<Gd<MizzleFluid2D>>, scenery: &Scenery, work: &mut Work) {
        let mut last = std::mem::take(&mut self.fluids);
        for mut node in nodes.into_iter().filter(|node| node.is_visible_in_tree()) {
            let shader = self.shader.get_or_insert_with(|| CanvasShader::new(include_str!("fluids_2d.gdshaderinc")));
            let (mut batch, quad) =
                last.remove(&node.instance_id()).unwrap_or_else(|| (Batch::default(), Quad::new(shader)));
            quad.hide();
            let result = prepare(&node, &mut batch, &quad, scenery, work);
            report(&mut node, |node| &mut node.problem, result);
            self.fluids.insert(node.instance_id(), (batch, quad));
        }
    }
}

fn prepare(node: &Gd<MizzleFluid2D>, batch: &mut Batch, quad: &Quad, scenery: &Scenery, work: &mut Work) -> Result<()> {
    let mut cloud = MizzleFluid2D::cloud(node)?;
    let Some(viewport) = node.get_viewport() else { return Ok(()) };
    let (to_pixels, size) = picture(node, &viewport, scenery);
    let own = to_pixels * node.get_global_transform();
    if size.x < 1.0 || size.y < 1.0 || own.determinant() == 0.0 {
        return Ok(());
    }
    cloud.transform = lifted(to_pixels) * cloud.transform;
    quad.cover(node.get_canvas_item(), own, size, &viewport);
    quad.set("refraction", refraction(&cloud));
    RenderingServer::singleton().canvas_item_set_visibility_layer(quad.item.0, node.get_visibility_layer());

    let result = batch.place(node.instance_id(), cloud, 1, SimpleFluidLook::default().into());
    let to_clip = Mat4::from_translation(Vec3::new(-1.0, -1.0, 0.5))
        * Mat4::from_scale(Vec3::new(2.0 / size.x, 2.0 / size.y, 0.5 / DEPTH));
    work.overlays.push(Overlay {
        kind: OverlayKind::Fluid,
        item: quad.item.0,
        material: quad.material.0,
        size: [size.x as u32, size.y as u32],
        camera: Camera { projection: to_clip.to_cols_array(), ..Camera::default() },
        lighting: Lighting::default(),
        view: ViewDesc::default(),
        frozen: batch.freeze(),
    });
    result
}

/// From the node's canvas to the picture that is drawn of it, and that picture's size. It has the pixels of the
/// node's own viewport, and grows to hold what other viewports see of the same canvas.
fn picture(node: &Node2D, viewport: &Viewport, scenery: &Scenery) -> (Transform2D, Vector2) {
    let (to_screen, size) = pixels(viewport);
    let to_pixels = to_screen * node.get_canvas_transform();
    let shows = |other: &&Gd<Viewport>| other.find_world_2d().is_some_and(|it| it.get_canvas() == node.get_canvas());
    let seen = scenery.viewports.iter().filter(shows).filter_map(|other| {
        let (to_screen, size) = pixels(other);
        let to_other = Some(to_screen * other.get_canvas_transform()).filter(|it| it.determinant() != 0.0)?;
        // Rounding keeps the error of the two transforms from adding a pixel.
        let area = to_pixels * to_other.affine_inverse() * Rect2::new(Vector2::ZERO, size);
        Some(Rect2::from_position_end(area.position.round(), area.end().round()))
    });
    let area = seen.fold(Rect2::new(Vector2::ZERO, size), Rect2::merge);
    let scale = (size.x.max(size.y).max(LARGEST_SHARED) / area.size.x.max(area.size.y)).min(1.0);
    (to_pixels.translated(-area.position).scaled(Vector2::splat(scale)), (area.size * scale).ceil())
}

/// How many pixels a slope of 1 shifts the canvas by.
fn refraction(cloud: &Cloud) -> f32 {
    let desc = cloud.look.as_ref().and_then(|look| look.dyn_bind().desc(&mut |_| Texture::default()).ok());
    let look = if let Some(LookDesc::SimpleFluid(look)) = desc { look } else { SimpleFluidLook::default() };
    let Input::Arrays(arrays) = &cloud.input else { return 0.0 };
    let radii = arrays.radii.as_slice().iter().filter(|radius| radius.is_finite());
    let radius = if arrays.radii.is_empty() { arrays.radius } else { radii.sum::<f32>() / arrays.radii.len() as f32 };
    let drawn = radius * look.radius_scale * cloud.transform.basis.col_c().length();
    if look.blend == Blend::Refract { look.refraction * drawn } else { 0.0 }
}
