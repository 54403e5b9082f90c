//! Writes the packages that users of an engine install.

use anyhow::Result;

use crate::{Project, build_library, godot, upm, windows};

pub fn run(project: &Project) -> Result<()> {
    let directory = project.shell.create_dir(project.target.join("dist"))?;
    println!("Wrote {}", godot::zip(project, &directory)?.display());
    build_library(project)?;
    let (linux, windows) = (project.release("libmizzle.so"), windows::release_library(project)?);
    println!("Wrote {}", upm::pack(project, linux, windows, &directory)?.display());
    Ok(())
}
