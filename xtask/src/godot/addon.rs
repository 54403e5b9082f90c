//! Builds the add-on, and packs it as the Asset Library does.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use super::ROOT;
use crate::{Project, setup};

/// Writes the zip, with this machine's library, and gives its path. Its `.gdextension` lists no other library: Godot
/// reports a listed one that is missing when a game is exported.
pub fn zip(project: &Project, directory: &Path) -> Result<PathBuf> {
    let shell = &project.shell;
    setup::ensure(shell, &[setup::BUILD, setup::ZIP])?;
    cmd!(shell, "cargo build --release --package mizzle-godot").run()?;

    let stage = shell.create_temp_dir()?;
    let addon = stage.path().join("addons/mizzle");
    copy_tree(shell, &Path::new(ROOT).join("addon"), &addon)?;
    for file in ["LICENSE-MIT", "LICENSE-APACHE"] {
        shell.copy_file(file, &addon)?;
    }
    let (library, arch) = (format!("{DLL_PREFIX}mizzle_godot{DLL_SUFFIX}"), ARCH.replace("aarch64", "arm64"));
    let folder = format!("bin/{OS}-{arch}");
    shell.copy_file(project.release(&library), shell.create_dir(addon.join(&folder))?)?;
    let manifest = addon.join("mizzle.gdextension");
    shell.write_file(&manifest, format!("{}\n{OS}.{arch} = \"{folder}/{library}\"\n", shell.read_file(&manifest)?))?;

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
    let zip = zip(project, directory.path())?;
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
