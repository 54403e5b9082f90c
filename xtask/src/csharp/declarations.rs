//! The C ABI in C#. Every type is blittable, so no runtime marshals anything.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use cbindgen::ir::{Enum, Field, Function, PrimitiveType, Struct, Type};
use heck::ToUpperCamelCase;

use super::abi::{
    Abi, block, class_name, file, is_bool, is_handle, literal, member_name, struct_name, summary, variable_name,
};

const USINGS: [&str; 2] = ["System", "System.Runtime.InteropServices"];
const SEQUENTIAL: &str = "[StructLayout(LayoutKind.Sequential)]";

pub fn functions(abi: &Abi) -> Result<String> {
    let mut members = Vec::new();
    for constant in abi.0.constants.iter().filter(|constant| matches!(constant.ty, Type::Primitive(_))) {
        let (ty, name) = (abi.type_name(&constant.ty)?.replace("UIntPtr", "int"), member_name(&constant.export_name));
        let (summary, value) = (summary(&constant.documentation), literal(&constant.value)?);
        members.push(format!("{summary}\npublic const {ty} {name} = ({ty}){value};"));
    }
    for function in abi.functions() {
        members.push(import(abi, function)?);
    }
    let header = "/// <summary>The constants and functions of mizzle.h.</summary>\npublic static unsafe class Native";
    Ok(file(&USINGS, &[block(header, &members)]))
}

fn import(abi: &Abi, function: &Function) -> Result<String> {
    let entry = function.path.name();
    let mut parameters = Vec::new();
    for argument in &function.args {
        let name = argument.name.as_ref().with_context(|| format!("{entry} has an argument without a name"))?;
        parameters.push(format!("{} {}", abi.type_name(&argument.ty)?, variable_name(name)));
    }
    let name = if entry == "mizzle_abi_version" { "LoadedAbiVersion".into() } else { member_name(entry) };
    Ok(format!(
        "{}\n[DllImport(\"mizzle\", EntryPoint = \"{entry}\", CallingConvention = CallingConvention.Cdecl)]\n\
         public static extern {} {name}({});",
        summary(&function.documentation),
        abi.type_name(&function.ret)?,
        parameters.join(", ")
    ))
}

pub fn types(abi: &Abi) -> Result<String> {
    let mut types = abi.enums().map(enumeration).collect::<Result<Vec<_>>>()?;
    let mut arrays = BTreeMap::new();
    for item in abi.structs() {
        types.push(if is_handle(item) { handle(item) } else { structure(abi, item)? });
        for mut ty in item.fields.iter().map(|field| &field.ty).filter(|ty| !is_text(ty)) {
            while let Some((element, length)) = abi.array(ty)? {
                let name = abi.type_name(ty)?;
                arrays.insert(name.clone(), array(abi, &name, element, length)?);
                ty = element;
            }
        }
    }
    types.extend(arrays.into_values());
    Ok(file(&USINGS, &types))
}

fn enumeration(item: &Enum) -> Result<String> {
    let prefix = item.export_name.to_uppercase();
    let mut members = Vec::new();
    for variant in &item.variants {
        let name = variant.export_name.to_upper_camel_case().split_off(prefix.len());
        let value = variant.discriminant.as_ref().map(literal).transpose()?.map(|value| format!(" = {value}"));
        members.push(format!("{}\n{name}{},", summary(&variant.documentation), value.unwrap_or_default()));
    }
    Ok(block(&format!("{}\npublic enum {}", summary(&item.documentation), class_name(&item.export_name)), &members))
}

fn handle(item: &Struct) -> String {
    let name = struct_name(item);
    let members = [
        "/// <summary>A number that no other handle has had.</summary>\npublic readonly ulong Id;".into(),
        format!("/// <summary>Names the handle with this number.</summary>\npublic {name}(ulong id) => Id = id;"),
    ];
    block(&format!("{}\n{SEQUENTIAL}\npublic readonly struct {name}", summary(&item.documentation)), &members)
}

fn structure(abi: &Abi, item: &Struct) -> Result<String> {
    let name = struct_name(item);
    let mut members = item.fields.iter().map(|field| member(abi, field)).collect::<Result<Vec<_>>>()?;
    if let Some(init) = abi.init_function(item) {
        let call = format!("Native.{}(&value, (UIntPtr)sizeof({name}))", member_name(init.path.name()));
        let getter = block("get", &[format!("{name} value;\nMizzleException.Check({call});\nreturn value;")]);
        let summary = "/// <summary>The library's defaults. Start from these, and set what differs.</summary>";
        members.push(block(&format!("{summary}\npublic static {name} Default"), &[getter]));
    }
    Ok(block(&format!("{}\n{SEQUENTIAL}\npublic unsafe partial struct {name}", summary(&item.documentation)), &members))
}

fn is_text(ty: &Type) -> bool {
    matches!(ty, Type::Array(element, _) if **element == Type::Primitive(PrimitiveType::Char))
}

fn member(abi: &Abi, field: &Field) -> Result<String> {
    let (summary, name, hidden) = (summary(&field.documentation), member_name(&field.name), variable_name(&field.name));
    Ok(match abi.array(&field.ty)? {
        Some((_, length)) if is_text(&field.ty) => format!(
            "private fixed byte {hidden}[{length}];\n{summary}\n\
             public string {name} {{ get {{ fixed (byte* text = {hidden}) return Utf8.Read(text); }} }}"
        ),
        _ if is_bool(&field.ty) => format!(
            "private byte {hidden};\n{summary}\n\
             public bool {name} {{ readonly get => {hidden} != 0; set => {hidden} = value ? (byte)1 : (byte)0; }}"
        ),
        _ => format!("{summary}\npublic {} {name};", abi.type_name(&field.ty)?),
    })
}

/// An array that lies inside a struct, and that safe code can index.
fn array(abi: &Abi, name: &str, element: &Type, length: usize) -> Result<String> {
    let ty = abi.type_name(element)?;
    let mut members = Vec::new();
    if matches!(element, Type::Primitive(_)) && (2..=4).contains(&length) {
        let (fields, values) = (&["X", "Y", "Z", "W"][..length], &["x", "y", "z", "w"][..length]);
        members.push(format!("/// <summary>A component.</summary>\npublic {ty} {};", fields.join(", ")));
        let parameters = values.join(&format!(", {ty} "));
        let assignment = format!("({}) = ({})", fields.join(", "), values.join(", "));
        members.push(format!(
            "/// <summary>Sets every component.</summary>\npublic {name}({ty} {parameters}) => {assignment};"
        ));
    } else {
        let fields: Vec<_> = (0..length).map(|index| format!("e{index}")).collect();
        let lines: Vec<_> = fields.chunks(16).map(|chunk| format!("private {ty} {};", chunk.join(", "))).collect();
        members.push(lines.join("\n"));
    }
    members.push(format!("/// <summary>The number of values.</summary>\npublic const int Length = {length};"));
    let place = format!("fixed ({name}* self = &this)");
    let value = format!("new Span<{ty}>(self, Length)[index]");
    let accessors = format!("readonly get {{ {place} return {value}; }}\nset {{ {place} {value} = value; }}");
    members.push(block(&format!("/// <summary>One value.</summary>\npublic {ty} this[int index]"), &[accessors]));
    let summary = format!("/// <summary>{length} values of <see cref=\"{ty}\"/>.</summary>");
    Ok(block(&format!("{summary}\n{SEQUENTIAL}\npublic unsafe struct {name}"), &members))
}

/// A C program that prints the size of each struct, and the offset and size of each field, under their C# names.
pub fn layout_program(abi: &Abi) -> String {
    let mut text = String::from("#include <mizzle.h>\n#include <stdio.h>\nint main(void) {\n");
    for item in abi.structs() {
        let (c, name) = (&item.export_name, struct_name(item));
        text += &format!("printf(\"{name} %zu\\n\", sizeof({c}));\n");
        for Field { name: field, .. } in &item.fields {
            let values = format!("offsetof({c}, {field}), sizeof((({c} *)0)->{field})");
            text += &format!("printf(\"{name}.{} %zu %zu\\n\", {values});\n", member_name(field));
        }
    }
    text + "}\n"
}
