//! Finds the user's Godot, or unpacks Debian's under `target/`.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

use crate::{Project, setup};

/// The first Debian suite with Godot 4.4 or later.
const SUITE: &str = "forky";
/// Its Godot needs its own C library, and so its own drivers.
const PACKAGES: &str = "godot mesa-vulkan-drivers libvulkan1 vulkan-validationlayers libgl1 libxcursor1 libxinerama1 \
                        libxi6 libxrandr2 libxkbcommon0 libc-bin";

pub struct Engine<'a> {
    shell: &'a Shell,
    program: PathBuf,
    /// Where Debian's packages are unpacked, if the program is one of those.
    root: Option<PathBuf>,
    /// Takes Godot's settings and caches in tests.
    home: PathBuf,
}

impl<'a> Engine<'a> {
    pub fn find(project: &'a Project) -> Result<Self> {
        let (shell, directory) = (&project.shell, project.target.join("godot"));
        let home = directory.join("home");
        if let Some(program) = env::var_os("GODOT").or(setup::has_program("godot").then(|| "godot".into())) {
            return Ok(Self { shell, program: program.into(), root: None, home });
        }
        let root = directory.join(SUITE);
        if !root.exists() {
            unpack(shell, &root).context("could not install Godot; install 4.4 or later, and name it in GODOT")?;
        }
        Ok(Self { shell, program: root.join("usr/bin/godot"), root: Some(root), home })
    }

    /// Godot in a project, on the user's display.
    pub fn command(&self, project: &Path) -> Cmd<'a> {
        self.launch(&[], &self.program).arg("--path").arg(project)
    }

    /// Godot in a project, on lavapipe and a display of its own, and ended if it hangs.
    pub fn unattended(&self, project: &Path) -> Result<Cmd<'a>> {
        let wrappers = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x720x24", "timeout", "300"];
        let folders = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"].map(|name| (name, self.home.join(name)));
        let godot = self.on_lavapipe(self.launch(&wrappers, &self.program))?.envs(folders);
        Ok(godot.env("GODOT_SILENCE_ROOT_WARNING", "1").args(["--audio-driver", "Dummy", "--path"]).arg(project))
    }

    /// Another program, on the same driver as `unattended`.
    pub fn beside(&self, program: &Path) -> Result<Cmd<'a>> {
        self.on_lavapipe(self.launch(&[], program))
    }

    fn on_lavapipe(&self, command: Cmd<'a>) -> Result<Cmd<'a>> {
        let manifest = match &self.root {
            Some(root) => root.join("usr/share/vulkan/icd.d/lvp_icd.json"),
            None => setup::lavapipe().context("lavapipe's driver manifest is missing")?,
        };
        Ok(command.envs(setup::DRIVER_VARIABLES.map(|variable| (variable, &manifest))))
    }

    fn launch(&self, wrappers: &[&str], program: &Path) -> Cmd<'a> {
        let mut words: Vec<OsString> = wrappers.iter().map(OsString::from).collect();
        let mut variables = Vec::new();
        if let Some(root) = &self.root {
            let libraries = root.join(format!("usr/lib/{}-linux-gnu", env::consts::ARCH));
            let path = format!("{0}:{0}/pulseaudio", libraries.display());
            words.extend([root.join("usr/bin/ld.so").into(), "--library-path".into(), path.into()]);
            variables.push(("XDG_DATA_DIRS", root.join("usr/share")));
            variables.push(("VK_LAYER_PATH", root.join("usr/share/vulkan/explicit_layer.d")));
        }
        words.push(program.into());
        self.shell.cmd(&words[0]).args(&words[1..]).envs(variables).quiet()
    }
}

/// Downloads with an apt state of its own, so nothing on the system changes.
fn unpack(shell: &Shell, root: &Path) -> Result<()> {
    let release = shell.read_file("/etc/os-release")?;
    let codename = release.lines().find_map(|line| line.strip_prefix("VERSION_CODENAME=")).context("not Debian")?;
    let (suite, format) = (format!("Release: {codename}"), "$(REPO_URI)");
    let mirrors = cmd!(shell, "apt-get indextargets --no-release-info --format {format} {suite}").read()?;
    let mirror = mirrors.lines().next().context("apt has no Debian mirror")?;

    eprintln!("Unpacking Godot from Debian {SUITE} in {}", root.display());
    let state = root.with_extension("apt");
    shell.remove_path(&state)?;
    for folder in ["lists/partial", "archives/partial"] {
        shell.create_dir(state.join(folder))?;
    }
    let source = format!("deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] {mirror} {SUITE} main");
    shell.write_file(state.join("sources.list"), source)?;
    shell.write_file(state.join("status"), "")?;
    let places = [
        ("Etc::sourcelist", "sources.list"),
        ("Etc::sourceparts", "none"),
        ("State::lists", "lists"),
        ("State::status", "status"),
        ("Cache", ""),
    ];
    let options = &places.map(|(name, place)| format!("-oDir::{name}={}", state.join(place).display()));
    let packages = PACKAGES.split(' ');
    cmd!(shell, "apt-get -qq {options...} update").quiet().run()?;
    cmd!(shell, "apt-get -qq {options...} install --download-only --no-install-recommends {packages...}")
        .quiet()
        .run()?;
    let unpacked = state.join("root");
    for package in shell.read_dir(state.join("archives"))? {
        if package.extension().is_some_and(|extension| extension == "deb") {
            cmd!(shell, "dpkg-deb --extract {package} {unpacked}").quiet().run()?;
        }
    }
    std::fs::rename(unpacked, root)?;
    Ok(shell.remove_path(state)?)
}
