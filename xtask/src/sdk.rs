//! The C SDK: the libraries, the headers, the templates of `sdk/` and the licences, in one relocatable directory.

mod trial;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::cmd;

pub use self::trial::test;
use crate::{Project, notices};

const TEMPLATES: [(&str, &str); 3] = [
    ("MizzleConfig.cmake", "lib/cmake/Mizzle"),
    ("MizzleConfigVersion.cmake", "lib/cmake/Mizzle"),
    ("mizzle.pc", "lib/pkgconfig"),
];
const DOCUMENTS: [&str; 3] = ["LICENSE-APACHE", "LICENSE-MIT", "samples/minimal/minimal.c"];

/// Writes the archive of the release library, and of the Windows one if that is given.
pub fn pack(project: &Project, windows: Option<&Path>, directory: &Path) -> Result<PathBuf> {
    let shell = &project.shell;
    let id = cmd!(shell, "cargo pkgid --package mizzle").quiet().read()?;
    let version = id.rsplit(['#', '@']).next().context("cargo gave no version")?;
    let (name, staging) = (format!("mizzle-sdk-{version}"), shell.create_temp_dir()?);
    let folder = |path: &str| shell.create_dir(staging.path().join(&name).join(path));

    shell.copy_file(project.release("libmizzle.so"), folder("lib")?)?;
    if let Some(library) = windows {
        shell.copy_file(library, folder("bin")?)?;
        shell.copy_file(library.with_file_name("libmizzle.dll.a"), folder("lib")?)?;
    }
    for header in shell.read_dir("include")? {
        shell.copy_file(header, folder("include")?)?;
    }
    for (template, place) in TEMPLATES {
        let text = shell.read_file(format!("sdk/{template}"))?.replace("@VERSION@", version);
        shell.write_file(folder(place)?.join(template), text)?;
    }
    let documents = folder("share/doc/mizzle")?;
    DOCUMENTS.iter().try_for_each(|document| shell.copy_file(document, &documents))?;
    notices::write(project, "mizzle", windows.is_some(), &documents)?;

    let (archive, staging) = (directory.join(format!("{name}.tar.gz")), staging.path());
    cmd!(shell, "tar --create --gzip --sort=name --owner=0 --group=0 --file {archive} -C {staging} {name}").run()?;
    Ok(archive)
}
