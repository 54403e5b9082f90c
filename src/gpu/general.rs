//! The general form of a shader reads its switches at run time, so that one pipeline serves for all of them. It is
//! slower, and stands in after a warm-up for a pipeline that has not been built.

use crate::plan::Call;
use crate::shaders::Shader;

/// The argument, and the switches in two words.
pub(super) const IMMEDIATE_BYTES: u32 = 16;

pub(super) fn immediates(call: &Call) -> [u32; 4] {
    let switches = call.switches.bits();
    [call.argument, switches as u32, (switches >> 32) as u32, 0]
}

/// Turns the switches and the argument into variables, which each entry point first sets. It relies on how the linker
/// prints declarations.
pub(super) fn source(shader: &Shader) -> String {
    let (mut text, mut settings) = (shader.source.to_owned(), String::new());
    for (name, switch) in shader.switches {
        text = text.replace(&format!("override {name}:"), &format!("var<private> {name}:"));
        let bit = switch.bits().ilog2();
        settings += &format!("{name} = (mizzle_general[{}] & {}u) != 0u;", 1 + bit / 32, 1u32 << (bit % 32));
    }
    if let Some((name, _)) = text.split_once("var<immediate> ").and_then(|(_, rest)| rest.split_once(':')) {
        settings += &format!("{name} = mizzle_general.x;");
        text = text.replace("var<immediate> ", "var<private> ");
    }
    for entry in [shader.entry, "vertex"] {
        if let Some(body) = text.find(&format!("fn {entry}(")).and_then(|start| Some(start + text[start..].find('{')?))
        {
            text.insert_str(body + 1, &settings);
        }
    }
    text + "\nvar<immediate> mizzle_general: vec4u;\n"
}
