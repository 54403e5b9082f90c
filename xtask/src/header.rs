//! The files of `include/`: the C header, which cbindgen generates from the library's source, and the shader includes.

use anyhow::{Context, Result, anyhow, ensure};

use crate::{Project, includes};

pub const PATH: &str = "include/mizzle.h";

fn c_header(project: &Project) -> Result<String> {
    let root = project.shell.current_dir();
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).map_err(|message| anyhow!(message))?;
    let bindings = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate();
    let mut text = Vec::new();
    bindings.context("cbindgen could not read the library")?.write(&mut text);
    Ok(String::from_utf8(text)?)
}

/// Each file's path and text.
fn generate(project: &Project) -> Result<Vec<(&'static str, String)>> {
    Ok([(PATH, c_header(project)?)].into_iter().chain(includes::generate(project)?).collect())
}

pub fn write(project: &Project) -> Result<()> {
    for (path, text) in generate(project)? {
        project.shell.write_file(path, text)?;
        println!("Wrote {path}");
    }
    Ok(())
}

pub fn check_current(project: &Project) -> Result<()> {
    for (path, text) in generate(project)? {
        ensure!(project.shell.read_file(path)? == text, "{path} is out of date; run `cargo xtask header`");
    }
    Ok(())
}
