//! Shaders and pipelines, built when they are first used.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use godot::classes::rendering_device::{self as rd, BlendFactor, CompareOperator, RenderPrimitive, TextureSamples};
use godot::classes::{RdPipelineColorBlendState, RdPipelineColorBlendStateAttachment, RdPipelineDepthStencilState};
use godot::classes::{RdPipelineMultisampleState, RdPipelineRasterizationState, RdShaderSpirv, RenderingDevice};
use godot::prelude::*;
use mizzle::Result;
use mizzle::plan::{Blending, Call, DepthTest, Function};
use mizzle::shaders::Switches;
use rustc_hash::FxHashMap;

use super::spirv;
use crate::owned::{DeviceRid, created};

/// What a draw's pipeline must know about its targets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Attachments {
    pub format: i64,
    pub samples: TextureSamples,
    pub blending: Blending,
    pub depth: Option<DepthTest>,
}

#[derive(Clone, Copy)]
pub(super) struct Pipeline {
    pub shader: Rid,
    pub rid: Rid,
}

struct Program {
    /// The user's function in it, if it has one.
    function: Option<Weak<Function>>,
    /// A failure is kept too, so that it is not tried in every frame.
    shader: Result<DeviceRid>,
    /// Godot frees these with the shader.
    pipelines: FxHashMap<Option<Attachments>, Rid>,
}

/// By shader, switches and user's function.
#[derive(Default)]
pub(super) struct Pipelines(FxHashMap<(usize, Switches, Option<u64>), Program>);

impl Pipelines {
    /// Frees the pipelines of functions that no scene holds any more.
    pub fn trim(&mut self) {
        self.0.retain(|_, program| program.function.as_ref().is_none_or(|function| function.strong_count() > 0));
    }

    /// A compute pipeline has no attachments.
    pub fn get(&mut self, device: &mut RenderingDevice, call: &Call, targets: Option<Attachments>) -> Result<Pipeline> {
        let key = (call.shader.id, call.switches, call.function.as_ref().map(|function| function.id));
        let program = self.0.entry(key).or_insert_with(|| Program {
            function: call.function.as_ref().map(Arc::downgrade),
            shader: compile(device, call),
            pipelines: FxHashMap::default(),
        });
        let shader = program.shader.as_ref().map_err(Clone::clone)?.rid();
        let rid = match (program.pipelines.entry(targets), targets) {
            (Entry::Occupied(known), _) => *known.get(),
            (Entry::Vacant(new), None) => *new.insert(device.compute_pipeline_create(shader)),
            (Entry::Vacant(new), Some(targets)) => *new.insert(render_pipeline(device, shader, targets)),
        };
        Ok(Pipeline { shader, rid: created(rid, call.shader.name)? })
    }
}

fn compile(device: &mut RenderingDevice, call: &Call) -> Result<DeviceRid> {
    let mut stages = RdShaderSpirv::new_gd();
    for (stage, words) in spirv::translate(call)? {
        let stage = match stage {
            naga::ShaderStage::Vertex => rd::ShaderStage::VERTEX,
            naga::ShaderStage::Fragment => rd::ShaderStage::FRAGMENT,
            _ => rd::ShaderStage::COMPUTE,
        };
        stages.set_stage_bytecode(stage, &PackedByteArray::from(bytemuck::cast_slice::<_, u8>(&words)));
    }
    let name = format!("Mizzle {}", call.shader.name);
    DeviceRid::new(device.shader_create_from_spirv_ex(&stages).name(&name).done(), &name)
}

fn render_pipeline(device: &mut RenderingDevice, shader: Rid, targets: Attachments) -> Rid {
    let mut multisample = RdPipelineMultisampleState::new_gd();
    multisample.set_sample_count(targets.samples);
    let mut depth = RdPipelineDepthStencilState::new_gd();
    if let Some(DepthTest { reversed, write }) = targets.depth {
        depth.set_enable_depth_test(true);
        depth.set_enable_depth_write(write);
        let nearer = if reversed { CompareOperator::GREATER_OR_EQUAL } else { CompareOperator::LESS_OR_EQUAL };
        depth.set_depth_compare_operator(nearer);
    }
    let mut blend = RdPipelineColorBlendState::new_gd();
    blend.set_attachments(&Array::from(&[blend_state(targets.blending)]));
    let (raster, no_vertices) = (RdPipelineRasterizationState::new_gd(), RenderingDevice::INVALID_FORMAT_ID.into());
    let primitive = RenderPrimitive::TRIANGLES;
    device.render_pipeline_create(shader, targets.format, no_vertices, primitive, &raster, &multisample, &depth, &blend)
}

fn blend_state(blending: Blending) -> Gd<RdPipelineColorBlendStateAttachment> {
    let (over, sum) = ([BlendFactor::ONE, BlendFactor::ONE_MINUS_SRC_ALPHA], [BlendFactor::ONE; 2]);
    let mut state = RdPipelineColorBlendStateAttachment::new_gd();
    let (color, alpha) = match blending {
        Blending::Replace => return state,
        Blending::Over => (over, over),
        Blending::Multiply => ([BlendFactor::DST_COLOR, BlendFactor::ZERO], over),
        Blending::Add => (sum, sum),
    };
    state.set_enable_blend(true);
    state.set_src_color_blend_factor(color[0]);
    state.set_dst_color_blend_factor(color[1]);
    state.set_src_alpha_blend_factor(alpha[0]);
    state.set_dst_alpha_blend_factor(alpha[1]);
    state
}
