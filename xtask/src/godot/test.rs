//! Unpacks the zip in a new project outside the checkout, and runs `bindings/godot/tests` in it.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use xshell::{TempDir, cmd};

use super::addon::{self, copy_tree};
use super::{Engine, ROOT, output};
use crate::{DEMO, Project, build, setup};

/// Each run's name, Godot's arguments and the suites.
const RUNS: [(&str, &str, &str); 5] = [
    ("editor", "--editor", "test"),
    ("forward-plus", "--gpu-validation", "parity lighting nodes demo canvas fluids drawing lifetime"),
    (
        "mobile",
        "--gpu-validation --rendering-method mobile",
        "parity:test_buffers_match_the_harness drawing:test_plain drawing:test_msaa drawing:test_render_scaling \
         drawing:test_hdr_2d lighting nodes:test_storage_buffer_of_a_compute_shader \
         canvas:test_fluid_refracts_the_canvas lifetime",
    ),
    ("compatibility", "--rendering-method gl_compatibility", "unsupported"),
    ("headless", "--headless", "unsupported"),
];

/// A project with the add-on, the demo's scenes, the tests and the benchmark, and a folder of data beside it.
pub struct Sandbox {
    directory: TempDir,
}

impl Sandbox {
    pub fn new(project: &Project) -> Result<Self> {
        let (shell, root) = (&project.shell, Path::new(ROOT));
        setup::ensure(shell, &[setup::BUILD, setup::TEST])?;
        build(project)?;
        let sandbox = Self { directory: shell.create_temp_dir()? };
        let game = sandbox.project();
        copy_tree(shell, &root.join("demo"), &game)?;
        for folder in ["tests", "benches"] {
            copy_tree(shell, &root.join(folder), &game.join(folder))?;
        }
        std::fs::rename(game.join("tests/project.godot"), game.join("project.godot"))?;
        addon::install(project, &game)?;
        shell.copy_file(DEMO[0], shell.create_dir(sandbox.data())?.join("wave.ply"))?;
        Ok(sandbox)
    }

    pub fn project(&self) -> PathBuf {
        self.directory.path().join("project")
    }

    pub fn data(&self) -> PathBuf {
        self.directory.path().join("data")
    }
}

pub fn test(project: &Project, arguments: &[String]) -> Result<()> {
    let chosen: Vec<_> = RUNS.iter().filter(|(name, ..)| arguments.first().is_none_or(|first| first == name)).collect();
    if chosen.is_empty() {
        let names = RUNS.map(|(name, ..)| name).join(", ");
        bail!("Usage: cargo xtask test-godot [RUN [SUITE[:TEST] ...]]\n\nThe runs are {names}.");
    }
    let (shell, sandbox, godot) = (&project.shell, Sandbox::new(project)?, Engine::find(project)?);
    write_references(project, &godot, &sandbox.data())?;
    if chosen[0].0 != "editor" {
        addon::list(shell, &sandbox.project())?;
    } else {
        // In the run in which it first builds its class reference, Godot drops that of extensions.
        shell.write_file(sandbox.data().join("project.godot"), "config_version=5\n")?;
        godot.unattended(&sandbox.data())?.args(["--headless", "--import"]).output()?;
    }
    for (name, options, suites) in chosen {
        eprintln!("Godot: {name}");
        let own = arguments.get(1..).filter(|own| !own.is_empty()).map(|own| own.join(" "));
        let script = if *name == "editor" { &[][..] } else { &["--script", "res://tests/run.gd"] };
        let command = godot.unattended(&sandbox.project())?.args(options.split(' ')).args(script);
        let start = Instant::now();
        let printed = output::run(command.arg("--").args(own.as_deref().unwrap_or(suites).split(' ')))
            .with_context(|| format!("the run '{name}' failed"))?;
        let validated = printed.contains("libVkLayer_khronos_validation");
        ensure!(validated || !options.contains("--gpu-validation"), "Godot did not load the validation layer");
        eprintln!("  passed in {} s", start.elapsed().as_secs());
    }
    Ok(())
}

/// What the suite `parity` compares with.
fn write_references(project: &Project, godot: &Engine, data: &Path) -> Result<()> {
    let dumps = ["depth", "normal", "thickness"].map(|name| format!("{name}={}/{name}.pfm", data.display()));
    let harness =
        godot.beside(&project.harness())?.args(DEMO).args("--scene empty --size 320x180 --near 0.1".split(' '));
    harness.arg("--reversed-z").args(dumps.iter().flat_map(|dump| ["--dump", dump])).run()?;

    let entry_points = cmd!(project.shell, "grep -rE @(compute|fragment) shaders").read()?.lines().count();
    Ok(project.shell.write_file(data.join("entry_points.txt"), entry_points.to_string())?)
}
