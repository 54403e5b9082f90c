//! Compiles the Unity package for each pipeline against a stand-in for Unity, and runs its tests there.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::cmd;

use super::toolchain::{Assembly, Runtime, Toolchain, files};
use crate::{Project, upm};

const STAND_IN: &str = "bindings/csharp/UnityStandIn";

/// What the tests share with the sample and with the tests of the bindings.
const SHARED: [&str; 4] = ["Sample/Gpu.cs", "Sample/Vulkan.cs", "Tests/Assert.cs", "Tests/Program.cs"];

/// What Unity's headers give a shader.
const UNITY_HEADER: &str = "#define UNITY_REVERSED_Z 1\nfloat4x4 UNITY_MATRIX_V;\nfloat4x4 UNITY_MATRIX_P;\n";

pub fn test(project: &Project, tools: &Toolchain, core: &Path) -> Result<()> {
    let package = upm::stage(project, &[("libmizzle.so", project.release("libmizzle.so"))])?;
    for shader in files(project, &package, "shader")? {
        compile_shader(project, &package, &shader).with_context(|| format!("in {}", shader.display()))?;
    }

    let compile = |name: &str, sources: Vec<PathBuf>, uses: &[&Path], flags: &str, lint: bool| {
        let (references, flags) =
            (uses.iter().map(PathBuf::from).collect(), flags.split(' ').map(Into::into).collect());
        tools.compile(Runtime::Mono, Assembly { name, sources, references, flags, lint })
    };
    let folder = |name: &str| files(project, Path::new(upm::PACKAGE).join(name), "cs");
    let (universal, engine) =
        files(project, STAND_IN, "cs")?.into_iter().partition(|path| path.ends_with("Universal.cs"));
    // The stand-in has Unity's names and shapes, which the analyzers would not allow.
    let engine = compile("UnityEngine.dll", engine, &[], "-unsafe -nowarn:CS0649", false)?;
    let universal = compile("Universal.dll", universal, &[&engine], "-nowarn:CS0649", false)?;

    // A player of the built-in pipeline, which has neither URP nor the editor; then the editor with URP.
    let player = [folder("Runtime")?, folder("Samples~")?].concat();
    compile("Player.dll", player, &[core, &engine], "-unsafe", true)?;
    let runtime = compile("Mizzle.Unity.dll", folder("Runtime")?, &[core, &engine], "-unsafe -d:UNITY_EDITOR", false)?;
    let mut uses = vec![core, &engine, &universal, &runtime];
    let feature = compile("Mizzle.Universal.dll", folder("Universal")?, &uses, "-d:UNITY_EDITOR", true)?;

    let mut sources = files(project, "bindings/csharp/UnityTests", "cs")?;
    sources.extend(SHARED.map(|name| Path::new("bindings/csharp").join(name)));
    uses.push(&feature);
    let tests = compile("UnityTests.exe", sources, &uses, "-unsafe -nowarn:CS1591,CA1861", true)?;
    Ok(tools.command(Runtime::Mono, &tests).run()?)
}

/// Has glslang compile the HLSL of each pass, without and with its switches. Unity's own compiler is another.
fn compile_shader(project: &Project, package: &Path, shader: &Path) -> Result<()> {
    let (shell, text) = (&project.shell, project.shell.read_file(shader)?);
    let work = project.target.join("csharp/shaders");
    let (source, output, beside) = (work.join("pass.hlsl"), work.join("pass.spv"), shader.with_file_name(""));
    shell.write_file(work.join("UnityCG.cginc"), UNITY_HEADER)?;
    for program in text.split("HLSLPROGRAM").skip(1).filter_map(|rest| rest.split("ENDHLSL").next()) {
        shell.write_file(&source, program.replace(&format!("Packages/{}/", upm::NAME), ""))?;
        for (pragma, stage) in [("#pragma vertex ", "vert"), ("#pragma fragment ", "frag")] {
            let entry = program.lines().find_map(|line| line.trim().strip_prefix(pragma)).context(pragma)?;
            for switches in [&[][..], &["-DUNITY_COLORSPACE_GAMMA", "-DMIZZLE_SLICES"]] {
                cmd!(shell, "glslangValidator --quiet -V -D --auto-map-bindings -S {stage} -e {entry} {switches...}")
                    .args([&beside, package].map(|directory| format!("-I{}", directory.display())))
                    .args(["-o".as_ref(), output.as_path(), &source])
                    .quiet()
                    .run()?;
            }
        }
    }
    Ok(())
}
