//! Translates a plan's WGSL to the SPIR-V that Godot takes: one module a stage, whose entry point is `main`.

use std::borrow::Cow;

use mizzle::plan::Call;
use mizzle::shaders::Access;
use mizzle::{Error, Result};
use naga::back::pipeline_constants::process_overrides;
use naga::back::spv;
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{AddressSpace, Module, ShaderStage, StorageAccess};
use spirv::{Decoration, Op, StorageClass};

use super::resources::is_uniform;

/// Godot wants exactly as many bytes of push constants as it reflects, and some versions round that up to this.
pub const PUSH_BYTES: u32 = 16;

/// The words of each of a call's stages.
pub fn translate(call: &Call) -> Result<Vec<(ShaderStage, Vec<u32>)>> {
    let shader = call.shader;
    let fault = |error: &dyn std::fmt::Debug| Error::Internal(format!("{} is not valid: {error:?}", shader.name));
    let text = call.function.as_ref().map_or(Cow::from(shader.source), |function| function.link(shader).into());
    let mut module = naga::front::wgsl::parse_str(&text).map_err(|error| fault(&error))?;
    demote_uniforms(&mut module, call);
    let info = Validator::new(ValidationFlags::all(), Capabilities::default() | Capabilities::IMMEDIATES)
        .validate(&module)
        .map_err(|error| fault(&error))?;

    let switches = shader.switches.iter().map(|&(name, on)| (name.into(), call.switches.has(on).into())).collect();
    let translate = |(stage, entry): (ShaderStage, &str)| {
        let (mut module, info) =
            process_overrides(&module, &info, Some((stage, entry)), &switches).map_err(|error| fault(&error))?;
        for point in &mut module.to_mut().entry_points {
            point.name = if point.name == entry { "main" } else { "unused" }.into();
        }
        let chosen = spv::PipelineOptions { shader_stage: stage, entry_point: "main".into() };
        let mut words = spv::write_vec(&module, &info, &options(), Some(&chosen)).map_err(|error| fault(&error))?;
        pad_push_constants(&mut words);
        Ok((stage, words))
    };
    if shader.draws {
        [(ShaderStage::Vertex, "vertex"), (ShaderStage::Fragment, shader.entry)].into_iter().map(translate).collect()
    } else {
        Ok(vec![translate((ShaderStage::Compute, shader.entry))?])
    }
}

fn options() -> spv::Options<'static> {
    // Checks on buffers would need their lengths, which Godot's optimiser of SPIR-V does not know of. Shaders check
    // their own.
    let (index, image_load) = (BoundsCheckPolicy::Restrict, BoundsCheckPolicy::Restrict);
    spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::ADJUST_COORDINATE_SPACE | spv::WriterFlags::CLAMP_FRAG_DEPTH,
        bounds_check_policies: BoundsCheckPolicies { index, image_load, ..Default::default() },
        force_loop_bounding: false,
        ..Default::default()
    }
}

/// Has the shader read as storage each uniform that is kept in a storage buffer.
fn demote_uniforms(module: &mut Module, call: &Call) {
    for binding in call.shader.bindings.iter().filter(|it| it.access == Access::Uniform && !is_uniform(it.resource)) {
        for (_, global) in module.global_variables.iter_mut() {
            if global.space == AddressSpace::Uniform && global.binding.is_some_and(|it| it.binding == binding.number) {
                global.space = AddressSpace::Storage { access: StorageAccess::LOAD };
            }
        }
    }
}

/// Gives the block around the one `u32` a second member, which ends at [`PUSH_BYTES`].
fn pad_push_constants(words: &mut Vec<u32>) {
    const HEADER: usize = 5;
    let head = |op: Op, length: u32| length << 16 | op as u32;
    let next = |&at: &usize| Some(at + (words[at] >> 16) as usize).filter(|&next| next < words.len());
    let starts: Vec<_> = std::iter::successors(Some(HEADER), next).collect();
    let find = |first: u32, operand: usize, value: u32| {
        starts.iter().copied().find(|&at| words[at] == first && words[at + operand] == value)
    };
    let pointers = starts.iter().filter(|&&at| words[at] == head(Op::TypePointer, 4));
    let pushed = pointers.filter(|&&at| words[at + 2] == StorageClass::PushConstant as u32);
    let Some(block) = pushed.filter_map(|&at| find(head(Op::TypeStruct, 3), 1, words[at + 3])).next() else { return };
    let (id, member) = (words[block + 1], words[block + 2]);
    let offset = find(head(Op::MemberDecorate, 5), 1, id).expect("a block's member has an offset");
    words.splice(block..block + 3, [head(Op::TypeStruct, 4), id, member, member]);
    words.splice(offset..offset, [head(Op::MemberDecorate, 5), id, 1, Decoration::Offset as u32, PUSH_BYTES - 4]);
}
