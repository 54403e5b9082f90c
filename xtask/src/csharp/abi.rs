//! The C ABI as cbindgen read it from the Rust source, and the C# names of its parts.

use anyhow::{Context, Result, bail};
use cbindgen::Bindings;
use cbindgen::ir::{Documentation, Enum, Function, IntKind, ItemContainer, Literal, PrimitiveType, Struct, Type};
use heck::{ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};

/// Names that .NET or Unity has taken, or that the idiomatic layer has for a safer type.
const RENAMED: [(&str, &str); 9] = [
    ("Array", "RawArray"),
    ("Buffer", "DeviceBuffer"),
    ("Camera", "CameraDesc"),
    ("Image", "ImageDesc"),
    ("Light", "LightDesc"),
    ("Particles", "RawParticles"),
    ("Texture", "TextureMap"),
    ("UnityEvent", "PluginEvent"),
    ("Vulkan", "VulkanDevice"),
];

const KEYWORDS: [&str; 8] = ["base", "checked", "default", "event", "fixed", "object", "params", "string"];

pub struct Abi<'a>(pub &'a Bindings);

impl Abi<'_> {
    pub fn structs(&self) -> impl Iterator<Item = &Struct> {
        self.0.items.iter().filter_map(|item| if let ItemContainer::Struct(item) = item { Some(item) } else { None })
    }

    pub fn enums(&self) -> impl Iterator<Item = &Enum> {
        self.0.items.iter().filter_map(|item| if let ItemContainer::Enum(item) = item { Some(item) } else { None })
    }

    /// Unity calls its own two exports, so only those with Mizzle's prefix count.
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.0.functions.iter().filter(|function| function.path.name().starts_with("mizzle_"))
    }

    pub fn find_struct(&self, ty: &Type) -> Option<&Struct> {
        let Type::Path(path) = ty else { return None };
        self.structs().find(|item| item.export_name == path.export_name())
    }

    pub fn find_handle(&self, ty: &Type) -> Option<&Struct> {
        self.find_struct(ty).filter(|item| is_handle(item))
    }

    pub fn is_enum(&self, ty: &Type) -> bool {
        matches!(ty, Type::Path(path) if self.enums().any(|item| item.export_name == path.export_name()))
    }

    /// The function that fills a struct with its defaults.
    pub fn init_function(&self, item: &Struct) -> Option<&Function> {
        self.functions().filter(|function| function.path.name().ends_with("_init")).find(|function| {
            let filled = function.args.first().and_then(|argument| pointee(&argument.ty));
            filled.and_then(|(ty, _)| self.find_struct(ty)).is_some_and(|filled| filled.export_name == item.export_name)
        })
    }

    /// An array's element and length.
    pub fn array<'t>(&self, ty: &'t Type) -> Result<Option<(&'t Type, usize)>> {
        let Type::Array(element, length) = ty else { return Ok(None) };
        let constant = self.0.constants.iter().find(|constant| constant.export_name == length.as_str());
        let digits = constant.map_or(Ok(length.as_str().into()), |constant| literal(&constant.value))?;
        Ok(Some((element, digits.parse().with_context(|| format!("{digits} is no length of an array"))?)))
    }

    pub fn type_name(&self, ty: &Type) -> Result<String> {
        Ok(match ty {
            Type::Primitive(primitive) => primitive_name(primitive)?.into(),
            Type::FuncPtr { .. } => "IntPtr".into(),
            Type::Ptr { ty, .. } => match &**ty {
                Type::Path(path) if path.export_name() == "VkPhysicalDeviceFeatures" => "IntPtr".into(),
                ty => format!("{}*", self.type_name(ty)?),
            },
            Type::Array(..) => {
                let (element, length) = self.array(ty)?.context("not an array")?;
                let joint = if matches!(element, Type::Primitive(_)) { "" } else { "Array" };
                format!("{}{joint}{length}", self.type_name(element)?.to_upper_camel_case())
            }
            Type::Path(path) => {
                let name = path.export_name();
                let alias = self.0.items.iter().find_map(|item| match item {
                    ItemContainer::Typedef(alias) if alias.export_name == name => Some(&alias.aliased),
                    _ => None,
                });
                match (self.find_struct(ty), alias) {
                    (Some(item), _) => struct_name(item),
                    (_, Some(aliased)) => self.type_name(aliased)?,
                    _ if self.is_enum(ty) => class_name(name),
                    _ => vulkan_type(name)?.into(),
                }
            }
        })
    }
}

fn primitive_name(primitive: &PrimitiveType) -> Result<&'static str> {
    use {IntKind::*, PrimitiveType::*};
    Ok(match primitive {
        Void => "void",
        // A C# bool is marshalled as four bytes.
        Bool | Char | UChar => "byte",
        Float => "float",
        Double => "double",
        Integer { signed, kind, .. } => {
            let names = match kind {
                B8 => ["byte", "sbyte"],
                B16 | Short => ["ushort", "short"],
                B32 | Int => ["uint", "int"],
                B64 | LongLong => ["ulong", "long"],
                Size | SizeT => ["UIntPtr", "IntPtr"],
                Long => bail!("c_long differs between platforms; use a type of fixed width"),
            };
            names[usize::from(*signed)]
        }
        other => bail!("{other:?} has no C# type"),
    })
}

fn vulkan_type(name: &str) -> Result<&'static str> {
    Ok(match name {
        "VkInstance" | "VkPhysicalDevice" | "VkDevice" | "VkQueue" | "VkCommandBuffer" => "IntPtr",
        "VkImage" | "VkPipelineCache" | "VkBuffer" | "VkDeviceSize" => "ulong",
        "VkFormat" | "VkImageLayout" => "int",
        _ if name.starts_with("PFN_") => "IntPtr",
        _ if name.ends_with("Flags") => "uint",
        _ => bail!("{name} has no C# type; add it to vulkan_type in xtask/src/csharp/abi.rs"),
    })
}

pub fn literal(value: &Literal) -> Result<String> {
    Ok(match value {
        Literal::Expr(text) => text.clone(),
        Literal::BinOp { left, op, right } => format!("({} {op} {})", literal(left)?, literal(right)?),
        other => bail!("{other:?} has no C# value"),
    })
}

/// What a pointer points to, and whether that is constant.
pub fn pointee(ty: &Type) -> Option<(&Type, bool)> {
    if let Type::Ptr { ty, is_const, .. } = ty { Some((ty, *is_const)) } else { None }
}

pub fn is_bool(ty: &Type) -> bool {
    *ty == Type::Primitive(PrimitiveType::Bool)
}

pub fn is_handle(item: &Struct) -> bool {
    matches!(&item.fields[..], [field] if field.name == "id")
}

pub fn class_name(c_name: &str) -> String {
    let name = c_name.trim_start_matches("Mizzle");
    RENAMED.iter().find(|(taken, _)| *taken == name).map_or(name, |(_, free)| free).into()
}

pub fn struct_name(item: &Struct) -> String {
    if is_handle(item) { format!("{}Id", &item.export_name["Mizzle".len()..]) } else { class_name(&item.export_name) }
}

/// A struct's name as the names of functions hold it.
pub fn noun(item: &Struct) -> String {
    item.export_name["Mizzle".len()..].to_snake_case()
}

pub fn member_name(c_name: &str) -> String {
    c_name.trim_start_matches("mizzle_").trim_start_matches("MIZZLE_").to_upper_camel_case()
}

pub fn variable_name(c_name: &str) -> String {
    let name = c_name.to_lower_camel_case();
    if KEYWORDS.contains(&name.as_str()) { format!("@{name}") } else { name }
}

/// A comment as one line.
pub fn prose(documentation: &Documentation) -> String {
    documentation.doc_comment.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ")
}

/// A comment as XML documentation.
pub fn summary(documentation: &Documentation) -> String {
    let escaped = documentation.doc_comment.join("\n").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let code = |(index, part): (usize, &str)| if index % 2 == 1 { format!("<c>{part}</c>") } else { part.into() };
    let text: String = escaped.split('`').enumerate().map(code).collect();
    if text.contains('\n') {
        format!("/// <summary>\n///{}\n/// </summary>", text.replace('\n', "\n///"))
    } else {
        format!("/// <summary>{}</summary>", text.trim())
    }
}

/// A header and its members in braces, with an empty line between members.
pub fn block(header: &str, members: &[String]) -> String {
    let indent = |line: &str| if line.is_empty() { "\n".into() } else { format!("    {line}\n") };
    format!("{header}\n{{\n{}}}", members.join("\n\n").lines().map(indent).collect::<String>())
}

pub fn file(usings: &[&str], types: &[String]) -> String {
    let usings: String = usings.iter().map(|name| format!("using {name};\n")).collect();
    let notice = "// <auto-generated>By `cargo xtask header`, from src/. Do not edit.</auto-generated>";
    format!("{notice}\n{usings}\n{}\n", block("namespace Mizzle", types))
}
