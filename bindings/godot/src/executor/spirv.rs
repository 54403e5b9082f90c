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

use super::patches::patch;
use super::resources::is_uniform;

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
        let words = spv::write_vec(&module, &info, &options(), Some(&chosen)).map_err(|error| fault(&error))?;
        Ok((stage, patch(&words)))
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
