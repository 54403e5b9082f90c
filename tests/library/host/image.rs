//! The host's images, written from and read back to the CPU.

use std::cell::Cell;

use ash::vk::{self, Format, ImageAspectFlags as Aspect, ImageLayout as Layout, ImageUsageFlags as Usage};
use glam::Vec4;
use mizzle::capi::HostImage;

use super::gpu::Gpu;
use super::picture::Picture;
use super::texel;

#[derive(Clone, Copy)]
pub struct Spec {
    pub format: Format,
    pub size: [u32; 2],
    pub layers: u32,
    pub mips: u32,
    pub samples: u32,
    pub sampled: bool,
    pub attachment: bool,
    pub storage: bool,
}

impl Spec {
    pub fn new(format: Format, size: [u32; 2]) -> Self {
        Self { format, size, layers: 1, mips: 1, samples: 1, sampled: true, attachment: true, storage: false }
    }
}

pub struct Image<'a> {
    gpu: &'a Gpu,
    pub spec: Spec,
    /// The layout that the whole image rests in between command buffers.
    pub layout: Cell<Layout>,
    /// The layer and mip that is described, written and read.
    pub part: Cell<(u32, u32)>,
    image: vk::Image,
    usage: Usage,
    staging: vk::Buffer,
    memory: [vk::DeviceMemory; 2],
    mapped: *mut u8,
}

impl<'a> Image<'a> {
    pub fn new(gpu: &'a Gpu, spec: Spec) -> Self {
        let ([width, height], device) = (spec.size, &gpu.device);
        let (attachment, attached) = match texel::aspects(spec.format) {
            Aspect::COLOR => (Usage::COLOR_ATTACHMENT, Layout::COLOR_ATTACHMENT_OPTIMAL),
            _ => (Usage::DEPTH_STENCIL_ATTACHMENT, Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL),
        };
        let when = |wanted, usage| if wanted { usage } else { Usage::empty() };
        let usage = when(spec.sampled, Usage::SAMPLED) | when(spec.attachment, attachment);
        let usage = usage | when(spec.storage, Usage::STORAGE) | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let cube = spec.layers >= 6 && width == height;
        let info = vk::ImageCreateInfo::default()
            .flags(if cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { vk::ImageCreateFlags::empty() })
            .image_type(vk::ImageType::TYPE_2D)
            .format(spec.format)
            .extent(vk::Extent3D { width, height, depth: 1 })
            .mip_levels(spec.mips)
            .array_layers(spec.layers)
            .samples(vk::SampleCountFlags::from_raw(spec.samples))
            .usage(usage);
        let staging = vk::BufferCreateInfo::default()
            .size(u64::from(width * height) * texel::size(spec.format) as u64)
            .usage(vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST);
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: each object is bound to memory made for it.
        let made = unsafe {
            let image = device.create_image(&info, None).unwrap();
            let staging = device.create_buffer(&staging, None).unwrap();
            let memory = [
                gpu.allocate(device.get_image_memory_requirements(image), vk::MemoryPropertyFlags::empty()),
                gpu.allocate(device.get_buffer_memory_requirements(staging), visible),
            ];
            device.bind_image_memory(image, memory[0], 0).unwrap();
            device.bind_buffer_memory(staging, memory[1], 0).unwrap();
            let mapped = device.map_memory(memory[1], 0, vk::WHOLE_SIZE, Default::default()).unwrap().cast();
            let layout = Cell::new(Layout::UNDEFINED);
            Self { gpu, spec, layout, part: Cell::default(), image, usage, staging, memory, mapped }
        };
        made.rest_in(if spec.attachment { attached } else { Layout::SHADER_READ_ONLY_OPTIMAL });
        made
    }

    pub fn describe(&self) -> HostImage {
        let (Spec { format, size: [width, height], samples, .. }, (layer, mip)) = (self.spec, self.part.get());
        let (image, usage, entry_layout) = (self.image, self.usage, self.layout.get());
        HostImage { image, format, usage, width, height, layer, mip, samples, entry_layout, ..HostImage::default() }
    }

    pub fn size(&self) -> [u32; 2] {
        self.spec.size.map(|side| (side >> self.part.get().1).max(1))
    }

    pub fn rest_in(&self, layout: Layout) {
        self.gpu.run(|commands| self.barrier(commands, self.layout.replace(layout), layout));
    }

    fn barrier(&self, commands: vk::CommandBuffer, old: Layout, new: Layout) {
        use vk::AccessFlags as Access;
        let range = vk::ImageSubresourceRange::default().aspect_mask(texel::aspects(self.spec.format));
        let image = vk::ImageMemoryBarrier::default()
            .image(self.image)
            .subresource_range(range.level_count(self.spec.mips).layer_count(self.spec.layers))
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .old_layout(old)
            .new_layout(new)
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE);
        let memory = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ);
        let (all, device) = (vk::PipelineStageFlags::ALL_COMMANDS, &self.gpu.device);
        let after = all | vk::PipelineStageFlags::HOST;
        // SAFETY: the command buffer is recording.
        unsafe { device.cmd_pipeline_barrier(commands, all, after, Default::default(), &[memory], &[], &[image]) }
    }

    /// Records a copy, with no barrier: into the image if it is in TRANSFER_DST_OPTIMAL, and otherwise out of it.
    pub fn copy(&self, commands: vk::CommandBuffer, aspect_mask: Aspect, layout: Layout) {
        let ([width, height], (base_array_layer, mip_level)) = (self.size(), self.part.get());
        let region = [vk::BufferImageCopy::default()
            .image_subresource(vk::ImageSubresourceLayers { aspect_mask, mip_level, base_array_layer, layer_count: 1 })
            .image_extent(vk::Extent3D { width, height, depth: 1 })];
        // SAFETY: the command buffer is recording, and the staging buffer holds all of mip 0.
        unsafe {
            if layout == Layout::TRANSFER_DST_OPTIMAL {
                self.gpu.device.cmd_copy_buffer_to_image(commands, self.staging, self.image, layout, &region);
            } else {
                self.gpu.device.cmd_copy_image_to_buffer(commands, self.image, layout, self.staging, &region);
            }
        }
    }

    fn transfer(&self, aspect: Aspect, layout: Layout) {
        self.gpu.run(|commands| {
            self.barrier(commands, self.layout.get(), layout);
            self.copy(commands, aspect, layout);
            self.barrier(commands, layout, self.layout.get());
        });
    }

    /// Sets every sample. A depth is in `x`.
    pub fn clear(&self, value: Vec4) {
        let (device, layout) = (&self.gpu.device, Layout::TRANSFER_DST_OPTIMAL);
        let range = [vk::ImageSubresourceRange::default().aspect_mask(self.aspect()).level_count(1).layer_count(1)];
        self.gpu.run(|commands| {
            self.barrier(commands, self.layout.get(), layout);
            // SAFETY: the command buffer is recording, and the image is in this layout.
            unsafe {
                if self.aspect() == Aspect::COLOR {
                    let color = vk::ClearColorValue { float32: value.into() };
                    device.cmd_clear_color_image(commands, self.image, layout, &color, &range);
                } else {
                    let depth = vk::ClearDepthStencilValue { depth: value.x, stencil: 0 };
                    device.cmd_clear_depth_stencil_image(commands, self.image, layout, &depth, &range);
                }
            }
            self.barrier(commands, layout, self.layout.get());
        });
    }

    /// Averages each pixel's samples into an image of the same format and size.
    pub fn resolve(&self, target: &Self) {
        let (from, to, [width, height]) = (Layout::TRANSFER_SRC_OPTIMAL, Layout::TRANSFER_DST_OPTIMAL, self.size());
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(Aspect::COLOR).layer_count(1);
        let region = vk::ImageResolve::default().src_subresource(layers).dst_subresource(layers);
        let region = [region.extent(vk::Extent3D { width, height, depth: 1 })];
        self.gpu.run(|commands| {
            self.barrier(commands, self.layout.get(), from);
            target.barrier(commands, target.layout.get(), to);
            // SAFETY: the command buffer is recording, and the images are in these layouts.
            unsafe { self.gpu.device.cmd_resolve_image(commands, self.image, from, target.image, to, &region) };
            self.barrier(commands, from, self.layout.get());
            target.barrier(commands, to, target.layout.get());
        });
    }

    /// The colour or the depth.
    pub fn aspect(&self) -> Aspect {
        texel::aspects(self.spec.format) & !Aspect::STENCIL
    }

    fn length(&self, aspect: Aspect) -> usize {
        let [width, height] = self.size();
        (width * height) as usize * if aspect == Aspect::STENCIL { 1 } else { texel::size(self.spec.format) }
    }

    pub fn write_bytes(&self, aspect: Aspect, bytes: &[u8]) {
        assert_eq!(bytes.len(), self.length(aspect));
        // SAFETY: the staging buffer is mapped, idle and at least this long.
        unsafe { self.mapped.copy_from(bytes.as_ptr(), bytes.len()) };
        self.transfer(aspect, Layout::TRANSFER_DST_OPTIMAL);
    }

    pub fn read_bytes(&self, aspect: Aspect) -> Vec<u8> {
        self.transfer(aspect, Layout::TRANSFER_SRC_OPTIMAL);
        // SAFETY: the staging buffer is mapped, idle and at least this long.
        unsafe { std::slice::from_raw_parts(self.mapped, self.length(aspect)) }.to_vec()
    }

    pub fn write(&self, value: impl Fn([u32; 2]) -> Vec4) {
        let mut bytes = Vec::new();
        for pixel in super::picture::pixels(self.size()) {
            texel::encode(self.spec.format, value(pixel), &mut bytes);
        }
        self.write_bytes(self.aspect(), &bytes);
    }

    /// Linear values, with depth in `x`.
    pub fn read(&self) -> Picture<Vec4> {
        let (format, bytes) = (self.spec.format, self.read_bytes(self.aspect()));
        let values = bytes.chunks(texel::size(format)).map(|bytes| texel::decode(format, bytes)).collect();
        Picture { size: self.size(), values }
    }
}

impl Drop for Image<'_> {
    fn drop(&mut self) {
        // SAFETY: every submission is waited for, so nothing uses these.
        unsafe {
            self.gpu.device.destroy_image(self.image, None);
            self.gpu.device.destroy_buffer(self.staging, None);
            for memory in self.memory {
                self.gpu.device.free_memory(memory, None);
            }
        }
    }
}
