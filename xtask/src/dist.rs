//! Writes the packages that users of an engine install.

use anyhow::Result;

use crate::{Project, build_library, godot, sdk, upm, windows};

pub fn run(project: &Project) -> Result<()> {
    let directory = project.shell.create_dir(project.target.join("dist"))?;
    build_library(project)?;
    let windows = windows::release_library(project)?;
    let packages = [
        sdk::pack(project, Some(&windows), &directory)?,
        upm::pack(project, project.release("libmizzle.so"), windows, &directory)?,
        godot::zip(project, Some(windows::godot_library(project)?), &directory)?,
    ];
    packages.iter().for_each(|package| println!("Wrote {}", package.display()));
    Ok(())
}
