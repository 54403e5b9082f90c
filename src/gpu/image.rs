//! The host's images on a wgpu device: which formats and usages suit each slot, and views of them.

use rustc_hash::FxHashMap;
use wgpu::{TextureFormat as F, TextureUsages};

use crate::error::{Result, ensure};
use crate::plan::{ImageInfo, SAMPLED_USAGE, Slot};
use crate::{Frame, Images, Lends};

const COLOR_FORMATS: &[F] = &[
    F::Rgba8Unorm,
    F::Rgba8UnormSrgb,
    F::Bgra8Unorm,
    F::Bgra8UnormSrgb,
    F::Rgb10a2Unorm,
    F::Rg11b10Ufloat,
    F::Rgba16Float,
];
const TEXTURE_FORMATS: &[F] = &[
    F::R8Unorm,
    F::Rg8Unorm,
    F::Bc1RgbaUnorm,
    F::Bc1RgbaUnormSrgb,
    F::Bc3RgbaUnorm,
    F::Bc3RgbaUnormSrgb,
    F::Bc5RgUnorm,
    F::Bc6hRgbUfloat,
    F::Bc7RgbaUnorm,
    F::Bc7RgbaUnormSrgb,
];
const DEPTH_FORMATS: &[F] =
    &[F::Depth16Unorm, F::Depth24Plus, F::Depth24PlusStencil8, F::Depth32Float, F::Depth32FloatStencil8];

/// One layer and mip of a 2D texture. As an environment: the six layers from `layer`, and all mips from `mip`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image<'a> {
    /// A target may be multisampled.
    pub texture: &'a wgpu::Texture,
    /// The array layer.
    pub layer: u32,
    /// The mip level.
    pub mip: u32,
}

impl<'a> Lends for Image<'a> {
    type Buffer = &'a wgpu::Buffer;
}

impl<'a> From<&'a wgpu::Texture> for Image<'a> {
    fn from(texture: &'a wgpu::Texture) -> Self {
        Self { texture, layer: 0, mip: 0 }
    }
}

/// The formats that a slot takes: a common list, and its own additions.
fn formats(slot: Slot) -> [&'static [F]; 2] {
    match slot {
        Slot::ColorTarget | Slot::ColorSource => [COLOR_FORMATS, &[]],
        Slot::Environment => [COLOR_FORMATS, &[F::Rgb9e5Ufloat, F::Bc6hRgbUfloat]],
        Slot::Texture(_) => [COLOR_FORMATS, TEXTURE_FORMATS],
        Slot::DepthTarget => [DEPTH_FORMATS, &[]],
        Slot::DepthSource | Slot::ShadowMap(_) => [DEPTH_FORMATS, &[F::R32Float]],
        Slot::NormalOutput | Slot::ColorOutput | Slot::RainOutput => [&[F::Rgba16Float, F::Rgba32Float], &[]],
        Slot::MotionOutput => [&[F::Rgba16Float, F::Rgba32Float], &[F::Rg16Float, F::Rg32Float]],
        Slot::DepthOutput | Slot::ThicknessOutput => [&[F::Rgba16Float, F::Rgba32Float], &[F::R16Float, F::R32Float]],
    }
}

pub(crate) fn suits(slot: Slot, format: F) -> bool {
    formats(slot).iter().any(|formats| formats.contains(&format))
}

impl Image<'_> {
    /// Checks that the image suits its slot.
    pub(crate) fn describe(&self, slot: Slot, images: &Images<Image>) -> Result<ImageInfo> {
        let (name, texture) = (slot.name(), self.texture);
        let format = texture.format();
        ensure!(
            suits(slot, format),
            Unsupported,
            "{name} has the format {format:?}; give one of {:?}",
            formats(slot).concat()
        );
        let (usage, flag) = match slot {
            _ if slot.is_source() => (TextureUsages::TEXTURE_BINDING, SAMPLED_USAGE),
            Slot::DepthTarget => (
                TextureUsages::RENDER_ATTACHMENT,
                "VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT (wgpu's RENDER_ATTACHMENT)",
            ),
            _ => (TextureUsages::RENDER_ATTACHMENT, "VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT (wgpu's RENDER_ATTACHMENT)"),
        };
        ensure!(texture.usage().contains(usage), Unsupported, "{name} lacks {flag}; create it with that usage");
        ensure!(texture.dimension() == wgpu::TextureDimension::D2, Unsupported, "{name} is not 2D; give a 2D image");
        let layers = if slot == Slot::Environment { 6 } else { 1 };
        ensure!(
            self.layer.saturating_add(layers) <= texture.depth_or_array_layers()
                && self.mip < texture.mip_level_count(),
            InvalidArgument,
            "{name} has no mip {} of {layers} layer(s) from layer {}; name ones that it has",
            self.mip,
            self.layer
        );
        ensure!(
            slot != Slot::Environment || texture.width() == texture.height(),
            InvalidArgument,
            "environment is not square; give a cube map"
        );
        let same_as = images.iter().find(|(_, other)| *other == self).map_or(slot, |(first, _)| first);
        ensure!(
            slot.holds_viewport() || same_as.is_source(),
            InvalidArgument,
            "{name} holds the same image as {}, which is written; lend a copy",
            same_as.name()
        );
        let size = texture.size().mip_level_size(self.mip, wgpu::TextureDimension::D2);
        Ok(ImageInfo {
            size: [size.width, size.height],
            samples: texture.sample_count(),
            sampled: texture.usage().contains(TextureUsages::TEXTURE_BINDING),
            storable: format == F::Rgba16Float && texture.usage().contains(TextureUsages::STORAGE_BINDING),
            copyable: texture.usage().contains(TextureUsages::COPY_SRC),
            same_as,
        })
    }
}

/// Views of the host's images, made when first needed and kept for one record call.
pub(super) struct HostViews<'a> {
    pub images: &'a Images<Image<'a>>,
    buffers: &'a [(u64, &'a wgpu::Buffer)],
    views: FxHashMap<(Slot, TextureUsages), wgpu::TextureView>,
}

impl<'a> HostViews<'a> {
    pub fn new(frame: &'a Frame<Image>) -> Self {
        Self { images: &frame.images, buffers: &frame.buffers, views: FxHashMap::default() }
    }

    pub fn buffer(&self, index: usize) -> &'a wgpu::Buffer {
        self.buffers[index].1
    }

    pub fn attachment(&mut self, slot: Slot) -> wgpu::TextureView {
        self.view(slot, TextureUsages::RENDER_ATTACHMENT)
    }

    pub fn texels(&self, slot: Slot, origin: wgpu::Origin3d) -> wgpu::TexelCopyTextureInfo<'a> {
        let Image { texture, layer, mip } = *self.image(slot);
        wgpu::TexelCopyTextureInfo {
            mip_level: mip,
            origin: wgpu::Origin3d { z: layer, ..origin },
            ..texture.as_image_copy()
        }
    }

    fn image(&self, slot: Slot) -> &'a Image<'a> {
        self.images.get(slot).expect("a plan names only images that the host gave")
    }

    pub fn view(&mut self, slot: Slot, usage: TextureUsages) -> wgpu::TextureView {
        let image = self.image(slot);
        let cube = slot == Slot::Environment;
        let depth_only = usage == TextureUsages::TEXTURE_BINDING && image.texture.format().has_depth_aspect();
        let create = || {
            image.texture.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(if cube { wgpu::TextureViewDimension::Cube } else { wgpu::TextureViewDimension::D2 }),
                usage: Some(usage),
                aspect: if depth_only { wgpu::TextureAspect::DepthOnly } else { wgpu::TextureAspect::All },
                base_mip_level: image.mip,
                mip_level_count: (!slot.has_mips()).then_some(1),
                base_array_layer: image.layer,
                array_layer_count: Some(if cube { 6 } else { 1 }),
                ..Default::default()
            })
        };
        self.views.entry((slot, usage)).or_insert_with(create).clone()
    }
}
