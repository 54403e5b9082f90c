//! Turns a plan's steps into commands. Each dispatch and draw has a list of its own, since Godot orders lists, and
//! not the commands in them.

use godot::classes::rendering_device::StorageBufferUsage;
use godot::classes::{FramebufferCacheRd, RenderingDevice};
use godot::prelude::*;
use mizzle::plan::{Call, Draw, Groups, Plan, Slot, Step, Target, Vertices};
use mizzle::shaders::Resource;
use mizzle::{Result, Viewport};

use super::bindings::Bindings;
use super::image::Image;
use super::patches::PUSH_BYTES;
use super::pipelines::{Attachments, Pipelines};
use crate::owned::{DeviceRid, created};

/// Godot takes bytes only from an array of its own. One of this size stays in the cache.
pub(super) const PARCEL_BYTES: usize = 1 << 20;

pub(super) struct Recorder<'a> {
    pub device: &'a mut RenderingDevice,
    pub pipelines: &'a mut Pipelines,
    pub bindings: Bindings<'a>,
    pub parcel: &'a mut PackedByteArray,
}

impl<'a> Recorder<'a> {
    pub fn record(mut self, plan: &'a Plan) -> Result<()> {
        plan.passes.iter().try_for_each(|pass| {
            self.device.draw_command_begin_label(&format!("Mizzle {}", pass.name), Color::SKY_BLUE);
            let result = pass.steps.iter().try_for_each(|step| self.step(step));
            self.device.draw_command_end_label();
            result
        })
    }

    fn step(&mut self, step: &'a Step) -> Result<()> {
        match step {
            Step::Upload(resource, offset, parts) => {
                let (buffer, mut at) = (self.bindings.own(*resource)?, *offset as u32);
                for bytes in parts.iter().flat_map(|part| part.chunks(PARCEL_BYTES)) {
                    self.parcel.as_mut_slice()[..bytes.len()].copy_from_slice(bytes);
                    self.device.buffer_update(buffer, at, bytes.len() as u32, self.parcel);
                    at += bytes.len() as u32;
                }
            }
            Step::Clear(_, range) if range.is_empty() => {}
            Step::Clear(resource, range) => {
                let buffer = self.bindings.own(*resource)?;
                self.device.buffer_clear(buffer, range.start as u32, (range.end - range.start) as u32);
            }
            Step::Copy(slot, resource, area) => {
                let (from, to) = (self.bindings.host(*slot).0, self.bindings.own(*resource)?);
                let Rect2 { position, size } = region(*area);
                let (at, size) = (Vector3::new(position.x, position.y, 0.0), Vector3::new(size.x, size.y, 1.0));
                self.device.texture_copy(from, to, at, at, size, 0, 0, 0, 0);
            }
            Step::Bind(resource, source) => self.bindings.bind(*resource, source),
            Step::Dispatch(_, Groups::Direct(groups)) if groups.contains(&0) => {}
            Step::Dispatch(call, groups) => self.dispatch(call, *groups)?,
            Step::Draw(call, draw) => self.draw(call, draw)?,
        }
        Ok(())
    }

    fn dispatch(&mut self, call: &Call, groups: Groups) -> Result<()> {
        let pipeline = self.pipelines.get(self.device, call, None)?;
        let contents = self.bindings.resolve(self.device, call.shader)?;
        let arguments = match groups {
            Groups::Indirect(buffer, offset) => Some(self.arguments(buffer, offset, 12, &contents)?),
            Groups::Direct(_) => None,
        };
        let set = self.bindings.set(self.device, (call.shader, pipeline.shader), contents)?;

        let list = self.device.compute_list_begin();
        self.device.compute_list_bind_compute_pipeline(list, pipeline.rid);
        if let Some(set) = set {
            self.device.compute_list_bind_uniform_set(list, set, 0);
        }
        if call.shader.takes_argument {
            self.device.compute_list_set_push_constant(list, &push_constants(call), PUSH_BYTES);
        }
        if let Groups::Direct([x, y]) = groups {
            self.device.compute_list_dispatch(list, x, y, 1);
        } else if let Some(arguments) = &arguments {
            self.device.compute_list_dispatch_indirect(list, arguments.buffer, arguments.offset);
        }
        self.device.compute_list_end();
        Ok(())
    }

    fn draw(&mut self, call: &Call, draw: &Draw) -> Result<()> {
        let depth = draw.depth.map(|_| self.bindings.host(Slot::DepthTarget));
        let color = match draw.target {
            Some(Target::Host(slot)) => Some(self.bindings.host(slot)),
            Some(Target::Own(resource)) => {
                let own = self.bindings.own(resource)?;
                self.device.texture_clear(own, Color::TRANSPARENT_BLACK, 0, 1, 0, 1);
                Some(Image(own))
            }
            None => None,
        };
        let Some(first) = color.or(depth) else { return Ok(()) };
        let images = color.into_iter().chain(depth).map(|image| image.0).collect();
        let framebuffer = created(FramebufferCacheRd::get_cache_multipass(&images, &Array::new(), 1), "a framebuffer")?;
        let attachments = Attachments {
            format: self.device.framebuffer_get_format(framebuffer),
            samples: first.format().get_samples(),
            blending: draw.blending,
            depth: draw.depth,
        };
        let pipeline = self.pipelines.get(self.device, call, Some(attachments))?;
        let contents = self.bindings.resolve(self.device, call.shader)?;
        let arguments = match draw.vertices {
            Vertices::Indirect(buffer, offset) => Some(self.arguments(buffer, offset, 16, &contents)?),
            Vertices::Direct(0) => return Ok(()),
            Vertices::Direct(_) => None,
        };
        let set = self.bindings.set(self.device, (call.shader, pipeline.shader), contents)?;

        let list = self.device.draw_list_begin_ex(framebuffer).region(region(draw.area)).done();
        self.device.draw_list_bind_render_pipeline(list, pipeline.rid);
        if let Some(set) = set {
            self.device.draw_list_bind_uniform_set(list, set, 0);
        }
        if call.shader.takes_argument {
            self.device.draw_list_set_push_constant(list, &push_constants(call), PUSH_BYTES);
        }
        if let Vertices::Direct(count) = draw.vertices {
            self.device.draw_list_draw_ex(list, false, 1).procedural_vertex_count(count).done();
        } else if let Some(arguments) = &arguments {
            self.device.draw_list_draw_indirect_ex(list, false, arguments.buffer).offset(arguments.offset).done();
        }
        self.device.draw_list_end();
        Ok(())
    }

    /// Godot knows of one use of a buffer in a list. If the shader binds the buffer too, the arguments are copied.
    fn arguments(&mut self, resource: Resource, offset: usize, size: u32, bound: &[Rid]) -> Result<Arguments> {
        let (buffer, offset) = (self.bindings.own(resource)?, offset as u32);
        if !bound.contains(&buffer) {
            return Ok(Arguments { buffer, offset, _copy: None });
        }
        let copy = self.device.storage_buffer_create_ex(size).usage(StorageBufferUsage::DISPATCH_INDIRECT).done();
        let copy = DeviceRid::new(copy, "a buffer of arguments")?;
        self.device.buffer_copy(buffer, copy.rid(), offset, 0, size);
        Ok(Arguments { buffer: copy.rid(), offset: 0, _copy: Some(copy) })
    }
}

/// Where the counts of an indirect command are.
struct Arguments {
    buffer: Rid,
    offset: u32,
    _copy: Option<DeviceRid>,
}

fn push_constants(call: &Call) -> PackedByteArray {
    bytemuck::cast_slice::<_, u8>(&[call.argument; PUSH_BYTES as usize / 4]).into()
}

fn region(area: Viewport) -> Rect2 {
    Rect2::from_components(area.x as f32, area.y as f32, area.width as f32, area.height as f32)
}
