//! A class for each kind of handle, with a method that throws for each function that takes a context.
//!
//! `mizzle_lens_splash(context, lens, ...)` becomes `Lens.Splash(...)`, `mizzle_look_create_soft` an overload of
//! `Context.CreateLook`, and a last pointer that is not constant the result. A function of another shape is left to
//! `Native`.

use std::collections::BTreeMap;

use anyhow::Result;
use cbindgen::ir::{Function, FunctionArgument, Struct, Type};

use super::abi::{
    Abi, block, class_name, file, is_bool, is_handle, member_name, noun, pointee, struct_name, summary, variable_name,
};

/// Those that the hand-written part of `Context` calls.
fn is_hand_written(name: &str) -> bool {
    name == "mizzle_commit" || name.ends_with("_destroy")
}

fn is_context(item: &Struct) -> bool {
    item.export_name == "MizzleContext"
}

pub fn generate(abi: &Abi) -> Result<String> {
    let mut methods = BTreeMap::<String, Vec<String>>::new();
    for function in abi.functions().filter(|function| !is_hand_written(function.path.name())) {
        if let Some((class, text)) = method(abi, function)? {
            methods.entry(class).or_default().push(text);
        }
    }
    let classes = abi.structs().filter(|item| is_handle(item)).map(|item| {
        let (name, id) = (class_name(&item.export_name), struct_name(item));
        let methods = methods.remove(&name).unwrap_or_default();
        if is_context(item) {
            return block("public sealed unsafe partial class Context", &methods);
        }
        let destroy = format!("(owner, number) => Native.{}Destroy(owner, new {id}(number))", member_name(&noun(item)));
        let mut members = vec![
            format!("internal {name}(Context context, {id} id)\n    : base(context, id.Id, {destroy}) {{ }}"),
            format!("/// <summary>What descriptors name it by.</summary>\npublic {id} Id => new {id}(Number);"),
        ];
        members.extend(methods);
        let summary = summary(&item.documentation).replace("A handle to a", "A");
        let summary = summary.replace(&format!(" Zero is no {}.", noun(item)), "");
        block(&format!("{summary}\npublic sealed unsafe partial class {name} : Handle"), &members)
    });
    Ok(file(&["System"], &classes.collect::<Vec<_>>()))
}

/// The parts of a method that its arguments give.
#[derive(Default)]
struct Call {
    parameters: Vec<String>,
    arguments: Vec<String>,
    pins: String,
    /// The numbers of the handles that its descriptors name.
    used: Vec<String>,
}

impl Call {
    /// False for an argument that has no safe form.
    fn add(&mut self, abi: &Abi, argument: &FunctionArgument) -> Result<bool> {
        let name = variable_name(argument.name.as_deref().unwrap_or_default());
        let (parameter, passed) = match pointee(&argument.ty) {
            Some((ty, true)) if abi.find_struct(ty).is_some() => {
                let ty_name = abi.type_name(ty)?;
                self.pins += &format!("fixed ({ty_name}* {name}Address = &{name})\n");
                self.find_handles(abi, ty, &name)?;
                (format!("in {ty_name}"), format!("{name}Address"))
            }
            Some(_) => return Ok(false),
            None if is_bool(&argument.ty) => ("bool".into(), format!("{name} ? (byte)1 : (byte)0")),
            None => (abi.type_name(&argument.ty)?, name.clone()),
        };
        self.parameters.push(format!("{parameter} {name}"));
        self.arguments.push(passed);
        Ok(true)
    }

    fn find_handles(&mut self, abi: &Abi, ty: &Type, path: &str) -> Result<()> {
        if abi.find_handle(ty).is_some() {
            self.used.push(format!("{path}.Id"));
        } else if let Some((element, length)) = abi.array(ty)? {
            (0..length).try_for_each(|index| self.find_handles(abi, element, &format!("{path}[{index}]")))?;
        } else if let Some(item) = abi.find_struct(ty) {
            for field in &item.fields {
                self.find_handles(abi, &field.ty, &format!("{path}.{}", member_name(&field.name)))?;
            }
        }
        Ok(())
    }
}

/// The class that a function belongs to, and its method there.
fn method(abi: &Abi, function: &Function) -> Result<Option<(String, String)>> {
    let [context, rest @ ..] = &function.args[..] else { return Ok(None) };
    let Some(context) = abi.find_handle(&context.ty).filter(|item| is_context(item)) else { return Ok(None) };
    let entry = &function.path.name()["mizzle_".len()..];
    let own = rest.first().and_then(|first| abi.find_handle(&first.ty)).filter(|item| entry.starts_with(&noun(item)));
    let class = own.unwrap_or(context);
    let (owner, mut rest) = if own.is_some() { ("Context", &rest[1..]) } else { ("this", rest) };

    let is_sized = rest.last().is_some_and(|last| last.name.as_deref() == Some("size"));
    let output = rest.iter().nth_back(usize::from(is_sized)).and_then(|last| pointee(&last.ty));
    let output = output.filter(|(_, is_const)| !is_const).and_then(|(ty, _)| abi.find_struct(ty));
    let created = output.filter(|item| is_handle(item));
    let mut call = Call { arguments: vec![format!("{owner}.Id")], ..Call::default() };
    call.arguments.extend(own.map(|_| "Id".into()));
    if output.is_some() {
        rest = &rest[..rest.len() - 1 - usize::from(is_sized)];
    }
    for argument in rest {
        if !call.add(abi, argument)? {
            return Ok(None);
        }
    }

    let verb = entry.strip_prefix(&format!("{}_", noun(created.unwrap_or(class)))).unwrap_or(entry);
    let is_update = own.is_some() && verb.starts_with("update");
    let name = match created {
        Some(item) if call.parameters.is_empty() => member_name(&format!("{verb}_{}", noun(item))),
        Some(item) => member_name(&format!("create_{}", noun(item))),
        None if is_update => "Update".into(),
        None => member_name(verb),
    };

    let mut body = String::new();
    if let Some(ty) = output.map(struct_name) {
        body += &format!("{ty} result;\n");
        call.arguments.push("&result".into());
        call.arguments.extend(is_sized.then(|| format!("(UIntPtr)sizeof({ty})")));
    }
    let indent = if call.pins.is_empty() { "" } else { "    " };
    let (native, arguments) = (member_name(entry), call.arguments.join(", "));
    body += &format!("{}{indent}MizzleException.Check(Native.{native}({arguments}));\n", call.pins);

    let used = match &call.used[..] {
        [] => "default".into(),
        used => format!("stackalloc ulong[] {{ {} }}", used.join(", ")),
    };
    if let Some(item) = created {
        let class = class_name(&item.export_name);
        body += &format!("var made = new {class}({owner}, result);\nmade.Use(\"Update\", {used});\nreturn made;");
    } else {
        if own.is_some() && (is_update || !call.used.is_empty()) {
            body += &format!("Use(\"{name}\", {used});\n");
        }
        body += if output.is_some() { "return result;" } else { "" };
    }
    let result = created.map(|item| class_name(&item.export_name)).or(output.map(struct_name));
    let signature = format!("public {} {name}({})", result.as_deref().unwrap_or("void"), call.parameters.join(", "));
    let header = format!("{}\n{signature}", summary(&function.documentation));
    Ok(Some((class_name(&class.export_name), block(&header, &[body]))))
}
