//! The Unity package: its `.meta` files, and the tarball that adds the bindings, the includes and the libraries.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use uuid::Uuid;
use xshell::cmd;

use crate::{Project, csharp, notices};

pub const NAME: &str = "com.mizzle.particles";
pub const PACKAGE: &str = "bindings/unity";

/// Users' scenes and assets name these scripts by their GUIDs, which must never change.
const STORED: [(&str, &str); 9] = [
    ("FluidLookAsset.cs", "d956c07af53e512fa43f750e948caea7"),
    ("ImpostorLookAsset.cs", "7c81ad5aa4bd5f27947d6c27419f5cd9"),
    ("MizzleActor.cs", "6276239589a55bb99ebfbfe5e6a4dc7c"),
    ("MizzleCamera.cs", "d9519644dff155e5909632b271351054"),
    ("MizzleContainer.cs", "22960683d503570498aac21ec3cb8274"),
    ("MizzleLens.cs", "ea591fe617fd5ab68f76af1182cceaff"),
    ("MizzleRendererFeature.cs", "421af96ba7a852f7a60d993b8c829a0b"),
    ("SimpleFluidLookAsset.cs", "535dbc9476da5c168a59bba1076535c7"),
    ("SoftLookAsset.cs", "af156ac4bce9522a8d8220bb411f9fab"),
];

/// The files that lie elsewhere in the repository, and their folders in the package.
const BORROWED: [(&str, &str); 6] = [
    ("include/mizzle_impostors.hlsl", "ShaderLibrary"),
    ("LICENSE-APACHE", ""),
    ("LICENSE-MIT", ""),
    ("docs/csharp.md", "Documentation~"),
    ("docs/obi.md", "Documentation~"),
    ("docs/unity.md", "Documentation~"),
];

/// Every file and folder below a directory.
fn walk(project: &Project, directory: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for path in project.shell.read_dir(directory)? {
        found.extend(if path.is_dir() { walk(project, &path)? } else { Vec::new() });
        found.push(path);
    }
    Ok(found)
}

fn is_meta(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "meta")
}

/// Unity skips folders that end in a tilde, but a sample's files are copied out of theirs.
fn needs_meta(path: &Path) -> bool {
    let is_documentation = path.parent().is_some_and(|parent| parent.ends_with("Documentation~"));
    !is_meta(path) && !path.to_string_lossy().ends_with('~') && !is_documentation
}

fn meta_path(path: &Path) -> PathBuf {
    path.with_added_extension("meta")
}

/// What follows the GUID in a `.meta` file.
fn importer(path: &Path) -> String {
    let name = match path.extension().unwrap_or_default().to_string_lossy().as_ref() {
        _ if path.is_dir() => "folderAsset: yes\nDefaultImporter",
        "dll" => return plugin_importer("Win64", "Windows"),
        "so" => return plugin_importer("Linux64", "Linux"),
        "cs" => "MonoImporter",
        "asmdef" => "AssemblyDefinitionImporter",
        "shader" => "ShaderImporter",
        "hlsl" => "ShaderIncludeImporter",
        "json" => "PackageManifestImporter",
        "md" => "TextScriptImporter",
        _ => "DefaultImporter",
    };
    format!("{name}:\n  externalObjects: {{}}\n")
}

/// Loads a library at startup, in one system's editor and in its player.
fn plugin_importer(player: &str, system: &str) -> String {
    format!(
        "PluginImporter:
  externalObjects: {{}}
  serializedVersion: 2
  isPreloaded: 1
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: x86_64
        DefaultValueInitialized: true
        OS: {system}
  - first:
      Standalone: {player}
    second:
      enabled: 1
      settings:
        CPU: x86_64
"
    )
}

/// A new file's GUID comes from its path. A `.meta` file that exists is never rewritten, so move it with its file.
fn add_metas_in(project: &Project, root: &Path) -> Result<()> {
    for path in walk(project, root)?.iter().filter(|path| needs_meta(path) && !meta_path(path).exists()) {
        let name = format!("{NAME}/{}", path.strip_prefix(root)?.display());
        let guid = Uuid::new_v5(&Uuid::NAMESPACE_URL, name.as_bytes()).simple();
        project.shell.write_file(meta_path(path), format!("fileFormatVersion: 2\nguid: {guid}\n{}", importer(path)))?;
    }
    Ok(())
}

pub fn add_metas(project: &Project) -> Result<()> {
    add_metas_in(project, &project.shell.current_dir().join(PACKAGE))
}

fn check_metas(project: &Project, root: &Path) -> Result<()> {
    let mut owners = BTreeMap::new();
    for path in walk(project, root)? {
        let shown = path.display();
        ensure!(!is_meta(&path) || path.with_extension("").exists(), "{shown} has lost its file; move or delete it");
        if !needs_meta(&path) {
            continue;
        }
        let meta = project.shell.read_file(meta_path(&path)).context("run `cargo xtask header` to add .meta files")?;
        let parts = meta.strip_prefix("fileFormatVersion: 2\nguid: ").and_then(|rest| rest.split_once('\n'));
        let is_guid = |guid: &str| guid.len() == 32 && guid.bytes().all(|digit| b"0123456789abcdef".contains(&digit));
        let Some((guid, _)) = parts.filter(|(guid, rest)| is_guid(guid) && rest.starts_with(&importer(&path))) else {
            bail!("{shown}.meta lacks a valid GUID, or the importer for its kind of file");
        };
        if let Some(other) = owners.insert(guid.to_owned(), path.clone()) {
            bail!("{shown} has the GUID of {}", other.display());
        }
    }
    for (name, guid) in STORED {
        let is_kept = owners.get(guid).is_some_and(|owner| owner.ends_with(name));
        ensure!(is_kept, "{name} must keep the GUID {guid}, or users' scenes lose the script");
    }
    Ok(())
}

/// Lays the whole package out under `target/`, with these native libraries, and checks it.
pub fn stage(project: &Project, libraries: &[(&str, PathBuf)]) -> Result<PathBuf> {
    let shell = &project.shell;
    let (source, staged) = (shell.current_dir().join(PACKAGE), project.target.join("upm/package"));
    check_metas(project, &source)?;
    shell.remove_path(&staged)?;
    let copy = |from: &Path, to: PathBuf| -> Result<()> {
        shell.create_dir(to.with_file_name(""))?;
        Ok(shell.copy_file(from, to)?)
    };
    for path in walk(project, &source)?.iter().filter(|path| path.is_file()) {
        copy(path, staged.join(path.strip_prefix(&source)?))?;
    }
    let bindings = shell.current_dir().join(csharp::LIBRARY);
    for path in csharp::library_sources(project)? {
        copy(&path, staged.join("Core").join(path.strip_prefix(&bindings)?))?;
    }
    for (path, folder) in BORROWED.map(|(path, folder)| (Path::new(path), folder)) {
        copy(path, staged.join(folder).join(path.file_name().unwrap_or_default()))?;
    }
    for (name, path) in libraries {
        copy(path, staged.join("Plugins").join(name))?;
    }
    notices::write(project, "mizzle", libraries.iter().any(|(name, _)| name.ends_with(".dll")), &staged)?;
    add_metas_in(project, &staged)?;
    check_metas(project, &staged)?;
    Ok(staged)
}

/// Writes the tarball that Unity's package manager installs.
pub fn pack(project: &Project, linux: PathBuf, windows: PathBuf, directory: &Path) -> Result<PathBuf> {
    let staged = stage(project, &[("libmizzle.so", linux), ("mizzle.dll", windows)])?;
    let manifest: serde_json::Value = serde_json::from_str(&project.shell.read_file(staged.join("package.json"))?)?;
    let version = manifest["version"].as_str().context("package.json has no version")?;
    let (tarball, parent) = (directory.join(format!("{NAME}-{version}.tgz")), staged.with_file_name(""));
    cmd!(project.shell, "tar --create --gzip --sort=name --owner=0 --group=0 --file {tarball} -C {parent} package")
        .run()?;
    Ok(tarball)
}
