//! Sets up and runs the bench in `benches/frames/`.

use std::env;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::cmd;

use crate::{Project, samples, setup};

const BABYLON: &str = "benches/babylon";
/// The exit status of `dawn.js` when Dawn accepts no device.
const NO_DEVICE: i32 = 2;

pub fn run(project: &Project, arguments: &[String]) -> Result<()> {
    let shell = &project.shell;
    setup::ensure(shell, &[setup::BUILD, setup::DRAW])?;
    let program = build(project)?;
    if wants(arguments, "c") {
        samples::build(project, &[])?;
    }
    if arguments.iter().any(|argument| argument == "--help" || argument == "-h") {
        return Ok(cmd!(shell, "{program} --help").quiet().run()?);
    }

    // This also refuses bad arguments before anything more is installed.
    let device = cmd!(shell, "{program} {arguments...} --print-device").read()?;
    let own_lavapipe = project.target.join("lavapipe");
    let on_lavapipe = device.starts_with("llvmpipe");
    if wants(arguments, "babylon") {
        install_babylon(project)?;
        if !dawn_has_device(project)? {
            ensure!(on_lavapipe, "Dawn, which runs Babylon.js, refuses {device}; leave babylon out with --sides");
            eprintln!("Dawn, which runs Babylon.js, refuses {device}");
            use_lavapipe(project, &own_lavapipe)?;
        }
    } else if on_lavapipe && own_lavapipe.exists() && !driver_is_chosen() {
        // Times stay comparable with those of a full run.
        use_lavapipe(project, &own_lavapipe)?;
    }
    // Files are named from where the user is.
    shell.change_dir(env::current_dir()?);
    Ok(cmd!(shell, "{program} {arguments...}").quiet().run()?)
}

/// Builds the library and the bench, and gives the bench's program. Built apart, they would have different features,
/// and each would make the other stale.
fn build(project: &Project) -> Result<String> {
    let targets = ["--package", "mizzle", "--lib", "--bench", "frames"];
    let build = cmd!(project.shell, "cargo build --release {targets...} --message-format json-render-diagnostics");
    let executable = |line| Some(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?.to_owned());
    build.read()?.lines().find_map(executable).context("cargo did not name the bench's program")
}

fn wants(arguments: &[String], side: &str) -> bool {
    let list = arguments.windows(2).rfind(|pair| pair[0] == "--sides");
    list.is_none_or(|pair| pair[1].split(',').any(|name| name == side))
}

fn driver_is_chosen() -> bool {
    setup::DRIVER_VARIABLES.iter().any(|variable| env::var_os(variable).is_some())
}

fn install_babylon(project: &Project) -> Result<()> {
    let shell = &project.shell;
    setup::ensure(shell, &[setup::BABYLON])?;
    let _directory = shell.push_dir(BABYLON);
    if cmd!(shell, "npm ls").quiet().ignore_stdout().ignore_stderr().run().is_err() {
        eprintln!("Installing Babylon.js and Dawn from npm in {BABYLON}/node_modules");
        cmd!(shell, "npm ci --ignore-scripts --no-audit --no-fund").run()?;
    }
    Ok(())
}

fn dawn_has_device(project: &Project) -> Result<bool> {
    let output = cmd!(project.shell, "node {BABYLON}/dawn.js").quiet().ignore_status().output()?;
    let ran = output.status.success() || output.status.code() == Some(NO_DEVICE);
    ensure!(ran, "Dawn does not run here; leave babylon out with --sides\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(output.status.success())
}

/// Makes conda-forge's lavapipe the only driver of all later commands, installing it in `prefix` if need be.
fn use_lavapipe(project: &Project, prefix: &Path) -> Result<()> {
    let shell = &project.shell;
    let manifest = prefix.join(format!("share/vulkan/icd.d/lvp_icd.{}.json", env::consts::ARCH));
    if !manifest.exists() {
        ensure!(
            setup::has_program("micromamba"),
            "micromamba is needed to install conda-forge's mesa-lavapipe; please install it, or name a newer lavapipe \
             in VK_DRIVER_FILES, or leave babylon out with --sides"
        );
        eprintln!("Installing conda-forge's mesa-lavapipe in {}", prefix.display());
        cmd!(shell, "micromamba create --yes --quiet --prefix {prefix} --channel conda-forge mesa-lavapipe>=26")
            .run()
            .context("could not install mesa-lavapipe")?;
    }
    eprintln!("All sides run on the lavapipe in {}", prefix.display());
    for variable in setup::DRIVER_VARIABLES {
        shell.set_var(variable, &manifest);
    }
    // Node would load the system's C++ library first, which may be too old for this driver.
    let libraries = [prefix.join("lib")].into_iter().chain(setup::paths_in("LD_LIBRARY_PATH"));
    shell.set_var("LD_LIBRARY_PATH", env::join_paths(libraries)?);
    Ok(())
}
