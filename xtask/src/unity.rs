//! Builds and runs the stand-in Unity player of `tests/unity/`.

use anyhow::{Context, Result};
use xshell::cmd;

use crate::samples::{self, WARNINGS};
use crate::{Project, build_library, setup};

/// The argument chooses scenarios by a part of their name, or is `--time`.
pub fn test(project: &Project, arguments: &[String]) -> Result<()> {
    let shell = &project.shell;
    setup::ensure(shell, &[setup::BUILD, setup::TEST])?;
    build_library(project)?;
    let (player, library) = (project.release("mizzle-unity-player"), project.release("libmizzle.so"));
    let sources = samples::files(project, "tests/unity", &["c"])?;
    cmd!(shell, "cc -std=c11 -D_GNU_SOURCE -O1 {WARNINGS...} -Werror -Iinclude {sources...} -o {player}")
        .args(["-pthread", "-ldl", "-lvulkan", "-lm"])
        .quiet()
        .run()?;
    let mut run = cmd!(shell, "{player} {library} {arguments...}");
    if arguments != ["--time"] {
        let lavapipe = setup::lavapipe().context("lavapipe's driver manifest is missing")?;
        run = run.envs(setup::DRIVER_VARIABLES.map(|variable| (variable, &lavapipe)));
    }
    Ok(run.quiet().run()?)
}
