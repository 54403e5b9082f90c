//! Turns a plan's steps into wgpu commands.

use super::bindings::Bindings;
use super::pipelines::{Attachments, Pipeline, Pipelines};
use super::readback::Timer;
use super::staging::length;
use crate::Viewport;
use crate::plan::{Call, Draw, Groups, Plan, Slot, Step, Target, Vertices};
use crate::shaders::Resource;

pub(super) struct Recorder<'a> {
    pub pipelines: &'a mut Pipelines,
    pub bindings: Bindings<'a>,
    pub timer: Timer,
}

impl<'a> Recorder<'a> {
    /// `uploads` gives the place in staging of each upload's bytes.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        plan: &'a Plan,
        mut uploads: impl Iterator<Item = (wgpu::Buffer, u64)>,
    ) {
        let steps: Vec<_> =
            plan.passes.iter().flat_map(|pass| pass.steps.iter().map(|step| (pass.name, step))).collect();
        let mut rest = &steps[..];
        while let [(name, step), ..] = *rest {
            let mut taken = 1;
            if let Some((queries, index)) = self.timer.mark(name) {
                encoder.write_timestamp(queries, index);
            }
            match step {
                Step::Upload(resource, offset, parts) => {
                    let (staged, start) = uploads.next().expect("every upload is staged");
                    encoder.copy_buffer_to_buffer(
                        &staged,
                        start,
                        self.bindings.buffer(*resource),
                        *offset,
                        length(parts),
                    );
                }
                Step::Clear(resource, range) => {
                    encoder.clear_buffer(self.bindings.buffer(*resource), range.start, Some(range.end - range.start))
                }
                Step::Copy(slot, resource, area) => self.copy(encoder, *slot, *resource, *area),
                Step::Bind(resource, source) => self.bindings.bind(*resource, source),
                Step::Draw(call, draw) => {
                    let attachments = Attachments::of(draw, plan, self.bindings.host.images);
                    self.draw(encoder, name, call, draw, attachments)
                }
                Step::Dispatch(..) => {
                    // Each of wgpu's passes costs as much to record as several dispatches.
                    taken =
                        rest.iter().take_while(|(_, step)| matches!(step, Step::Dispatch(..) | Step::Bind(..))).count();
                    let mut pass = encoder.begin_compute_pass(&Default::default());
                    rest[..taken].chunk_by(|a, b| a.0 == b.0).for_each(|steps| self.compute(&mut pass, steps));
                }
            }
            rest = &rest[taken..];
        }
    }

    fn copy(&self, encoder: &mut wgpu::CommandEncoder, slot: Slot, resource: Resource, area: Viewport) {
        let Viewport { x, y, width, height } = area;
        let origin = wgpu::Origin3d { x, y, z: 0 };
        let target = wgpu::TexelCopyTextureInfo { origin, ..self.bindings.image(resource).texture().as_image_copy() };
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        encoder.copy_texture_to_texture(self.bindings.host.texels(slot, origin), target, size);
    }

    /// Records dispatches that share a name.
    fn compute(&mut self, pass: &mut wgpu::ComputePass, steps: &[(&'static str, &'a Step)]) {
        let name = steps[0].0;
        if let Some((queries, index)) = self.timer.mark(name) {
            pass.write_timestamp(queries, index);
        }
        pass.push_debug_group(name);
        for (_, step) in steps {
            match step {
                Step::Bind(resource, source) => self.bindings.bind(*resource, source),
                Step::Dispatch(call, groups) => self.dispatch(pass, call, *groups),
                _ => {}
            }
        }
        pass.pop_debug_group();
    }

    fn dispatch(&mut self, pass: &mut wgpu::ComputePass, call: &Call, groups: Groups) {
        let (Pipeline::Compute(pipeline), data, words) = self.pipelines.get(call, None) else { return };
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &self.bindings.group(call.shader, self.pipelines), &[]);
        if words > 0 {
            pass.set_immediates(0, bytemuck::cast_slice(&data[..words]));
        }
        match groups {
            Groups::Direct([x, y]) => pass.dispatch_workgroups(x, y, 1),
            Groups::Indirect(buffer, offset) => {
                pass.dispatch_workgroups_indirect(self.bindings.buffer(buffer), offset as u64)
            }
        }
    }

    fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        label: &str,
        call: &Call,
        draw: &Draw,
        attachments: Attachments,
    ) {
        fn keep<T>() -> wgpu::Operations<T> {
            wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store }
        }
        let color = draw.target.map(|target| match target {
            Target::Host(slot) => (self.bindings.host.attachment(slot), keep()),
            Target::Own(resource) => (self.bindings.image(resource).clone(), wgpu::Operations::default()),
        });
        let depth = draw.depth.map(|_| self.bindings.host.attachment(Slot::DepthTarget));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: color
                .as_ref()
                .map(|(view, ops)| {
                    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: *ops })
                })
                .as_slice(),
            depth_stencil_attachment: depth.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(keep()),
                stencil_ops: view.texture().format().has_stencil_aspect().then(keep),
            }),
            ..Default::default()
        });
        let area = draw.area;
        pass.set_viewport(area.x as f32, area.y as f32, area.width as f32, area.height as f32, 0.0, 1.0);
        pass.set_scissor_rect(area.x, area.y, area.width, area.height);
        let (Pipeline::Render(pipeline), data, words) = self.pipelines.get(call, Some(attachments)) else { return };
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &self.bindings.group(call.shader, self.pipelines), &[]);
        if words > 0 {
            pass.set_immediates(0, bytemuck::cast_slice(&data[..words]));
        }
        match draw.vertices {
            Vertices::Direct(count) => pass.draw(0..count, 0..1),
            Vertices::Indirect(buffer, offset) => pass.draw_indirect(self.bindings.buffer(buffer), offset as u64),
        }
    }
}
