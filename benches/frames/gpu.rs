//! The Vulkan device, and colour and depth targets of the formats that the harness has.

use half::f16;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::Result;
use crate::picture::{Picture, encode_srgb};

/// The linear grey behind the particles. It is not black, so that absorption shows on every side.
pub const BACKGROUND: f64 = 0.5;

const COLOR_BYTES: u32 = 8;

pub struct Gpu {
    pub info: wgpu::AdapterInfo,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub color: wgpu::Texture,
    pub depth: wgpu::Texture,
    color_view: wgpu::TextureView,
    depth_view: wgpu::TextureView,
}

impl Gpu {
    pub fn open(size: [u32; 2]) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let request = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&request))?;
        let descriptor = mizzle::Renderer::device_descriptor(&adapter);
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;

        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let color_usage = usage | TextureUsages::COPY_SRC | TextureUsages::STORAGE_BINDING;
        let color = texture(&device, size, TextureFormat::Rgba16Float, color_usage);
        let depth = texture(&device, size, TextureFormat::Depth32Float, usage);
        let [color_view, depth_view] = [&color, &depth].map(view);
        Ok(Self { info: adapter.get_info(), device, queue, color, depth, color_view, depth_view })
    }

    pub fn has_timestamps(&self) -> bool {
        let needed = wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
        self.device.features().contains(needed)
    }

    pub fn buffer(&self, size: u64, usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    /// The host's whole scene.
    pub fn clear(&self, encoder: &mut wgpu::CommandEncoder) {
        let grey = wgpu::Color { r: BACKGROUND, g: BACKGROUND, b: BACKGROUND, a: 1.0 };
        self.render_pass(encoder, wgpu::LoadOp::Clear(grey), wgpu::LoadOp::Clear(1.0));
    }

    pub fn draw_over_scene<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        self.render_pass(encoder, wgpu::LoadOp::Load, wgpu::LoadOp::Load)
    }

    fn render_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        color: wgpu::LoadOp<wgpu::Color>,
        depth: wgpu::LoadOp<f32>,
    ) -> wgpu::RenderPass<'a> {
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color_view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: color, store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth_view,
                depth_ops: Some(wgpu::Operations { load: depth, store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }

    /// A colour and a depth target like the bench's own, with the depth cleared.
    pub fn multisampled(&self, sample_count: u32) -> [wgpu::Texture; 2] {
        let targets = [&self.color, &self.depth].map(|like| {
            self.device.create_texture(&wgpu::TextureDescriptor {
                label: None,
                size: like.size(),
                mip_level_count: 1,
                sample_count,
                dimension: like.dimension(),
                format: like.format(),
                usage: self.depth.usage(),
                view_formats: &[],
                texture_binding_view_dimension: None,
            })
        });
        self.clear_depth(&targets[1]);
        targets
    }

    pub fn clear_depth(&self, depth: &wgpu::Texture) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &view(depth),
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        self.queue.submit([encoder.finish()]);
    }

    /// Submits and waits.
    pub fn finish(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    /// The bytes that `copy` leaves in a buffer of this size.
    pub fn read(&self, size: u64, copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> Result<Vec<u8>> {
        let buffer = self.buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        copy(&mut encoder, &buffer);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        self.finish(encoder)?;
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }

    pub fn picture(&self) -> Result<Picture> {
        let size = self.color.size();
        let row_bytes = (size.width * COLOR_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = self.read(u64::from(row_bytes * size.height), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
            let target = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(self.color.as_image_copy(), target, size);
        })?;
        let rows = bytes.chunks(row_bytes as usize);
        let texels = rows.flat_map(|row| row.chunks(COLOR_BYTES as usize).take(size.width as usize));
        let encode = |texel| bytemuck::pod_read_unaligned::<[f16; 4]>(texel).map(|value| encode_srgb(value.into()));
        Ok(Picture::new([size.width, size.height], texels.map(encode).map(|[r, g, b, _]| [r, g, b]).collect()))
    }
}

pub fn texture(device: &wgpu::Device, size: [u32; 2], format: TextureFormat, usage: TextureUsages) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

pub fn view(texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&Default::default())
}
