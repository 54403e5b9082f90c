//! An ordinary wgpu device, with pictures of one size.

use ash::vk::Format;
use glam::Vec4;
use mizzle::{Renderer, wgpu};

use super::picture::Picture;
use super::texel;

const COLOR: Format = Format::R16G16B16A16_SFLOAT;

pub struct WgpuHost {
    pub device: wgpu::Device,
    queue: wgpu::Queue,
    size: wgpu::Extent3d,
}

impl WgpuHost {
    /// The width is a multiple of 32.
    pub fn new([width, height]: [u32; 2]) -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("no wgpu adapter");
        let (device, queue) =
            pollster::block_on(adapter.request_device(&Renderer::device_descriptor(&adapter))).unwrap();
        Self { device, queue, size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 } }
    }

    pub fn texture(&self, format: wgpu::TextureFormat, sample_count: u32) -> wgpu::Texture {
        let mut usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        usage.set(
            wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::COPY_DST,
            sample_count == 1 && !format.has_depth_aspect(),
        );
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: self.size,
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }

    fn layout(&self) -> wgpu::TexelCopyBufferLayout {
        wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(8 * self.size.width), rows_per_image: None }
    }

    /// Fills an RGBA16F texture.
    pub fn write(&self, texture: &wgpu::Texture, picture: &Picture<Vec4>) {
        let mut bytes = Vec::new();
        picture.values.iter().for_each(|&value| texel::encode(COLOR, value, &mut bytes));
        self.queue.write_texture(texture.as_image_copy(), &bytes, self.layout(), self.size);
    }

    /// Runs the encoder, and reads an RGBA16F texture.
    pub fn finish(&self, mut encoder: wgpu::CommandEncoder, texture: &wgpu::Texture) -> Picture<Vec4> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (8 * self.size.width * self.size.height).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let target = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: self.layout() };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), target, self.size);
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let values = buffer.get_mapped_range(..).unwrap().chunks(8).map(|bytes| texel::decode(COLOR, bytes)).collect();
        Picture { size: [self.size.width, self.size.height], values }
    }
}
