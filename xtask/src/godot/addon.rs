//! Builds the add-on, and packs it as the Asset Library does.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use super::ROOT;
use crate::{Project, notices, setup};

const MANIFEST: &str = "mizzle.gdextension";

/// Writes the zip, with this machine's library and the Windows one if that is given. Its `.gdextension` lists no other:
/// Godot reports a listed library that is missing when a game is exported.
pub fn zip(project: &Project, windows: Option<PathBuf>, directory: &Path) -> Result<PathBuf> {
    let shell = &project.shell;
    setup::ensure(shell, &[setup::BUILD, setup::ZIP])?;
    cmd!(shell, "cargo build --release --package mizzle-godot").run()?;

    let stage = shell.create_temp_dir()?;
    let addon = stage.path().join("addons/mizzle");
    copy_tree(shell, &Path::new(ROOT).join("addon"), &addon)?;
    for file in ["LICENSE-MIT", "LICENSE-APACHE"] {
        shell.copy_file(file, &addon)?;
    }
    notices::write(project, "mizzle-godot", windows.is_some(), &addon)?;
    let own = project.release(&format!("{DLL_PREFIX}mizzle_godot{DLL_SUFFIX}"));
    let mut manifest = shell.read_file(addon.join(MANIFEST))? + "\n";
    for (system, arch, library) in [(OS, ARCH, own)].into_iter().chain(windows.map(|dll| ("windows", "x86_64", dll))) {
        let (arch, name) = (arch.replace("aarch64", "arm64"), library.file_name().unwrap_or_default().display());
        shell.copy_file(&library, shell.create_dir(addon.join(format!("bin/{system}-{arch}")))?)?;
        manifest += &format!("{system}.{arch} = \"bin/{system}-{arch}/{name}\"\n");
    }
    shell.write_file(addon.join(MANIFEST), manifest)?;

    let zip = directory.join("mizzle-godot.zip");
    shell.remove_path(&zip)?;
    let _directory = shell.push_dir(stage.path());
    cmd!(shell, "zip --quiet --recurse-paths {zip} addons").quiet().run()?;
    Ok(zip)
}

/// Unpacks the zip in a Godot project.
pub fn install(project: &Project, godot_project: &Path) -> Result<()> {
    let shell = &project.shell;
    let directory = shell.create_temp_dir()?;
    let zip = zip(project, None, directory.path())?;
    Ok(cmd!(shell, "unzip -q -o {zip} -d {godot_project}").quiet().run()?)
}

/// Does the one thing that a game needs of the editor.
pub fn list(shell: &Shell, godot_project: &Path) -> Result<()> {
    Ok(shell.write_file(godot_project.join(".godot/extension_list.cfg"), "res://addons/mizzle/mizzle.gdextension\n")?)
}

/// Leaves out what Godot and `install` have put in a project.
pub fn copy_tree(shell: &Shell, from: &Path, to: &Path) -> Result<()> {
    shell.create_dir(to)?;
    for path in shell.read_dir(from)? {
        let Some(name) = path.file_name().filter(|name| *name != ".godot" && *name != "addons") else { continue };
        if path.is_dir() {
            copy_tree(shell, &path, &to.join(name))?;
        } else {
            shell.copy_file(&path, to)?;
        }
    }
    Ok(())
}
