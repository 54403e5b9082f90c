//! Textures of the RenderingDevice's: Godot's own, and new ones.

use godot::classes::rendering_device::{DataFormat, TextureSamples, TextureType, TextureUsageBits as Usage};
use godot::classes::{RdTextureFormat, RdTextureView};
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use mizzle::plan::{Format, ImageInfo, Slot};
use mizzle::{Error, Images, Lends, Result};

use crate::owned::{DeviceRid, device};

/// A 2D texture, a slice of one layer, or a cube map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image(pub Rid);

impl Lends for Image {
    type Buffer = super::Buffer;
}

impl Image {
    pub fn format(self) -> Gd<RdTextureFormat> {
        device().texture_get_format(self.0).expect("Godot describes every texture")
    }

    pub(super) fn describe(&self, slot: Slot, images: &Images<Self>) -> Result<ImageInfo> {
        if !device().texture_is_valid(self.0) {
            let name = slot.name();
            return Err(Error::InvalidArgument(format!("{name} has an image that is not on the GPU; give another")));
        }
        let format = self.format();
        let has = |usage| format.get_usage_bits().is_set(usage);
        Ok(ImageInfo {
            size: [format.get_width(), format.get_height()],
            samples: 1 << format.get_samples().ord(),
            sampled: has(Usage::SAMPLING_BIT),
            storable: has(Usage::STORAGE_BIT) && format.get_format() == DataFormat::R16G16B16A16_SFLOAT,
            copyable: has(Usage::CAN_COPY_FROM_BIT),
            same_as: images.iter().find(|(_, other)| *other == self).map_or(slot, |(first, _)| first),
        })
    }
}

pub(super) fn data_format(format: Format) -> DataFormat {
    match format {
        Format::R8Unorm => DataFormat::R8_UNORM,
        Format::Rgba8Unorm => DataFormat::R8G8B8A8_UNORM,
        Format::R32Float => DataFormat::R32_SFLOAT,
        Format::Rgba16Float => DataFormat::R16G16B16A16_SFLOAT,
        Format::Rgba32Float => DataFormat::R32G32B32A32_SFLOAT,
    }
}

/// A texture to create. It can always be sampled and cleared.
pub struct TextureDesc {
    pub format: DataFormat,
    pub size: [u32; 2],
    pub usage: Usage,
    pub mips: u32,
    pub samples: TextureSamples,
    pub cube: bool,
}

impl TextureDesc {
    pub fn new(format: DataFormat, size: [u32; 2], usage: Usage) -> Self {
        Self { format, size, usage, mips: 1, samples: TextureSamples::SAMPLES_1, cube: false }
    }

    /// `layers` has the mips of each layer one after another. Without them, a colour texture is zero.
    pub fn create(&self, name: &str, layers: &[Vec<u8>]) -> Result<DeviceRid> {
        let mut format = RdTextureFormat::new_gd();
        format.set_format(self.format);
        format.set_width(self.size[0]);
        format.set_height(self.size[1]);
        format.set_mipmaps(self.mips);
        format.set_samples(self.samples);
        format.set_usage_bits(self.usage | Usage::SAMPLING_BIT | Usage::CAN_COPY_TO_BIT);
        if self.cube {
            format.set_texture_type(TextureType::CUBE);
            format.set_array_layers(6);
        }
        let data: Array<PackedByteArray> = layers.iter().map(|bytes| PackedByteArray::from(&bytes[..])).collect();
        let (mut device, name) = (device(), format!("Mizzle {name}"));
        let rid = device.texture_create_ex(&format, &RdTextureView::new_gd()).data(&data).done();
        let texture = DeviceRid::new(rid, &name)?;
        device.set_resource_name(rid, &name);
        if layers.is_empty() && !self.usage.is_set(Usage::DEPTH_STENCIL_ATTACHMENT_BIT) {
            // Filtering beside what has been written must not meet a NaN.
            device.texture_clear(rid, Color::TRANSPARENT_BLACK, 0, self.mips, 0, format.get_array_layers());
        }
        Ok(texture)
    }
}
