//! Running the harness, and the files that go in and come out.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use serde_json::Value;
use xshell::{Shell, TempDir};

pub const WAVE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/dambreak_wave.ply");

/// Sees x from -2 to 2 and y from -1.5 to 1.5, at 16 pixels a unit, from z = 5.
pub const FRONT_VIEW: &str = "--size 64x48 --eye 0,0,5 --target 0,0,0 --ortho 3";

pub fn harness() -> PathBuf {
    env::var_os("MIZZLE_HARNESS").expect("MIZZLE_HARNESS is not set: run these tests with `cargo xtask test`").into()
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[track_caller]
pub fn succeed(command: &mut Command) -> Output {
    let output = command.output().expect("the program starts");
    assert!(output.status.success(), "{command:?} ended with {}:\n{}", output.status, stderr(&output));
    output
}

/// A scratch directory in which the harness runs, with no display.
pub struct Workspace(TempDir);

impl Workspace {
    pub fn new() -> Self {
        Self(Shell::new().unwrap().create_temp_dir().unwrap())
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    #[track_caller]
    pub fn draw(&self, arguments: &str) -> Output {
        succeed(self.command(harness()).arg("--validate").args(arguments.split_whitespace()))
    }

    #[track_caller]
    pub fn dump(&self, name: &str, arguments: &str) -> FloatMap {
        self.draw(&format!("{arguments} --dump {name}=dump.pfm"));
        self.float_map("dump.pfm")
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, causes: &[&str]) {
        let output = self.command(harness()).args(arguments.split_whitespace()).output().unwrap();
        let message = stderr(&output);
        assert_eq!(output.status.code(), Some(1), "'{arguments}' gave: {message}");
        for cause in causes {
            assert!(message.contains(cause), "'{arguments}' should name '{cause}', but gave: {message}");
        }
    }

    pub fn float_map(&self, name: &str) -> FloatMap {
        let bytes = self.read(name);
        let parts: Vec<_> = bytes.splitn(4, |&byte| byte == b'\n').collect();
        let channels = match parts[0] {
            b"Pf" => 1,
            b"PF" => 3,
            other => panic!("{other:?} does not begin a PFM file"),
        };
        let (width, height) = str::from_utf8(parts[1]).unwrap().split_once(' ').unwrap();
        let (width, height): (usize, usize) = (width.parse().unwrap(), height.parse().unwrap());
        assert_eq!(parts[2], b"-1.0");
        assert_eq!(parts[3].len(), 4 * width * height * channels);
        let values = parts[3].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        FloatMap { width, height, channels, values }
    }

    /// The width, the height and the RGB bytes of a PNG file.
    pub fn picture(&self, name: &str) -> (u32, u32, Vec<u8>) {
        let mut reader = png::Decoder::new(Cursor::new(self.read(name))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        assert_eq!(frame.color_type, png::ColorType::Rgb);
        (frame.width, frame.height, bytes)
    }
}

/// A dump. Rows count from the bottom, as in the file.
#[derive(PartialEq)]
pub struct FloatMap {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
    pub values: Vec<f32>,
}

impl FloatMap {
    pub fn at(&self, column: usize, row: usize) -> &[f32] {
        &self.values[(row * self.width + column) * self.channels..][..self.channels]
    }

    /// The pixel that holds a point under `FRONT_VIEW`.
    pub fn at_point(&self, x: f32, y: f32) -> &[f32] {
        self.at(((x + 2.0) * 16.0) as usize, ((y + 1.5) * 16.0) as usize)
    }

    /// How many pixels have a channel that differs by more than `tolerance`.
    pub fn pixels_unlike(&self, other: &Self, tolerance: f32) -> usize {
        let pairs = self.values.chunks(self.channels).zip(other.values.chunks(self.channels));
        pairs.filter(|(own, other)| !own.iter().zip(*other).all(|(a, b)| (a - b).abs() <= tolerance)).count()
    }

    pub fn covered(&self) -> Vec<(usize, usize)> {
        let pixels = (0..self.height).flat_map(|row| (0..self.width).map(move |column| (column, row)));
        pixels.filter(|&(column, row)| self.at(column, row)[0] != 0.0).collect()
    }
}

pub fn ascii_ply<Row: AsRef<str>>(properties: &str, rows: &[Row]) -> String {
    let properties: String = properties.split(' ').map(|name| format!("property double {name}\n")).collect();
    let body: String = rows.iter().map(|row| format!("{}\n", row.as_ref())).collect();
    format!("ply\nformat ascii 1.0\nelement vertex {}\n{properties}end_header\n{body}", rows.len())
}

/// A block of fluid around the origin, 1.1 wide and high and 0.5 deep, with no radius.
pub fn block() -> String {
    let rows: Vec<_> = (0..11 * 11 * 5)
        .map(|cell| [cell % 11 - 5, cell / 11 % 11 - 5, cell / 121 - 2].map(|step| format!("{step}e-1")).join(" "))
        .collect();
    ascii_ply("x y z", &rows)
}

pub fn statistics(output: &Output) -> Value {
    serde_json::from_str(str::from_utf8(&output.stdout).unwrap().lines().last().unwrap()).unwrap()
}
