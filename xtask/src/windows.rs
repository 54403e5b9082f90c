//! Cross builds from Linux: `mizzle.dll` with MinGW, and the type check of the MSVC and Android targets.
//!
//! They use a toolchain from conda-forge, so they need no rustup. It is the oldest Rust that Mizzle supports.

mod wine;

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Cmd, cmd};

use crate::{Project, setup};

const RUST: &str = "1.93.1";
pub const HOST: &str = "x86_64-unknown-linux-gnu";
pub const MINGW: &str = "x86_64-pc-windows-gnu";
const CHECKED: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-linux-android"];

/// Builds the optimised `mizzle.dll`, and gives its path.
pub fn release_library(project: &Project) -> Result<PathBuf> {
    library(project, "release", "release")
}

pub fn test(project: &Project, release: bool) -> Result<()> {
    setup::ensure(&project.shell, &[setup::BUILD, setup::TEST, setup::MINGW, setup::WINE])?;
    crate::build(project)?;
    let library = if release { release_library(project) } else { library(project, "dev", "debug") };
    wine::compare(project, &library?)?;
    check(project)
}

/// Compiles for the test, in a target directory of its own.
pub fn cross(project: &Project) -> Result<()> {
    library(project, "dev", "debug")?;
    check(project)
}

fn check(project: &Project) -> Result<()> {
    Ok(cargo(project, "check")?.args(CHECKED.map(|target| format!("--target={target}"))).run()?)
}

fn library(project: &Project, profile: &str, directory: &str) -> Result<PathBuf> {
    setup::ensure(&project.shell, &[setup::MINGW])?;
    // conda-forge has no standard library for MinGW, so it is built from its source.
    cargo(project, "build")?.args(["--profile", profile, "--target", MINGW, "-Zbuild-std=std,panic_unwind"]).run()?;
    Ok(project.target.join("cross").join(MINGW).join(directory).join("mizzle.dll"))
}

fn cargo<'a>(project: &'a Project, task: &str) -> Result<Cmd<'a>> {
    let programs = toolchain(project)?.join("bin");
    let cargo = programs.join("cargo");
    Ok(cmd!(project.shell, "{cargo} {task} --locked --package mizzle")
        .env("RUSTC", programs.join("rustc"))
        // Only -Zbuild-std needs this, but a change of it would rebuild every build script's dependencies.
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_TARGET_DIR", project.target.join("cross"))
        .env("CARGO_PROFILE_DEV_OPT_LEVEL", "0"))
}

fn toolchain(project: &Project) -> Result<PathBuf> {
    let prefix = project.target.join(format!("rust-{RUST}"));
    if !prefix.join("bin/cargo").exists() {
        let libraries = [HOST].into_iter().chain(CHECKED).map(|target| format!("rust-std-{target}"));
        let packages = ["rust".into(), "rust-src".into()].into_iter().chain(libraries);
        // Without its dependencies, the toolchain links with the system's compiler.
        cmd!(project.shell, "micromamba create --yes --quiet --no-deps --prefix {prefix}")
            .args(["--override-channels", "--channel", "conda-forge"])
            .args(packages.map(|package| format!("{package}={RUST}")))
            .run()
            .context("this needs micromamba; docs/building.md has the commands for rustup")?;
    }
    Ok(prefix)
}
