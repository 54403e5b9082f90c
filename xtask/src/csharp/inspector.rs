//! Classes that Unity stores and shows in its inspector, one for each struct of settings.
//!
//! A field's comment is its tooltip, and a short range in the comment its slider. Its name is stored in users' assets.

use std::collections::BTreeMap;

use anyhow::Result;
use cbindgen::ir::{Field, PrimitiveType, Struct, Type};
use regex_lite::Regex;

use super::abi::{Abi, block, file, is_bool, is_handle, member_name, prose, struct_name, summary, variable_name};

/// The structs with settings, beside the looks, and those of their fields that the package sets itself.
const DESCRIPTORS: [(&str, &[&str]); 3] = [
    ("ActorDesc", &["layers", "look", "basis", "container"]),
    ("LensDesc", &["upside_down"]),
    ("ViewDesc", &["layer_mask"]),
];

/// The widest range that a slider can set finely enough.
const SLIDER_SPAN: f32 = 10.0;

pub fn generate(abi: &Abi) -> Result<String> {
    // "0 to 4", "0, for none, to 8" or "From rough, 0, to polished, 1".
    let range = Regex::new(r"(-?\d+(?:\.\d+)?)(?:,[^.;\d]*)? to (?:[^.;\d]*, )?(-?\d+(?:\.\d+)?)[.;,]")?;
    let mut writer = Writer { abi, range, classes: BTreeMap::new() };
    for item in abi.structs().filter(|item| !is_handle(item)) {
        let name = struct_name(item);
        match DESCRIPTORS.iter().find(|(descriptor, _)| *descriptor == name) {
            Some((_, hidden)) => writer.class(item, hidden)?,
            None if name.ends_with("Look") => writer.class(item, &[])?,
            None => continue,
        };
    }
    Ok(file(&["System", "UnityEngine"], &writer.classes.into_values().collect::<Vec<_>>()))
}

struct Writer<'a> {
    abi: &'a Abi<'a>,
    range: Regex,
    classes: BTreeMap<String, String>,
}

/// How a field is stored: its type, and the expressions that convert it, in which `$` is the value.
struct Stored {
    ty: String,
    read: String,
    write: String,
}

impl Writer<'_> {
    fn class(&mut self, item: &Struct, hidden: &[&str]) -> Result<String> {
        let native = struct_name(item);
        let name = format!("{}Settings", native.trim_end_matches("Look").trim_end_matches("Desc"));
        let (mut members, mut reads, mut writes) = (Vec::new(), String::new(), String::new());
        for field in item.fields.iter().filter(|field| field.name != "size" && !hidden.contains(&field.name.as_str())) {
            let Some(Stored { ty, read, write }) = self.stored(field)? else { continue };
            let (own, theirs) = (variable_name(&field.name), format!("native.{}", member_name(&field.name)));
            let attributes = self.attributes(field, &ty);
            members.push(format!("{}\n[{attributes}]\npublic {ty} {own};", summary(&field.documentation)));
            reads += &format!("this.{own} = {};\n", read.replace('$', &theirs));
            writes += &format!("{theirs} = {};\n", write.replace('$', &format!("this.{own}")).replace('#', &theirs));
        }
        if self.abi.init_function(item).is_some() {
            let defaults = format!("if (Library.IsPresent)\n    Read({native}.Default);");
            let summary = "/// <summary>Starts with the library's defaults.</summary>";
            members.push(block(&format!("{summary}\npublic {name}()"), &[defaults]));
        }
        members.push(block(&format!("internal {name} Read(in {native} native)"), &[reads + "return this;"]));
        let header = format!("internal {native} Write({native} native, TextureCache textures)");
        members.push(block(&header, &[writes + "return native;"]));
        let header = format!("{}\n[Serializable]\npublic sealed class {name}", summary(&item.documentation));
        self.classes.insert(name.clone(), block(&header, &members));
        Ok(name)
    }

    /// None for a field that an asset cannot hold. In an expression that writes, `#` is the field's value so far.
    fn stored(&mut self, field: &Field) -> Result<Option<Stored>> {
        let stored =
            |ty: &str, read: &str, write: &str| Stored { ty: ty.into(), read: read.into(), write: write.into() };
        let (ty, text) = (self.abi.type_name(&field.ty)?, prose(&field.documentation));
        let is_color = field.name.ends_with("color") || field.name.ends_with("tint") || text.contains("inear colour");
        Ok(Some(match ty.as_str() {
            _ if is_bool(&field.ty) => stored("bool", "$", "$"),
            "uint" if field.name.ends_with("downsample") => {
                let choice = if text.contains(" 0,") { "AutomaticDownsample" } else { "Downsample" };
                stored(choice, &format!("({choice})$"), "(uint)$")
            }
            "Float3" if is_glow(field) => stored("Color", "new Color($.X, $.Y, $.Z, 1)", "$.Rgb()"),
            "Float3" if is_color => stored("Color", "$.ToColor()", "$.ToLinear3()"),
            "Float4" if is_color => stored("Color", "$.ToColor()", "$.ToLinear4()"),
            "Float2" | "Float3" | "Float4" => stored(&ty.replace("Float", "Vector"), "$.ToVector()", "$.ToFloats()"),
            "TextureId" => stored("Texture", "null", &format!("textures.Get($, {})", pixel_kind(field, &text))),
            _ if self.abi.is_enum(&field.ty) => stored(&ty, "$", "$"),
            _ => match (&field.ty, self.abi.find_struct(&field.ty)) {
                (Type::Primitive(PrimitiveType::Float | PrimitiveType::Integer { .. }), _) => stored(&ty, "$", "$"),
                (_, Some(inner)) if !is_handle(inner) => {
                    let class = self.class(inner, &[])?;
                    stored(&class, &format!("new {class}().Read($)"), "$.Write(#, textures)")
                }
                _ => return Ok(None),
            },
        }))
    }

    fn attributes(&self, field: &Field, ty: &str) -> String {
        let text = prose(&field.documentation).replace('`', "");
        let tooltip = format!("Tooltip(\"{}\")", text.replace('\\', "\\\\").replace('"', "\\\""));
        if ty == "Color" && matches!(self.abi.array(&field.ty), Ok(Some((_, 3)))) {
            return format!("{tooltip}, ColorUsage(false, {})", is_glow(field));
        }
        let ends = self.range.captures(&text).filter(|_| ty == "float");
        match ends.and_then(|ends| ends[1].parse::<f32>().ok().zip(ends[2].parse::<f32>().ok())) {
            Some((low, high)) if high - low <= SLIDER_SPAN => format!("{tooltip}, Range({low}f, {high}f)"),
            Some((low, _)) => format!("{tooltip}, Min({low}f)"),
            None => tooltip,
        }
    }
}

/// Unity's HDR colours are linear.
fn is_glow(field: &Field) -> bool {
    field.name.ends_with("emission")
}

fn pixel_kind(field: &Field, text: &str) -> &'static str {
    if field.name.contains("normal") || text.contains("as data") { "PixelKind.Data" } else { "textures.ColorKind" }
}
