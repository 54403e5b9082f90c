//! Every check that runs no test.

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::samples::{self, WARNINGS};
use crate::{Project, build_library, godot, header, setup};

pub fn run(project: &Project) -> Result<()> {
    let shell = &project.shell;
    setup::ensure(shell, &[setup::BUILD, setup::LINT])?;
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo clippy --release --workspace --all-targets -- -D warnings").run()?;

    godot::lint(project)?;

    header::check_current(project)?;
    let header = header::PATH;
    cmd!(shell, "cc -x c -std=c99 {WARNINGS...} -Werror -fsyntax-only {header}").run()?;
    cmd!(shell, "c++ -x c++ -std=c++17 {WARNINGS...} -Werror -fsyntax-only {header}").run()?;

    build_library(project)?;
    samples::build(project, &["-Werror"])?;
    check_exports(project)
}

fn check_exports(project: &Project) -> Result<()> {
    let library = project.release("libmizzle.so");
    let listing = cmd!(project.shell, "nm --dynamic --defined-only --portability {library}").read()?;
    let symbols = listing.lines().filter_map(|line| line.split_whitespace().next());
    let (own, other): (Vec<_>, Vec<_>) = symbols.partition(|symbol| symbol.starts_with("mizzle_"));
    ensure!(
        other == ["UnityPluginLoad", "UnityPluginUnload"],
        "beside mizzle_*, libmizzle.so must export just Unity's two entry points, not: {}",
        other.join(", ")
    );
    ensure!(!own.is_empty(), "libmizzle.so exports nothing");
    Ok(())
}
