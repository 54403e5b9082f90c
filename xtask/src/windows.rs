//! Cross builds from Linux: the DLLs with MinGW, and the type check of the MSVC and Android targets.
//!
//! They use toolchains from conda-forge, so they need no rustup.

mod wine;

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Cmd, cmd};

use crate::{Project, setup};

const HOST: &str = "x86_64-unknown-linux-gnu";
pub const MINGW: &str = "x86_64-pc-windows-gnu";
const CORE: Package =
    Package { name: "mizzle", rust: "1.93.1", checked: &["x86_64-pc-windows-msvc", "aarch64-linux-android"] };
const GODOT: Package = Package { name: "mizzle-godot", rust: "1.94.0", checked: &[] };

struct Package {
    name: &'static str,
    /// The oldest that it supports.
    rust: &'static str,
    checked: &'static [&'static str],
}

/// Builds the optimised `mizzle.dll`, and gives its path.
pub fn release_library(project: &Project) -> Result<PathBuf> {
    library(project, &CORE, "release", "release")
}

/// The same for `mizzle_godot.dll`.
pub fn godot_library(project: &Project) -> Result<PathBuf> {
    library(project, &GODOT, "release", "release")
}

pub fn test(project: &Project, release: bool) -> Result<()> {
    setup::ensure(&project.shell, &[setup::BUILD, setup::TEST, setup::MINGW, setup::WINE])?;
    crate::build(project)?;
    let library = if release { release_library(project) } else { library(project, &CORE, "dev", "debug") };
    wine::compare(project, &library?)?;
    check(project)
}

/// Compiles for the test, in a target directory of its own.
pub fn cross(project: &Project) -> Result<()> {
    library(project, &CORE, "dev", "debug")?;
    check(project)
}

fn check(project: &Project) -> Result<()> {
    Ok(cargo(project, &CORE, "check")?.args(CORE.checked.iter().map(|target| format!("--target={target}"))).run()?)
}

fn library(project: &Project, package: &Package, profile: &str, directory: &str) -> Result<PathBuf> {
    setup::ensure(&project.shell, &[setup::MINGW])?;
    // conda-forge has no standard library for MinGW, so it is built from its source.
    cargo(project, package, "build")?
        .args(["--profile", profile, "--target", MINGW, "-Zbuild-std=std,panic_unwind"])
        .run()?;
    Ok(project.target.join("cross").join(MINGW).join(directory).join(package.name.replace('-', "_") + ".dll"))
}

fn cargo<'a>(project: &'a Project, package: &Package, task: &str) -> Result<Cmd<'a>> {
    let programs = toolchain(project, package)?.join("bin");
    let (cargo, name) = (programs.join("cargo"), package.name);
    Ok(cmd!(project.shell, "{cargo} {task} --locked --package {name}")
        .env("RUSTC", programs.join("rustc"))
        // Only -Zbuild-std needs this, but a change of it would rebuild every build script's dependencies.
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_TARGET_DIR", project.target.join("cross"))
        .env("CARGO_PROFILE_DEV_OPT_LEVEL", "0"))
}

fn toolchain(project: &Project, Package { rust, checked, .. }: &Package) -> Result<PathBuf> {
    let prefix = project.target.join(format!("rust-{rust}"));
    if !prefix.join("bin/cargo").exists() {
        let libraries = [HOST].iter().chain(*checked).map(|target| format!("rust-std-{target}"));
        let packages = ["rust".into(), "rust-src".into()].into_iter().chain(libraries);
        // Without its dependencies, the toolchain links with the system's compiler.
        cmd!(project.shell, "micromamba create --yes --quiet --no-deps --prefix {prefix}")
            .args(["--override-channels", "--channel", "conda-forge"])
            .args(packages.map(|package| format!("{package}={rust}")))
            .run()
            .context("this needs micromamba; docs/building.md has the commands for rustup")?;
    }
    Ok(prefix)
}
