//! Compiles the C hosts in `samples/` against the release library.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::cmd;

use crate::Project;

pub const WARNINGS: [&str; 3] = ["-Wall", "-Wextra", "-Wpedantic"];

/// An old-style rpath outranks `LD_LIBRARY_PATH`, which cargo points at the debug library.
pub const FIND_LIBRARY_BESIDE_PROGRAM: &str = "-Wl,--disable-new-dtags,-rpath,$ORIGIN";

/// Compiles the harness's shaders, and gives the flag with which its C finds them.
pub fn embed_shaders(project: &Project) -> Result<String> {
    let shaders = project.shell.create_dir(shader_directory(project))?;
    for source in files(project, "samples/harness/shaders", &["vert", "frag", "comp"])? {
        embed_shader(project, &source, &shaders)?;
    }
    Ok(format!("-I{}", shaders.display()))
}

pub fn build(project: &Project, flags: &[&str]) -> Result<()> {
    let include_shaders = embed_shaders(project)?;
    compile(project, "harness", &[flags, &[&include_shaders, "-lglfw", "-lpng"]].concat())?;
    compile(project, "minimal", flags)
}

/// Where `build` leaves the harness's shaders, as C headers.
pub fn shader_directory(project: &Project) -> PathBuf {
    project.release("harness-shaders")
}

pub fn files(project: &Project, directory: &str, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut paths = project.shell.read_dir(directory)?;
    paths.retain(|path| path.extension().is_some_and(|extension| extensions.iter().any(|wanted| extension == *wanted)));
    Ok(paths)
}

/// Turns `stage.frag` into `stage.frag.h`, which defines the SPIR-V array `STAGE_FRAG`.
fn embed_shader(project: &Project, source: &Path, directory: &Path) -> Result<()> {
    let name = source.file_name().unwrap_or_default().to_string_lossy();
    let array = name.replace('.', "_").to_uppercase();
    let header = directory.join(format!("{name}.h"));
    cmd!(
        project.shell,
        "glslangValidator --quiet -V --target-env vulkan1.1 -Iinclude --vn {array} -o {header} {source}"
    )
    .quiet()
    .run()?;
    Ok(())
}

fn compile(project: &Project, sample: &str, flags: &[&str]) -> Result<()> {
    let sources = files(project, &format!("samples/{sample}"), &["c"])?;
    let program = project.release(&format!("mizzle-{sample}"));
    let libraries = project.release("");
    eprintln!("Compiling {}", program.display());
    cmd!(project.shell, "cc -std=c11 -O2 {WARNINGS...} -Iinclude {sources...} -o {program} {flags...}")
        .arg("-L")
        .arg(libraries)
        .args(["-lmizzle", "-lvulkan", "-lm", FIND_LIBRARY_BESIDE_PROGRAM])
        .quiet()
        .run()?;
    Ok(())
}
