//! Compiles C# with Roslyn, and runs it on .NET and on Mono.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Cmd, cmd};

use crate::{Project, setup};

/// Mono's class library is the one that Unity's descends from.
const MONO_LIBRARIES: [&str; 4] = ["mscorlib.dll", "System.dll", "System.Core.dll", "System.Numerics.dll"];
const MONO_DIRECTORY: &str = "/usr/lib/mono/4.5";

const ANALYZERS: [&str; 4] = [
    "analyzers/Microsoft.CodeAnalysis.NetAnalyzers.dll",
    "analyzers/Microsoft.CodeAnalysis.CSharp.NetAnalyzers.dll",
    "codestyle/cs/Microsoft.CodeAnalysis.CodeStyle.dll",
    "codestyle/cs/Microsoft.CodeAnalysis.CSharp.CodeStyle.dll",
];
const RECOMMENDED_RULES: &str = "analyzers/build/config/analysislevel_10_recommended.globalconfig";

const RUNTIME_CONFIG: &str =
    r#"{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}}"#;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Runtime {
    Dotnet,
    Mono,
}

/// What one run of the compiler makes.
#[derive(Default)]
pub struct Assembly<'a> {
    /// The file's name, ending in `.dll` or `.exe`.
    pub name: &'a str,
    pub sources: Vec<PathBuf>,
    pub references: Vec<PathBuf>,
    pub flags: Vec<String>,
    /// Whether the analyzers and the check of formatting run.
    pub lint: bool,
}

pub struct Toolchain<'a> {
    project: &'a Project,
    root: PathBuf,
    sdk: PathBuf,
}

impl<'a> Toolchain<'a> {
    pub fn install(project: &'a Project) -> Result<Self> {
        let shell = &project.shell;
        setup::ensure(shell, &[setup::BUILD, setup::MONO, setup::DRAW])?;
        let prefix = project.target.join("dotnet");
        let root = prefix.join("lib/dotnet");
        if !root.join("sdk").exists() {
            cmd!(shell, "micromamba create --yes --quiet --prefix {prefix} --override-channels -c conda-forge")
                .arg("dotnet-sdk=10")
                .run()
                .context("the .NET SDK comes from conda-forge; please install micromamba")?;
        }
        let sdk = shell.read_dir(root.join("sdk"))?.pop().context("the .NET SDK is empty")?;
        Ok(Self { project, root, sdk })
    }

    pub fn output(&self, runtime: Runtime) -> PathBuf {
        self.project.target.join("csharp").join(format!("{runtime:?}").to_lowercase())
    }

    pub fn dotnet(&self) -> Cmd<'a> {
        let switches = ["DOTNET_CLI_TELEMETRY_OPTOUT", "DOTNET_NOLOGO", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT"];
        let command = self.project.shell.cmd(self.root.join("dotnet")).envs(switches.map(|name| (name, "1")));
        command.env("DOTNET_ROOT", &self.root).env("DOTNET_CLI_HOME", self.project.target.join("csharp")).quiet()
    }

    fn class_library(&self, runtime: Runtime) -> Result<Vec<PathBuf>> {
        if runtime == Runtime::Mono {
            return Ok(MONO_LIBRARIES.iter().map(|name| Path::new(MONO_DIRECTORY).join(name)).collect());
        }
        let pack = self.project.shell.read_dir(self.root.join("packs/Microsoft.NETCore.App.Ref"))?.pop();
        files(self.project, pack.context("the .NET SDK has no reference assemblies")?.join("ref"), "dll")
    }

    /// Compiles as C# 9, which is what Unity has, with warnings as errors.
    pub fn compile(&self, runtime: Runtime, assembly: Assembly) -> Result<PathBuf> {
        let shell = &self.project.shell;
        let path = shell.create_dir(self.output(runtime))?.join(assembly.name);
        let option = |name: &str, path: &Path| format!("-{name}:{}", path.display());
        let is_program = assembly.name.ends_with(".exe");
        let mut flags = assembly.flags;
        flags.extend([option("out", &path), format!("-target:{}", if is_program { "exe" } else { "library" })]);
        flags.extend(self.class_library(runtime)?.iter().chain(&assembly.references).map(|path| option("r", path)));
        if assembly.lint {
            let tools = self.sdk.join("Sdks/Microsoft.NET.Sdk");
            flags.extend(ANALYZERS.map(|name| option("analyzer", &tools.join(name))));
            flags.push(option("analyzerconfig", &tools.join(RECOMMENDED_RULES)));
            flags.push(option("analyzerconfig", &shell.current_dir().join("bindings/csharp/lint.globalconfig")));
            flags.push(option("doc", &path.with_extension("xml")));
        }
        eprintln!("Compiling {}", path.display());
        // The shared compiler saves each run its start, and ends by itself.
        self.dotnet()
            .arg(self.sdk.join("Roslyn/bincore/csc.dll"))
            .args("-shared -keepalive:20 -nologo -noconfig -nostdlib -deterministic -optimize".split(' '))
            .args(["-langversion:9.0", "-warn:9999", "-warnaserror"])
            .args(flags)
            .args(assembly.sources)
            .run()
            .map_err(|_| anyhow::anyhow!("{} does not compile cleanly", assembly.name))?;
        if is_program && runtime == Runtime::Dotnet {
            shell.write_file(path.with_extension("runtimeconfig.json"), RUNTIME_CONFIG)?;
        }
        Ok(path)
    }

    /// Runs a program against the release library.
    pub fn command(&self, runtime: Runtime, program: &Path) -> Cmd<'a> {
        let launcher = match runtime {
            Runtime::Dotnet => self.dotnet(),
            Runtime::Mono => self.project.shell.cmd("mono").quiet(),
        };
        launcher.arg(program).env("LD_LIBRARY_PATH", self.project.release(""))
    }
}

/// The files of one kind in a directory and below it.
pub fn files(project: &Project, directory: impl AsRef<Path>, extension: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in project.shell.read_dir(directory)? {
        if path.is_dir() {
            found.extend(files(project, path, extension)?);
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    Ok(found)
}
