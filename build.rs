//! Links the shaders and declares them to Rust, so that each constant, block and binding is written once, in WGSL.
//!
//! Every file in `shaders/` with an entry point becomes one self-contained module. `src/shaders.rs` includes the
//! result.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use heck::{ToShoutySnakeCase, ToUpperCamelCase};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{AddressSpace, ArraySize, Expression, Handle, ImageClass, ImageDimension, Literal, Module};
use naga::{ScalarKind, ShaderStage, StorageAccess, Type, TypeInner};
use wesl::syntax::{DeclarationKind, GlobalDeclaration, GlobalDeclarationNode, TranslationUnit};
use wesl::{ManglerKind, Wesl};
use wgsl_parse::SyntaxNode;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The one sampler that filters.
const LINEAR: &str = "linear_sampler";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut linker = Wesl::new("shaders");
    linker.set_mangler(ManglerKind::None);
    let mut declarations = Declarations::default();
    for file in files(Path::new("shaders"))? {
        let text = fs::read_to_string(&file)?;
        if !["@compute", "@fragment"].iter().any(|stage| text.contains(stage)) {
            continue;
        }
        let stem = file.strip_prefix("shaders")?.with_extension("");
        let name = stem.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("::");
        for custom in [false, true].into_iter().filter(|custom| !custom || text.contains("@if(CUSTOM)")) {
            linker.set_feature("CUSTOM", custom);
            let linked = linker.compile(&format!("package::{name}").parse()?).unwrap_or_else(|error| panic!("{error}"));
            let source = linked.to_string();
            let module = naga::front::wgsl::parse_str(&source)
                .unwrap_or_else(|error| panic!("{}", error.emit_to_string_with_path(&source, &name)));
            let info = Validator::new(ValidationFlags::all(), Capabilities::default() | Capabilities::IMMEDIATES)
                .validate(&module)
                .unwrap_or_else(|error| panic!("{}", error.emit_to_string_with_path(&source, &name)));
            let name = name.replace("::", "_") + if custom { "_custom" } else { "" };
            fs::write(out.join(format!("{name}.wgsl")), if custom { template(linked.syntax)? } else { source })?;
            declarations.add(&name, &module, &info);
        }
    }
    Ok(fs::write(out.join("shaders.rs"), declarations.finish())?)
}

/// A module without its `shade`, in which only the entry point, the switches and what `custom.wgsl` offers hosts keep
/// their names.
fn template(mut module: TranslationUnit) -> Result<String> {
    let offered: TranslationUnit = fs::read_to_string("shaders/custom.wgsl")?.parse()?;
    let is_offered = |item: &&GlobalDeclarationNode| {
        matches!(***item, GlobalDeclaration::Function(_) | GlobalDeclaration::Struct(_))
    };
    let mut kept: BTreeSet<_> = offered
        .global_declarations
        .iter()
        .filter(is_offered)
        .filter_map(|item| item.ident())
        .map(|name| name.to_string())
        .collect();
    kept.insert("main".into());
    module.global_declarations.retain(|item| item.ident().is_none_or(|name| *name.name() != "shade"));
    for item in &module.global_declarations {
        let is_switch =
            matches!(&**item, GlobalDeclaration::Declaration(declared) if declared.kind == DeclarationKind::Override);
        if let Some(mut name) = item.ident().filter(|name| !is_switch && !kept.contains(&name.to_string())) {
            name.rename(format!("mizzle_{name}"));
        }
    }
    Ok(module.to_string())
}

fn files(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let mut found = BTreeSet::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            found.append(&mut files(&path)?);
        } else {
            found.insert(path);
        }
    }
    Ok(found)
}

#[derive(Default)]
struct Declarations {
    items: BTreeMap<String, String>,
    resources: BTreeSet<String>,
    switches: BTreeSet<String>,
    shaders: Vec<String>,
}

impl Declarations {
    fn declare(&mut self, name: &str, item: String) {
        let known = self.items.entry(name.to_owned()).or_insert_with(|| item.clone());
        assert_eq!(*known, item, "two shaders give {name} different meanings");
    }

    fn add(&mut self, file: &str, module: &Module, info: &ModuleInfo) {
        for (_, constant) in module.constants.iter() {
            let name = constant.name.as_deref().unwrap_or_default();
            match module.global_expressions[constant.init] {
                Expression::Literal(Literal::U32(value)) => {
                    self.declare(name, format!("pub const {name}: u32 = {value};"))
                }
                Expression::Literal(Literal::F32(value)) => {
                    self.declare(name, format!("pub const {name}: f32 = {value:?};"))
                }
                _ => {}
            }
        }
        let switches: Vec<_> = module.overrides.iter().filter_map(|(_, switch)| switch.name.clone()).collect();
        let switch_list: String = switches.iter().map(|name| format!("({name:?}, Switches::{name}),")).collect();
        self.switches.extend(switches);

        let vertex = module.entry_points.iter().position(|entry| entry.stage == ShaderStage::Vertex);
        for (index, entry) in module.entry_points.iter().enumerate().filter(|(index, _)| Some(*index) != vertex) {
            let mut bindings = String::new();
            let mut takes_argument = false;
            for (handle, global) in module.global_variables.iter() {
                let used_by = |entry: usize| !info.get_entry_point(entry)[handle].is_empty();
                if used_by(index) || vertex.is_some_and(used_by) {
                    takes_argument |= global.space == AddressSpace::Immediate;
                    let filtered = info.get_entry_point(index).sampling_set.iter().any(|pair| {
                        pair.image == handle && module.global_variables[pair.sampler].name.as_deref() == Some(LINEAR)
                    });
                    bindings += &self.binding(module, global, filtered).unwrap_or_default();
                }
            }
            // The executor asks no more of a device.
            assert!(bindings.matches("Access::Read").count() <= 16, "{file} binds more than 16 storage buffers");
            assert!(bindings.matches("Access::Store").count() <= 4, "{file} binds more than 4 storage images");
            let name = if entry.name == "main" { file.to_owned() } else { format!("{file}_{}", entry.name) };
            let result = entry.function.result.as_ref();
            let has_color = result.is_some_and(|result| !matches!(result.binding, Some(naga::Binding::BuiltIn(_))));
            let shader = format!(
                "pub static {}: Shader = Shader {{ id: {}, name: {name:?}, entry: {:?}, draws: {}, \
                 has_color: {has_color}, takes_argument: {takes_argument}, source: include_str!(\"{file}.wgsl\"), \
                 bindings: &[{bindings}], switches: &[{switch_list}] }};",
                name.to_shouty_snake_case(),
                self.shaders.len(),
                entry.name,
                vertex.is_some(),
            );
            self.shaders.push(format!("&{}, ", name.to_shouty_snake_case()));
            self.declare(&name, shader);
        }
    }

    fn binding(&mut self, module: &Module, global: &naga::GlobalVariable, filtered: bool) -> Option<String> {
        let number = global.binding?.binding;
        let resource = global.name.as_ref()?.to_upper_camel_case();
        let kind = match (global.space, &module.types[global.ty].inner) {
            (AddressSpace::Uniform, _) => "Uniform".into(),
            (AddressSpace::Storage { access }, _) if access.contains(StorageAccess::STORE) => "ReadWrite".into(),
            (AddressSpace::Storage { .. }, _) => "Read".into(),
            (_, TypeInner::Image { class: ImageClass::Storage { format, .. }, .. }) => {
                format!("Store(Format::{format:?})")
            }
            (_, TypeInner::Image { class: ImageClass::Sampled { multi: true, .. }, .. }) => "Multisampled".into(),
            (_, TypeInner::Image { dim: ImageDimension::Cube, .. }) => "Cube".into(),
            (_, TypeInner::Image { .. }) => format!("Image {{ filtered: {filtered} }}"),
            _ => format!("Sampler {{ linear: {} }}", global.name.as_deref() == Some(LINEAR)),
        };
        let mut least_size = 0;
        if global.space != AddressSpace::Handle {
            self.rust_type(module, global.ty);
            least_size = module.types[global.ty].inner.size(module.to_ctx());
        }
        self.resources.insert(resource.clone());
        Some(format!(
            "Binding {{ number: {number}, resource: Resource::{resource}, access: Access::{kind}, \
             least_size: {least_size} }},"
        ))
    }

    /// Names the Rust type with the same layout, and declares it if it is a struct.
    fn rust_type(&mut self, module: &Module, handle: Handle<Type>) -> String {
        let scalar = |kind| match kind {
            ScalarKind::Float => "f32",
            ScalarKind::Sint => "i32",
            _ => "u32",
        };
        match &module.types[handle].inner {
            TypeInner::Scalar(value) | TypeInner::Atomic(value) => scalar(value.kind).into(),
            TypeInner::Vector { size, scalar: value } => format!("[{}; {}]", scalar(value.kind), *size as u8),
            TypeInner::Matrix { columns, .. } => format!("[[f32; 4]; {}]", *columns as u8),
            TypeInner::Array { base, size, stride } => {
                let padded = module.types[*base].inner.size(module.to_ctx()) != *stride;
                let element = if padded { "[f32; 4]".into() } else { self.rust_type(module, *base) };
                format!("[{element}; {}]", if let ArraySize::Constant(count) = size { count.get() } else { 0 })
            }
            TypeInner::Struct { members, span } => {
                let name = module.types[handle].name.clone().unwrap_or_default();
                let ends = members.iter().skip(1).map(|member| member.offset).chain([*span]);
                let mut fields = String::new();
                for (member, end) in members.iter().zip(ends) {
                    let field = member.name.as_deref().unwrap_or_default();
                    fields += &format!("pub {field}: {}, ", self.rust_type(module, member.ty));
                    let gap = end - member.offset - module.types[member.ty].inner.size(module.to_ctx());
                    if gap > 0 {
                        fields += &format!("pub after_{field}: [u8; {gap}], ");
                    }
                }
                let derives = "Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable";
                self.declare(&name, format!("#[repr(C)] #[derive({derives})] pub struct {name} {{ {fields} }}"));
                name
            }
            other => panic!("a buffer holds {other:?}, which has no Rust type"),
        }
    }

    fn finish(self) -> String {
        let resources: String = self.resources.iter().map(|name| format!("{name}, ")).collect();
        let switches: String = self
            .switches
            .iter()
            .enumerate()
            .map(|(bit, name)| format!("pub const {name}: Self = Self(1 << {bit}); "))
            .collect();
        let items: Vec<_> = self.items.into_values().collect();
        format!(
            "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)] pub enum Resource {{ {resources} }}\n\
             impl Switches {{ {switches} }}\npub static ALL: &[&Shader] = &[{}];\n{}\n",
            self.shaders.concat(),
            items.join("\n")
        )
    }
}
