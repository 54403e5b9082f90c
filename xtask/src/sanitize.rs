//! Runs the C hosts under AddressSanitizer and LeakSanitizer, which also see the library's heap.

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use crate::samples::{self, FIND_LIBRARY_BESIDE_PROGRAM, WARNINGS};
use crate::{Project, build_library, setup};

/// Each is one run of the harness.
const DRAWINGS: [&str; 2] =
    ["assets/dambreak_wave.ply --rain 1 --frames 3 --dump depth=depth.pfm --stats", "--scene smoke"];
/// The scenarios of the stand-in Unity player that come and go the most.
const SCENARIOS: [&str; 2] = ["domain_reload", "outlives_a_device"];

/// `all` plays every scenario of the Unity player.
pub fn test(project: &Project, all: bool) -> Result<()> {
    let shell = &project.shell;
    setup::ensure(shell, &[setup::BUILD, setup::TEST])?;
    setup::use_lavapipe(shell)?;
    build_library(project)?;
    let (root, library) = (shell.current_dir(), project.release("libmizzle.so"));
    let shaders = samples::embed_shaders(project)?;
    let minimal = compile(project, "minimal", "samples/minimal", &["-lmizzle"])?;
    let harness = compile(project, "harness", "samples/harness", &["-lmizzle", &shaders, "-lglfw", "-lpng"])?;
    let game = compile(project, "game", "samples/minimal", &["-lmizzle", "-shared", "-fPIC", "-Dmain=play"])?;
    let reload = compile(project, "reload", "tests/reload", &[])?;
    let player = compile(project, "player", "tests/unity", &["-D_GNU_SOURCE"])?;

    let scratch = shell.create_temp_dir()?;
    let _scratch = shell.push_dir(scratch.path());
    shell.set_var("LSAN_OPTIONS", format!("suppressions='{}'", root.join("tests/reload/leaks.txt").display()));
    cmd!(shell, "{minimal} first.ppm").run()?;
    cmd!(shell, "{reload} {library} {game}").run()?;
    let same = shell.read_binary_file("water.ppm")? == shell.read_binary_file("first.ppm")?;
    ensure!(same, "the reloaded library draws another picture");
    cmd!(shell, "ln -s {root}/assets").quiet().run()?;
    for drawing in DRAWINGS {
        cmd!(shell, "{harness} --size 96x54 --out picture.png").args(drawing.split(' ')).run()?;
    }
    for scenario in if all { &[""][..] } else { &SCENARIOS } {
        cmd!(shell, "{player} {library} {scenario}").run()?;
    }
    Ok(())
}

fn compile(project: &Project, name: &str, directory: &str, flags: &[&str]) -> Result<std::path::PathBuf> {
    let (sources, libraries) = (samples::files(project, directory, &["c"])?, project.release(""));
    let manifest = project.shell.read_file(setup::lavapipe().context("lavapipe's driver manifest is missing")?)?;
    let driver: serde_json::Value = serde_json::from_str(&manifest)?;
    let program = project.release(&format!("sanitized-{name}"));
    cmd!(project.shell, "cc -std=c11 -g -fsanitize=address {WARNINGS...} -Werror -Iinclude {sources...} -o {program}")
        .arg("-L")
        .arg(libraries)
        .args(flags)
        // The loader would unload the driver before its leaks could be named.
        .args(["-Wl,--push-state,--no-as-needed", driver["ICD"]["library_path"].as_str().context("no driver")?])
        .arg("-Wl,--pop-state")
        .args(["-pthread", "-ldl", "-lvulkan", "-lm", FIND_LIBRARY_BESIDE_PROGRAM])
        .quiet()
        .run()?;
    Ok(program)
}
