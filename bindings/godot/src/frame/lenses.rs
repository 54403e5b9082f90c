//! The nodes for rain on the lens.

use glam::{Mat4, Vec3};
use godot::classes::Viewport;
use godot::prelude::*;
use mizzle::{Camera, Lens, LensDesc, Lighting, Result, Texture, ViewDesc};
use rustc_hash::FxHashMap;

use super::batch::Batch;
use super::canvas::{CanvasShader, Quad, pixels};
use super::lighting::light;
use super::report;
use super::scenery::Scenery;
use crate::convert::mat3;
use crate::nodes::MizzleLensRain;
use crate::work::{Overlay, OverlayKind, Work};

#[derive(Default)]
pub struct Lenses {
    glasses: FxHashMap<InstanceId, Glass>,
    shader: Option<CanvasShader>,
}

struct Glass {
    batch: Batch,
    lens: Lens,
    quad: Quad,
}

impl Lenses {
    pub fn prepare(&mut self, nodes: Vec<Gd<MizzleLensRain>>, scenery: &Scenery, work: &mut Work) {
        let mut last = std::mem::take(&mut self.glasses);
        for mut node in nodes {
            let shader = self.shader.get_or_insert_with(|| CanvasShader::new(include_str!("lenses.gdshaderinc")));
            let mut glass = last.remove(&node.instance_id()).unwrap_or_else(|| Glass::new(shader));
            let custom = node.get_custom_viewport().and_then(|viewport| viewport.try_cast().ok());
            glass.quad.hide();
            if let Some(viewport) = custom.or_else(|| node.get_viewport()) {
                let result = glass.advance(&mut node.bind_mut(), viewport.get_visible_rect().size);
                report(&mut node, |node| &mut node.problem, result);
                work.overlays.extend(glass.show(&node, &viewport, scenery));
            }
            self.glasses.insert(node.instance_id(), glass);
        }
    }
}

impl Glass {
    fn new(shader: &CanvasShader) -> Self {
        let batch = Batch::default();
        let lens = batch.scene.create_lens(&LensDesc::default()).expect("the defaults are valid");
        Self { batch, lens, quad: Quad::new(shader) }
    }

    fn advance(&mut self, node: &mut MizzleLensRain, size: Vector2) -> Result<()> {
        let (scene, pending) = (&self.batch.scene, std::mem::take(&mut node.pending));
        let updated = node.describe(&mut |_| Texture::default()).and_then(|desc| scene.update_lens(self.lens, &desc));
        scene.advance_lens(self.lens, pending.seconds)?;
        for (centre, radius) in pending.splashes {
            let at = (centre - size / 2.0) / size.y;
            // A splash beside the glass misses it.
            if at.x.abs() <= 2.0 && at.y.abs() <= 1.0 {
                scene.splash_lens(self.lens, at.x, -at.y, (radius / size.y).clamp(0.01, 1.0))?;
            }
        }
        updated
    }

    fn show(&mut self, node: &Gd<MizzleLensRain>, viewport: &Viewport, scenery: &Scenery) -> Option<Overlay> {
        let (to_screen, size) = pixels(viewport);
        let to_pixels = to_screen * node.get_final_transform();
        if !node.is_visible() || size.x < 1.0 || size.y < 1.0 || to_pixels.determinant() == 0.0 {
            return None;
        }
        self.quad.cover(node.get_canvas(), to_pixels, size, viewport);
        // Only the camera's axes matter. It looks along -Z, with +Y up.
        let projection = Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0)).to_cols_array();
        Some(Overlay {
            kind: OverlayKind::Rain,
            item: self.quad.item.0,
            material: self.quad.material.0,
            size: [size.x as u32, size.y as u32],
            camera: Camera::wgpu(Mat4::IDENTITY.to_cols_array(), projection),
            lighting: white_light(viewport, scenery),
            view: ViewDesc { lens: self.lens, ..ViewDesc::default() },
            frozen: self.batch.freeze(),
        })
    }
}

/// The scene's sun in the camera's space. It is white, as the canvas shader needs, and no brighter than a finished
/// picture.
fn white_light(viewport: &Viewport, scenery: &Scenery) -> Lighting {
    const AMBIENT: f32 = 0.3;
    let mut lighting = Lighting { light_color: [0.8; 3], ..Lighting::default() };
    lighting.ambient[0] = [AMBIENT; 3];
    if let (Some(camera), Some(world)) = (viewport.get_camera_3d(), viewport.find_world_3d()) {
        let (scene, _) = light(&world, &camera, u32::MAX, scenery);
        let direction = mat3(camera.get_global_basis()).transpose() * Vec3::from(scene.light_direction);
        lighting.light_direction = direction.normalize_or(Vec3::Y).into();
        lighting.light_color = [Vec3::from(scene.light_color).max_element().min(1.0); 3];
    }
    lighting
}
