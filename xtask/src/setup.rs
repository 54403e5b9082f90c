//! Finds out what a task lacks, and installs it where apt can.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

/// The variables that tell the Vulkan loader which drivers to use: the present name, and the older one.
pub const DRIVER_VARIABLES: [&str; 2] = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"];

/// Something that a task needs, and the Debian packages that provide it.
pub struct Need {
    what: &'static str,
    packages: &'static str,
    probe: Probe,
}

enum Probe {
    Program(&'static str),
    Header(&'static str),
    Found(fn() -> bool),
}

const fn program(name: &'static str, packages: &'static str) -> Need {
    Need { what: name, packages, probe: Probe::Program(name) }
}

const fn header(name: &'static str, packages: &'static str) -> Need {
    Need { what: name, packages, probe: Probe::Header(name) }
}

const fn other(what: &'static str, packages: &'static str, found: fn() -> bool) -> Need {
    Need { what, packages, probe: Probe::Found(found) }
}

pub const BUILD: &[Need] = &[
    program("cc", "gcc libc6-dev"),
    program("glslangValidator", "glslang-tools"),
    header("vulkan/vulkan.h", "libvulkan-dev"),
    header("GLFW/glfw3.h", "libglfw3-dev"),
    header("png.h", "libpng-dev"),
];

pub const DRAW: &[Need] = &[other("a Vulkan driver", "mesa-vulkan-drivers", || !drivers().is_empty())];

pub const TEST: &[Need] = &[
    other("Mesa's lavapipe driver", "mesa-vulkan-drivers", || lavapipe().is_some()),
    other("the Khronos validation layer", "vulkan-validationlayers", has_validation_layer),
    program("xvfb-run", "xvfb"),
    program("xauth", "xauth"),
    program("xdotool", "xdotool"),
];

pub const MINGW: &[Need] = &[program("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64-win32")];

pub const WINE: &[Need] = &[program("wine", "wine wine64"), header("stb/stb_image_write.h", "libstb-dev")];

pub const ZIP: &[Need] = &[program("zip", "zip"), program("unzip", "unzip")];

pub const PYTHON: &[Need] = &[program("pip3", "python3-pip")];

pub const BABYLON: &[Need] = &[program("node", "nodejs"), program("npm", "npm")];

pub const MONO: &[Need] = &[program("mono", "mono-runtime libmono-system-core4.0-cil libmono-system-numerics4.0-cil")];

pub const SDK: &[Need] = &[
    program("c++", "g++"),
    program("cmake", "cmake"),
    program("make", "make"),
    program("pkg-config", "pkgconf"),
    program("git", "git"),
];

pub const PICTURES: &[Need] =
    &[program("optipng", "optipng"), program("pngquant", "pngquant"), program("img2webp", "webp")];

pub const LINT: &[Need] = &[program("c++", "g++"), program("nm", "binutils")];

impl Need {
    fn is_met(&self, shell: &Shell) -> bool {
        match self.probe {
            Probe::Program(name) => has_program(name),
            Probe::Header(name) => {
                let preprocess = cmd!(shell, "cc -E -DGLFW_INCLUDE_NONE -x c -").stdin(format!("#include <{name}>\n"));
                preprocess.quiet().ignore_stdout().ignore_stderr().run().is_ok()
            }
            Probe::Found(found) => found(),
        }
    }
}

pub fn ensure(shell: &Shell, groups: &[&[Need]]) -> Result<()> {
    let unmet = || groups.iter().copied().flatten().filter(|need| !need.is_met(shell)).collect::<Vec<_>>();
    let missing = unmet();
    if missing.is_empty() {
        return Ok(());
    }
    ensure!(is_debian_like(), "please install these, then try again:{}", list(&missing));

    eprintln!("Installing what is missing:{}", list(&missing));
    let packages: Vec<_> = missing.iter().flat_map(|need| need.packages.split(' ')).collect();
    install(shell, &packages).with_context(|| format!("as root, run `apt-get install {}`", packages.join(" ")))?;
    let missing = unmet();
    ensure!(missing.is_empty(), "these are still missing after installing their packages:{}", list(&missing));
    Ok(())
}

fn list(needs: &[&Need]) -> String {
    needs.iter().map(|need| format!("\n  {} (Debian: {})", need.what, need.packages)).collect()
}

fn install(shell: &Shell, packages: &[&str]) -> Result<()> {
    let as_root: &[&str] = if cmd!(shell, "id -u").read()? == "0" { &[] } else { &["sudo"] };
    let apt = [as_root, &["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]].concat();
    let (launcher, apt) = (apt[0], &apt[1..]);
    // Tasks may run side by side, but apt may not.
    let turn = fs::File::open("/etc/debian_version")?;
    turn.lock()?;
    // One unreachable source fails the update, though the others may have all that is needed.
    cmd!(shell, "{launcher} {apt...} update").ignore_status().run()?;
    Ok(cmd!(shell, "{launcher} {apt...} install --yes --no-install-recommends {packages...}").run()?)
}

fn is_debian_like() -> bool {
    Path::new("/etc/debian_version").exists() && has_program("apt-get")
}

pub fn paths_in(variable: &str) -> Vec<PathBuf> {
    env::var_os(variable).map(|paths| env::split_paths(&paths).collect()).unwrap_or_default()
}

pub fn has_program(name: &str) -> bool {
    paths_in("PATH").iter().any(|directory| directory.join(name).is_file())
}

/// The loader's manifests of one kind: those that `variables` name first, then the system's.
fn manifests(variables: &[&str], kind: &str) -> Vec<PathBuf> {
    let chosen = variables.iter().flat_map(|variable| paths_in(variable));
    let data =
        paths_in("XDG_DATA_DIRS").into_iter().chain(["/etc", "/usr/local/share", "/usr/share"].map(PathBuf::from));
    let places = chosen.chain(data.map(|directory| directory.join("vulkan").join(kind)));
    let files = places.flat_map(|place| match fs::read_dir(&place) {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
        Err(_) => vec![place],
    });
    files.filter(|file| file.is_file()).collect()
}

fn drivers() -> Vec<PathBuf> {
    manifests(&DRIVER_VARIABLES, "icd.d")
}

/// Lavapipe's manifest for this architecture.
pub fn lavapipe() -> Option<PathBuf> {
    let names = [format!("lvp_icd.{}.json", env::consts::ARCH), "lvp_icd.json".into()];
    drivers().into_iter().find(|manifest| names.iter().any(|name| manifest.ends_with(name)))
}

/// Makes lavapipe the only driver of all later commands.
pub fn use_lavapipe(shell: &Shell) -> Result<()> {
    let manifest = lavapipe().context("lavapipe's driver manifest is missing")?;
    DRIVER_VARIABLES.iter().for_each(|variable| shell.set_var(variable, &manifest));
    Ok(())
}

fn has_validation_layer() -> bool {
    let layers = manifests(&["VK_LAYER_PATH", "VK_ADD_LAYER_PATH"], "explicit_layer.d");
    layers.iter().any(|manifest| manifest.ends_with("VkLayer_khronos_validation.json"))
}
