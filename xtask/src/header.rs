//! The generated files: the C header and the C# declarations, from the library's source, and the shader includes.

use anyhow::{Context, Result, anyhow, ensure};

use crate::{Project, csharp, includes, upm};

pub const PATH: &str = "include/mizzle.h";

pub fn read_library(project: &Project) -> Result<cbindgen::Bindings> {
    let root = project.shell.current_dir();
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).map_err(|message| anyhow!(message))?;
    let bindings = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate();
    bindings.context("cbindgen could not read the library")
}

/// Each file's path and text.
fn generate(project: &Project) -> Result<Vec<(&'static str, String)>> {
    let (bindings, mut text) = (read_library(project)?, Vec::new());
    bindings.write(&mut text);
    let header = [(PATH, String::from_utf8(text)?)];
    Ok(header.into_iter().chain(includes::generate(project)?).chain(csharp::generate(&bindings)?).collect())
}

pub fn write(project: &Project) -> Result<()> {
    for (path, text) in generate(project)? {
        project.shell.write_file(path, text)?;
        println!("Wrote {path}");
    }
    upm::add_metas(project)
}

pub fn check_current(project: &Project) -> Result<()> {
    for (path, text) in generate(project)? {
        ensure!(project.shell.read_file(path)? == text, "{path} is out of date; run `cargo xtask header`");
    }
    Ok(())
}
