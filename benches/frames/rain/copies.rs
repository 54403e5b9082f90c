//! One full-screen copy of the RGBA16F picture into another image, made in two ways, and a frame with none.

use wgpu::TextureUsages;

use crate::gpu::{self, Gpu};
use crate::measure::{self, Drawer, Measurement, Passes};
use crate::scene::Scene;
use crate::{Bench, Result};

struct Work<F>(F);

impl<F: FnMut(&mut wgpu::CommandEncoder)> Drawer for Work<F> {
    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, _: &[[f32; 3]]) -> Result<()> {
        self.0(encoder);
        Ok(())
    }

    fn statistics(&mut self) -> Result<(Passes, u64)> {
        Ok((Passes::new(), 0))
    }
}

/// An image like the picture, but without storage usage.
pub fn plain_image(gpu: &Gpu) -> wgpu::Texture {
    let usage = gpu.color.usage().difference(TextureUsages::STORAGE_BINDING) | TextureUsages::COPY_DST;
    gpu::texture(&gpu.device, [gpu.color.width(), gpu.color.height()], gpu.color.format(), usage)
}

pub fn copy_image(encoder: &mut wgpu::CommandEncoder, from: &wgpu::Texture, to: &wgpu::Texture) {
    encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
}

/// One triangle whose fragments each load one texel, unfiltered and unblended.
pub fn copy_by_drawing(
    gpu: &Gpu,
    from: &wgpu::Texture,
    to: &wgpu::Texture,
) -> impl Fn(&mut wgpu::CommandEncoder) + use<> {
    let module = gpu.device.create_shader_module(wgpu::include_wgsl!("copy.wgsl"));
    let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(to.format().into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&gpu::view(from)) }],
    });
    let view = gpu::view(to);
    move |encoder| {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let target = wgpu::RenderPassColorAttachment { view: &view, depth_slice: None, resolve_target: None, ops };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}

pub fn none(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    measure::time(bench, scene, &mut Work(|_: &mut wgpu::CommandEncoder| ()))
}

pub fn drawn(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    let gpu = &bench.gpu;
    measure::time(bench, scene, &mut Work(copy_by_drawing(gpu, &gpu.color, &plain_image(gpu))))
}

pub fn transferred(bench: &Bench, scene: &Scene) -> Result<Measurement> {
    let (from, to) = (&bench.gpu.color, plain_image(&bench.gpu));
    measure::time(bench, scene, &mut Work(|encoder: &mut wgpu::CommandEncoder| copy_image(encoder, from, &to)))
}
