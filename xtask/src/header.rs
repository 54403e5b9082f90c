//! The C header, which cbindgen generates from the library's source.

use anyhow::{Context, Result, anyhow, ensure};

use crate::Project;

pub const PATH: &str = "include/mizzle.h";

fn generate(project: &Project) -> Result<String> {
    let root = project.shell.current_dir();
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).map_err(|message| anyhow!(message))?;
    let bindings = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate();
    let mut text = Vec::new();
    bindings.context("cbindgen could not read the library")?.write(&mut text);
    Ok(String::from_utf8(text)?)
}

pub fn write(project: &Project) -> Result<()> {
    project.shell.write_file(PATH, generate(project)?)?;
    println!("Wrote {PATH}");
    Ok(())
}

pub fn check_current(project: &Project) -> Result<()> {
    ensure!(project.shell.read_file(PATH)? == generate(project)?, "{PATH} is out of date; run `cargo xtask header`");
    Ok(())
}
