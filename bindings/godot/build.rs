//! Turns the doc comments of the classes into Godot's class reference, which is where tooltips come from. The `godot`
//! crate can do that too, but it then warns in every exported game.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

#[derive(Default)]
struct Class {
    name: String,
    description: String,
    methods: String,
    members: String,
    constants: String,
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut classes = Vec::new();
    for folder in ["src/nodes", "src/resources"] {
        println!("cargo::rerun-if-changed={folder}");
        for file in fs::read_dir(folder)? {
            read(&fs::read_to_string(file?.path())?, &mut classes);
        }
    }
    let pages: Vec<_> = classes.iter().map(page).collect();
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("reference.rs"), format!("{pages:?}"))?)
}

/// A class is a documented item whose name begins with Mizzle. It has what Godot is told of until the next.
fn read(source: &str, classes: &mut Vec<Class>) {
    let (mut text, mut attributes) = (String::new(), String::new());
    for mut line in source.lines().map(str::trim) {
        if let Some(words) = line.strip_prefix("///") {
            text += if words.is_empty() { "\n" } else { words };
            continue;
        }
        if let Some((attribute, rest)) = line.strip_prefix("#[").and_then(|line| line.rsplit_once(']')) {
            (attributes, line) = (attributes + attribute, rest);
        }
        let mut words = line.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let Some(name) = words.find(|word| !["", "pub", "struct", "fn", "const"].contains(word)) else { continue };
        let (text, attributes) = (markup(&std::mem::take(&mut text)), std::mem::take(&mut attributes));
        match classes.last_mut() {
            _ if text.is_empty() => {}
            _ if name.starts_with("Mizzle") => {
                classes.push(Class { name: name.into(), description: text, ..Class::default() });
            }
            Some(class) if attributes.contains("export") => {
                class.members += &format!(r#"<member name="{name}" type="Variant">{text}</member>"#);
            }
            Some(class) if attributes == "func" => {
                class.methods += &format!(r#"<method name="{name}"><description>{text}</description></method>"#);
            }
            Some(class) if attributes == "constant" => {
                class.constants += &format!(r#"<constant name="{name}" value="0">{text}</constant>"#);
            }
            _ => {}
        }
    }
}

/// BBCode in XML.
fn markup(text: &str) -> String {
    let escaped = text.trim().replace("\n ", "\n").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let parts = escaped.split('`').zip([false, true].into_iter().cycle());
    parts.map(|(part, is_code)| if is_code { format!("[code]{part}[/code]") } else { part.into() }).collect()
}

/// Godot takes the descriptions from it, and the types and values from the class itself.
fn page(Class { name, description, methods, members, constants }: &Class) -> String {
    let brief = description.lines().next().unwrap_or_default();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<class name=\"{name}\"><brief_description>{brief}\
         </brief_description><description>{description}</description><methods>{methods}</methods>\
         <members>{members}</members><constants>{constants}</constants></class>"
    )
}
