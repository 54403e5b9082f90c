//! Builds the harness for Windows, and compares what it draws under Wine with what it draws on Linux.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use crate::pictures::read_png;
use crate::samples::{self, WARNINGS};
use crate::{DEMO, Project, setup};

const GCC: &str = "x86_64-w64-mingw32-gcc";
/// MinGW links straight to a DLL.
const VULKAN_LOADER: &str = "/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/vulkan-1.dll";

/// Wine's own processes must end before their display does.
const RUN_AND_STOP_WINE: &str = r#"wine "$@"; status=$?; wineserver --kill; wineserver --wait; exit $status"#;

const PICTURES: [(&str, &[&str], &str); 3] = [
    ("fluid", &DEMO, "--rain 0.8 --fps 1 --frames 3"),
    ("impostors", &[], "--scene knot --reversed-z"),
    ("smoke", &[], "--scene smoke"),
];

pub fn compare(project: &Project, library: &Path) -> Result<()> {
    let shell = &project.shell;
    let directory = shell.create_dir(project.target.join("windows"))?;
    let harness = directory.join("mizzle-harness.exe");
    shell.copy_file(library, &directory)?;
    build_harness(project, library, &harness)?;
    cmd!(shell, "{GCC} -shared {WARNINGS...} -Werror tests/windows/bcryptprimitives.c -o")
        .arg(directory.join("bcryptprimitives.dll"))
        .quiet()
        .run()?;
    let tables = cmd!(shell, "x86_64-w64-mingw32-objdump --private-headers {library}").read()?;
    for export in ["UnityPluginLoad", "UnityPluginUnload"] {
        ensure!(tables.split_whitespace().any(|word| word == export), "mizzle.dll does not export {export}");
    }

    let lavapipe = setup::lavapipe().context("lavapipe's driver manifest is missing")?;
    let drivers = setup::DRIVER_VARIABLES.map(|variable| (variable, &lavapipe));
    for (name, scene, options) in PICTURES {
        let [linux, windows] = ["linux", "windows"].map(|system| directory.join(format!("{name}-{system}.png")));
        let arguments: Vec<_> = scene.iter().copied().chain(options.split(' ')).chain(["--size", "320x180"]).collect();
        shell.cmd(project.harness()).args(&arguments).arg("--out").arg(&linux).envs(drivers).quiet().run()?;
        shell.remove_path(&windows)?;
        // Wine reaches Vulkan through its X11 driver, even with no window.
        cmd!(shell, "xvfb-run --auto-servernum sh -c {RUN_AND_STOP_WINE} sh {harness} {arguments...} --out {windows}")
            .envs(drivers)
            .env("WINEPREFIX", directory.join("wine"))
            .envs([("WINEDEBUG", "-all"), ("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=")])
            .quiet()
            .run()?;
        let difference = difference(&linux, &windows)?;
        // The two C libraries round some of the harness's own mathematics differently.
        ensure!(difference <= 1, "{} differs from {} by {difference} of 255", windows.display(), linux.display());
        println!("ok: {name} under Wine is within {difference} of 255 of Linux");
    }
    Ok(())
}

fn build_harness(project: &Project, library: &Path, program: &Path) -> Result<()> {
    let mut sources = samples::files(project, "samples/harness", &["c"])?;
    sources.retain(|source| !source.ends_with("window.c"));
    let shaders = samples::shader_directory(project);
    // The system's headers for Vulkan, libpng and stb suit any platform.
    cmd!(project.shell, "{GCC} -std=c11 {WARNINGS...} -Werror -Iinclude -Isamples/harness -I{shaders}")
        .args(["-idirafter", "/usr/include", "tests/windows/no_window.c", "tests/windows/png_writer.c"])
        .args(sources)
        .args([library, Path::new(VULKAN_LOADER), Path::new("-o"), program])
        .args(["-static", "-lpthread"])
        .quiet()
        .run()?;
    Ok(())
}

/// The largest difference in any channel of any pixel.
fn difference(first: &Path, second: &Path) -> Result<u8> {
    let (first, second) = (read_png(first)?, read_png(second)?);
    ensure!(first.len() == second.len(), "the pictures differ in size");
    Ok(first.iter().zip(second).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0))
}
