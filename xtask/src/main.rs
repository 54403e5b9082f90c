//! The project's commands: `cargo xtask TASK`.

mod bench;
mod csharp;
mod dist;
mod godot;
mod header;
mod includes;
mod lint;
mod notices;
mod pictures;
mod samples;
mod sanitize;
mod sdk;
mod setup;
mod unity;
mod upm;
mod windows;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, path};

use anyhow::{Context, Result, bail};
use xshell::{Shell, cmd};

const USAGE: &str = "\
Usage: cargo xtask TASK

  demo         saves a picture of a breaking wave; further arguments go to the harness
  build        builds the library, mizzle-harness and mizzle-minimal in target/release
  test         runs the tests on lavapipe; further arguments go to cargo test
  test-unity   runs the plugin in a stand-in Unity player; --time measures the render event
  test-windows draws with mizzle.dll under Wine, and checks the MSVC and Android targets
  cross        only compiles what test-windows needs, which can be done beside other tasks
  test-asan    runs the C hosts under AddressSanitizer, and reloads the library; --all plays all Unity scenarios
  test-sdk     builds and runs C, C++ and Rust programs outside the checkout
  test-csharp  lints and tests the C# bindings on .NET and Mono, and checks the Unity package
  bench-csharp times a push from C# against the same push from C
  test-godot   tests the Godot add-on in Godot; --help lists its runs
  demo-godot   opens the add-on's demo; further arguments go to Godot
  bench-godot  times the add-on against the harness and a MultiMesh
  dist         writes the C SDK and the packages for engines in target/dist
  bench        times whole frames against other renderers; --help lists its options
  pictures     renders docs/images/; further arguments choose pictures by name
  lint         checks formatting, clippy, C warnings, include/ and the library's exports
  header       writes the C header, the shader includes and the C# declarations

On Debian and Ubuntu, each task first installs the packages that it lacks.";

/// The shipped wave, and a camera that sees it in profile.
const DEMO: [&str; 7] =
    ["assets/dambreak_wave.ply", "--eye", "-0.9,1.35,3.2", "--target", "0.55,0.75,0", "--fov", "42"];

/// The checkout, and a shell whose working directory is its root.
pub struct Project {
    shell: Shell,
    target: PathBuf,
}

impl Project {
    fn open() -> Result<Self> {
        let manifest_directory = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
        let root = Path::new(&manifest_directory).parent().context("xtask is not inside the repository")?;
        let target = path::absolute(env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), PathBuf::from))?;
        let shell = Shell::new()?;
        shell.change_dir(root);
        shell.set_var("CARGO_TARGET_DIR", &target);
        Ok(Self { shell, target })
    }

    /// A file in the release directory.
    fn release(&self, name: &str) -> PathBuf {
        self.target.join("release").join(name)
    }

    fn harness(&self) -> PathBuf {
        self.release("mizzle-harness")
    }
}

fn build_library(project: &Project) -> Result<()> {
    Ok(cmd!(project.shell, "cargo build --release --package mizzle").run()?)
}

fn build(project: &Project) -> Result<()> {
    setup::ensure(&project.shell, &[setup::BUILD])?;
    build_library(project)?;
    samples::build(project, &[])
}

fn demo(project: &Project, arguments: &[String]) -> Result<()> {
    setup::ensure(&project.shell, &[setup::BUILD, setup::DRAW])?;
    build(project)?;
    let harness = project.harness();
    let own_picture = arguments.iter().any(|argument| argument.starts_with("--out"));
    let picture = project.target.join("demo.png");
    cmd!(project.shell, "{harness} {DEMO...} --out {picture} {arguments...}").run()?;
    if !own_picture {
        println!("Saved {}", picture.display());
    }
    Ok(())
}

fn test(project: &Project, arguments: &[String]) -> Result<()> {
    setup::ensure(&project.shell, &[setup::BUILD, setup::TEST])?;
    build(project)?;
    let lavapipe = setup::lavapipe().context("lavapipe's driver manifest is missing")?;
    cmd!(project.shell, "cargo test --release --package mizzle {arguments...}")
        .envs(setup::DRIVER_VARIABLES.map(|variable| (variable, &lavapipe)))
        .env("MIZZLE_HARNESS", project.harness())
        .run()?;
    Ok(())
}

fn run(task: &str, arguments: &[String]) -> Result<()> {
    let project = Project::open()?;
    match (task, arguments) {
        ("demo", _) => demo(&project, arguments),
        ("test", _) => test(&project, arguments),
        ("test-unity", _) => unity::test(&project, arguments),
        ("test-windows", []) => windows::test(&project, false),
        ("test-windows", [flag]) if flag == "--release" => windows::test(&project, true),
        ("test-windows", _) => bail!("test-windows takes only --release"),
        ("cross", []) => windows::cross(&project),
        ("test-asan", []) => sanitize::test(&project, false),
        ("test-asan", [flag]) if flag == "--all" => sanitize::test(&project, true),
        ("test-asan", _) => bail!("test-asan takes only --all"),
        ("test-sdk", []) => sdk::test(&project),
        ("test-godot", _) => godot::test(&project, arguments),
        ("demo-godot", _) => godot::demo(&project, arguments),
        ("bench-godot", []) => godot::bench(&project),
        ("dist", []) => dist::run(&project),
        ("bench", _) => bench::run(&project, arguments),
        ("pictures", _) => pictures::run(&project, arguments),
        ("build", []) => build(&project),
        ("lint", []) => lint::run(&project),
        ("test-csharp", []) => csharp::test(&project),
        ("bench-csharp", []) => csharp::bench(&project),
        ("header", []) => header::write(&project),
        (
            "build" | "cross" | "lint" | "header" | "test-sdk" | "test-csharp" | "bench-csharp" | "bench-godot"
            | "dist",
            [extra, ..],
        ) => {
            bail!("{task} takes no arguments, but got '{extra}'")
        }
        ("help" | "--help" | "-h", _) => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("unknown task '{task}'\n\n{USAGE}"),
    }
}

fn main() -> ExitCode {
    let mut arguments = env::args().skip(1);
    let task = arguments.next().unwrap_or("help".into());
    match run(&task, &arguments.collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
