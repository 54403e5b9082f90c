//! Builds and runs a C, a C++ and a Rust program outside the checkout, as users would.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use crate::{Project, build_library, setup};

pub fn test(project: &Project) -> Result<()> {
    let shell = &project.shell;
    setup::ensure(shell, &[setup::BUILD, setup::TEST, setup::SDK])?;
    setup::use_lavapipe(shell)?;
    // Cargo points this at its own libraries.
    shell.set_var("LD_LIBRARY_PATH", "");
    build_library(project)?;

    let outside = shell.create_temp_dir()?;
    let outside = outside.path();
    let (archive, sdk) = (super::pack(project, None, outside)?, shell.create_dir(outside.join("sdk"))?);
    cmd!(shell, "tar --extract --strip-components=1 --file {archive} -C {sdk}").run()?;
    let notices = shell.read_file(sdk.join("share/doc/mizzle/THIRD-PARTY-LICENSES"))?;
    ensure!(notices.contains("\nwgpu v") && notices.contains("Permission is hereby"), "the SDK lacks wgpu's licence");
    cmd!(shell, "cp -r tests/sdk/cpp tests/sdk/rust Cargo.lock {outside}").run()?;
    let repository = publish(project)?;

    let _outside = shell.push_dir(outside);
    c(project, &sdk)?;
    cmd!(shell, "cmake -S cpp -B cpp/build -DCMAKE_PREFIX_PATH={sdk} --log-level=WARNING").run()?;
    cmd!(shell, "cmake --build cpp/build").run()?;
    cmd!(shell, "cpp/build/ball").run()?;

    shell.write_file("rust/Cargo.toml", shell.read_file("rust/Cargo.toml.in")?.replace("@URL@", &repository))?;
    shell.copy_file("Cargo.lock", "rust")?;
    Ok(cmd!(shell, "cargo run --release --manifest-path rust/Cargo.toml").run()?)
}

/// Builds the SDK's own sample through pkg-config.
fn c(project: &Project, sdk: &Path) -> Result<()> {
    let (shell, libraries) = (&project.shell, sdk.join("lib"));
    let flags =
        cmd!(shell, "pkg-config --cflags --libs mizzle vulkan").env("PKG_CONFIG_PATH", libraries.join("pkgconfig"));
    let flags = flags.read()?;
    let flags = flags.split_whitespace();
    cmd!(shell, "cc {sdk}/share/doc/mizzle/minimal.c -o minimal {flags...} -lm").run()?;
    cmd!(shell, "./minimal water.ppm").env("LD_LIBRARY_PATH", libraries).run()?;

    let picture = shell.read_binary_file("water.ppm")?;
    let pixels = picture.strip_prefix(b"P6\n640 360\n255\n").context("the C program wrote no picture")?;
    let water = pixels.as_chunks().0.iter().filter(|[red, _, blue]| blue > red).count();
    ensure!((20_000..80_000).contains(&water), "the C program drew {water} pixels of water");
    Ok(())
}

/// Commits the working tree to a repository of its own, and gives that one's URL.
fn publish(project: &Project) -> Result<String> {
    let (shell, repository) = (&project.shell, project.target.join("published.git"));
    shell.remove_path(&repository)?;
    cmd!(shell, "git init --quiet --bare {repository}").run()?;
    let git = || cmd!(shell, "git --git-dir {repository} --work-tree . -c user.name=Mizzle -c user.email=");
    git().args(["add", "--all"]).run()?;
    // The same tree then gives the same commit, which cargo need not compile again.
    let dates = ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|variable| (variable, "2000-01-01T00:00:00Z"));
    git().args(["commit", "--quiet", "--no-gpg-sign", "--no-verify", "--message", "Publish"]).envs(dates).run()?;
    Ok(format!("file://{}", repository.display()))
}
