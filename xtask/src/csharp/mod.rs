//! The C# bindings: their generated part, their tests and their benchmark.

mod abi;
mod declarations;
mod handles;
mod inspector;
mod toolchain;
mod unity;

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cbindgen::Bindings;
use xshell::cmd;

use self::abi::Abi;
use self::toolchain::{Assembly, Runtime, Toolchain, files};
use crate::samples::WARNINGS;
use crate::{Project, header, setup};

pub const LIBRARY: &str = "bindings/csharp/Mizzle";

/// What the harness needs to draw the sample's frame.
const WAVE: &str = "assets/dambreak_wave.ply";
const SAMPLE_FRAME: &str = "--scene empty --size 640x360 --eye -0.9,1.35,3.2 --target 0.55,0.75,0 --fov 42 --near 0.1";

/// Each generated file's path and text.
pub fn generate(bindings: &Bindings) -> Result<Vec<(&'static str, String)>> {
    let abi = Abi(bindings);
    Ok(vec![
        ("bindings/csharp/Mizzle/Generated/Native.g.cs", declarations::functions(&abi)?),
        ("bindings/csharp/Mizzle/Generated/Types.g.cs", declarations::types(&abi)?),
        ("bindings/csharp/Mizzle/Generated/Handles.g.cs", handles::generate(&abi)?),
        ("bindings/unity/Runtime/Settings.g.cs", inspector::generate(&abi)?),
    ])
}

/// Leaves out what a user's own `dotnet build` puts in `obj/`.
pub fn library_sources(project: &Project) -> Result<Vec<PathBuf>> {
    let scratch = project.shell.current_dir().join(LIBRARY).join("obj");
    Ok(files(project, LIBRARY, "cs")?.into_iter().filter(|path| !path.starts_with(&scratch)).collect())
}

/// .NET builds the project file as a user would, and Mono compiles the sources as Unity does.
fn library(project: &Project, tools: &Toolchain, runtime: Runtime) -> Result<PathBuf> {
    if runtime == Runtime::Mono {
        let (sources, flags) = (library_sources(project)?, vec!["-unsafe".into()]);
        return tools
            .compile(runtime, Assembly { name: "Mizzle.Core.dll", sources, flags, lint: true, references: vec![] });
    }
    let (output, artifacts) = (tools.output(runtime), project.target.join("csharp/artifacts"));
    let build = format!("build {LIBRARY} --configuration Release --verbosity quiet --disable-build-servers");
    // It needs no package, so an empty folder stands in for the registry.
    let feed = project.shell.create_dir(artifacts.join("feed"))?;
    let places = [("--output", &output), ("--artifacts-path", &artifacts), ("--source", &feed)];
    places.iter().fold(tools.dotnet().args(build.split(' ')), |build, (flag, path)| build.arg(flag).arg(path)).run()?;
    Ok(output.join("Mizzle.Core.dll"))
}

/// Compiles a folder of `bindings/csharp`. The linters run once, on the build for Mono.
fn program(project: &Project, tools: &Toolchain, runtime: Runtime, name: &str, uses: &[&PathBuf]) -> Result<PathBuf> {
    let assembly = Assembly {
        name: &format!("{name}.exe"),
        sources: files(project, format!("bindings/csharp/{name}"), "cs")?,
        references: uses.iter().copied().cloned().collect(),
        flags: vec!["-unsafe".into(), "-nowarn:CS1591,CA1861".into()],
        lint: runtime == Runtime::Mono,
    };
    tools.compile(runtime, assembly)
}

pub fn test(project: &Project) -> Result<()> {
    let shell = &project.shell;
    let tools = Toolchain::install(project)?;
    setup::ensure(shell, &[setup::TEST])?;
    header::check_current(project)?;
    crate::build(project)?;
    let lavapipe = setup::lavapipe().context("lavapipe's driver manifest is missing")?;
    let _drivers = setup::DRIVER_VARIABLES.map(|variable| shell.push_env(variable, &lavapipe));

    let work = shell.create_dir(project.target.join("csharp"))?;
    let (layout, expected, linear) = (work.join("layout.txt"), work.join("harness.png"), work.join("harness.pfm"));
    shell.write_file(&layout, c_layout(project, &work)?)?;
    let (harness, frame) = (project.harness(), SAMPLE_FRAME.split(' '));
    cmd!(shell, "{harness} {WAVE} {frame...} --out {expected} --dump color={linear}").run()?;

    for runtime in [Runtime::Mono, Runtime::Dotnet] {
        let library = library(project, &tools, runtime)?;
        let sample = program(project, &tools, runtime, "Sample", &[&library])?;
        let tests = program(project, &tools, runtime, "Tests", &[&library, &sample])?;
        let picture = sample.with_extension("png");
        tools.command(runtime, &sample).arg(WAVE).arg(&picture).run()?;
        compare(&picture, &expected)?;
        tools.command(runtime, &tests).env("MIZZLE_C_LAYOUT", &layout).env("MIZZLE_HARNESS_PICTURE", &linear).run()?;
        if runtime == Runtime::Mono {
            program(project, &tools, runtime, "Bench", &[&library, &sample])?;
            c_pushes(project, &tools, runtime)?;
            unity::test(project, &tools, &library)?;
        }
    }
    Ok(())
}

/// The sizes and offsets that the C compiler finds in the header.
fn c_layout(project: &Project, work: &Path) -> Result<String> {
    let (source, program) = (declarations::layout_program(&Abi(&header::read_library(project)?)), work.join("layout"));
    cmd!(project.shell, "cc -Iinclude -o {program} -x c -").stdin(source).run()?;
    Ok(cmd!(project.shell, "{program}").read()?)
}

/// The harness tonemaps on the device and the sample on the CPU, so they may round a level apart.
fn compare(picture: &Path, expected: &Path) -> Result<()> {
    let read = |path: &Path| -> Result<Vec<u8>> {
        let mut reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
        let mut bytes = vec![0; reader.output_buffer_size().context("the picture is too large")?];
        reader.next_frame(&mut bytes)?;
        Ok(bytes)
    };
    let (ours, theirs) = (read(picture)?, read(expected)?);
    let is_equal = ours.len() == theirs.len() && ours.iter().zip(&theirs).all(|(a, b)| a.abs_diff(*b) <= 1);
    ensure!(is_equal, "{} differs from {}", picture.display(), expected.display());
    ensure!(ours.iter().filter(|&&level| level > 0).count() > ours.len() / 10, "{} is black", picture.display());
    Ok(())
}

fn c_pushes(project: &Project, tools: &Toolchain, runtime: Runtime) -> Result<()> {
    let (output, libraries) = (tools.output(runtime).join("libpushes.so"), project.release(""));
    let source = "bindings/csharp/Bench/pushes.c";
    Ok(cmd!(project.shell, "cc -O2 -shared -fPIC {WARNINGS...} -Werror -Iinclude {source} -o {output}")
        .arg("-L")
        .arg(libraries)
        .arg("-lmizzle")
        .quiet()
        .run()?)
}

pub fn bench(project: &Project) -> Result<()> {
    let tools = Toolchain::install(project)?;
    crate::build_library(project)?;
    for runtime in [Runtime::Dotnet, Runtime::Mono] {
        let library = library(project, &tools, runtime)?;
        let sample = program(project, &tools, runtime, "Sample", &[&library])?;
        let bench = program(project, &tools, runtime, "Bench", &[&library, &sample])?;
        c_pushes(project, &tools, runtime)?;
        println!("{runtime:?}");
        tools.command(runtime, &bench).run()?;
    }
    Ok(())
}
