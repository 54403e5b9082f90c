//! The licences of the crates that are linked into a library.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::cmd;

use crate::{Project, windows};

const FILE: &str = "THIRD-PARTY-LICENSES";

/// Lists each crate with its licence's name and its source, and then each distinct licence file with its crates.
pub fn write(project: &Project, package: &str, with_windows: bool, directory: &Path) -> Result<()> {
    let shell = &project.shell;
    let targets = ["host-tuple", windows::MINGW].into_iter().take(1 + usize::from(with_windows));
    let flags = |flag| targets.clone().map(move |target| format!("--{flag}={target}"));
    let tree = cmd!(shell, "cargo tree --package {package} --edges normal,no-proc-macro --prefix none --no-dedupe");
    let tree = tree.args(flags("target")).quiet().read()?;
    let linked: BTreeSet<_> = tree.lines().collect();
    let metadata = cmd!(shell, "cargo metadata --format-version 1").args(flags("filter-platform")).quiet().read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let mut text = String::from("Mizzle holds Rust's standard library (MIT OR Apache-2.0) and these crates.\n\n");
    let mut files = BTreeMap::<String, Vec<String>>::new();
    for package in metadata["packages"].as_array().context("cargo listed no packages")? {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if linked.contains(name.as_str()) {
            text += &format!("{name}: {} {}\n", field("license"), field("repository"));
            for path in shell.read_dir(Path::new(field("manifest_path")).with_file_name(""))? {
                let file = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
                if path.is_file() && ["LICEN", "COPYING", "NOTICE"].iter().any(|start| file.starts_with(start)) {
                    files.entry(shell.read_file(path)?).or_default().push(name.clone());
                }
            }
        }
    }
    text.extend(files.iter().map(|(licence, crates)| format!("\n======== {}\n\n{licence}", crates.join(", "))));
    Ok(shell.write_file(directory.join(FILE), text)?)
}
