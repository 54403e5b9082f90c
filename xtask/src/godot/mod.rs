//! The Godot add-on: its zip, its demo, its tests and its benchmark.

mod addon;
mod bench;
mod engine;
mod output;
mod test;

use anyhow::Result;
use xshell::cmd;

pub use self::addon::zip;
pub use self::bench::bench;
use self::engine::Engine;
pub use self::test::test;
use crate::{Project, setup};

const ROOT: &str = "bindings/godot";
const GDTOOLKIT: &str = "4.5.0";

/// Installs the add-on in the demo project, and runs that.
pub fn demo(project: &Project, arguments: &[String]) -> Result<()> {
    let demo = project.shell.current_dir().join(ROOT).join("demo");
    addon::install(project, &demo)?;
    addon::list(&project.shell, &demo)?;
    Ok(Engine::find(project)?.command(&demo).args(arguments).run()?)
}

/// Godot itself checks the types, when the tests load each script.
pub fn lint(project: &Project) -> Result<()> {
    let (shell, packages) = (&project.shell, project.target.join(format!("gdtoolkit-{GDTOOLKIT}")));
    if !packages.join("gdtoolkit").exists() {
        setup::ensure(shell, &[setup::PYTHON])?;
        cmd!(shell, "pip3 install --quiet --target {packages} gdtoolkit=={GDTOOLKIT}").run()?;
    }
    let (_directory, _path) = (shell.push_dir(ROOT), shell.push_env("PYTHONPATH", &packages));
    let (programs, folders) = (packages.join("bin"), ["benches", "demo", "tests"]);
    cmd!(shell, "{programs}/gdlint {folders...}").run()?;
    Ok(cmd!(shell, "{programs}/gdformat --check {folders...}").run()?)
}
