//! Writes the packages that users of an engine install.

use anyhow::Result;

use crate::{Project, godot};

pub fn run(project: &Project) -> Result<()> {
    let directory = project.shell.create_dir(project.target.join("dist"))?;
    println!("Wrote {}", godot::zip(project, &directory)?.display());
    Ok(())
}
