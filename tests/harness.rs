//! Runs the C hosts that `cargo xtask build` leaves in `target/release`, as a script would.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use glam::Vec3;
use serde_json::Value;
use tempfile::TempDir;

const WAVE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/dambreak_wave.ply");

/// Sees x from -2 to 2 and y from -1.5 to 1.5, at 16 pixels a unit, from z = 5.
const FRONT_VIEW: &str = "--size 64x48 --eye 0,0,5 --target 0,0,0 --ortho 3";

fn harness() -> PathBuf {
    env::var_os("MIZZLE_HARNESS").expect("MIZZLE_HARNESS is not set: run these tests with `cargo xtask test`").into()
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[track_caller]
fn succeed(command: &mut Command) -> Output {
    let output = command.output().expect("the program starts");
    assert!(output.status.success(), "{command:?} ended with {}:\n{}", output.status, stderr(&output));
    output
}

/// A scratch directory in which the harness runs, with no display.
struct Workspace(TempDir);

impl Workspace {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    #[track_caller]
    fn draw(&self, arguments: &str) -> Output {
        succeed(self.command(harness()).arg("--validate").args(arguments.split_whitespace()))
    }

    #[track_caller]
    fn dump(&self, name: &str, arguments: &str) -> FloatMap {
        self.draw(&format!("{arguments} --dump {name}=dump.pfm"));
        self.float_map("dump.pfm")
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, causes: &[&str]) {
        let output = self.command(harness()).args(arguments.split_whitespace()).output().unwrap();
        let message = stderr(&output);
        assert_eq!(output.status.code(), Some(1), "'{arguments}' gave: {message}");
        for cause in causes {
            assert!(message.contains(cause), "'{arguments}' should name '{cause}', but gave: {message}");
        }
    }

    fn float_map(&self, name: &str) -> FloatMap {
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
    fn picture(&self, name: &str) -> (u32, u32, Vec<u8>) {
        let mut reader = png::Decoder::new(Cursor::new(self.read(name))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        assert_eq!(frame.color_type, png::ColorType::Rgb);
        (frame.width, frame.height, bytes)
    }
}

/// A dump. Rows count from the bottom, as in the file.
#[derive(PartialEq)]
struct FloatMap {
    width: usize,
    height: usize,
    channels: usize,
    values: Vec<f32>,
}

impl FloatMap {
    fn at(&self, column: usize, row: usize) -> &[f32] {
        &self.values[(row * self.width + column) * self.channels..][..self.channels]
    }

    /// The pixel that holds a point under `FRONT_VIEW`.
    fn at_point(&self, x: f32, y: f32) -> &[f32] {
        self.at(((x + 2.0) * 16.0) as usize, ((y + 1.5) * 16.0) as usize)
    }

    fn covered(&self) -> Vec<(usize, usize)> {
        let pixels = (0..self.height).flat_map(|row| (0..self.width).map(move |column| (column, row)));
        pixels.filter(|&(column, row)| self.at(column, row)[0] != 0.0).collect()
    }
}

fn ascii_ply<Row: AsRef<str>>(properties: &str, rows: &[Row]) -> String {
    let properties: String = properties.split(' ').map(|name| format!("property double {name}\n")).collect();
    let body: String = rows.iter().map(|row| format!("{}\n", row.as_ref())).collect();
    format!("ply\nformat ascii 1.0\nelement vertex {}\n{properties}end_header\n{body}", rows.len())
}

/// A block of fluid around the origin, 1.1 wide and high and 0.5 deep, with no radius.
fn block() -> String {
    let rows: Vec<_> = (0..11 * 11 * 5)
        .map(|cell| [cell % 11 - 5, cell / 11 % 11 - 5, cell / 121 - 2].map(|step| format!("{step}e-1")).join(" "))
        .collect();
    ascii_ply("x y z", &rows)
}

fn statistics(output: &Output) -> Value {
    serde_json::from_str(str::from_utf8(&output.stdout).unwrap().lines().last().unwrap()).unwrap()
}

/// The same two coloured particles, after an element of lists and with a list among their properties.
fn coloured_pair(format: &str, line_end: &str) -> Vec<u8> {
    let header = format!(
        "ply\nformat {format} 1.0\ncomment two particles\nelement face 1\nproperty list uchar int32 vertex_indices\n\
         element vertex 2\nproperty float32 x\nproperty double y\nproperty short z\nproperty list uint8 char tags\n\
         property float radius\nproperty uchar red\nproperty uchar green\nproperty ushort blue\nend_header\n"
    );
    let mut bytes = header.replace('\n', line_end).into_bytes();
    if format == "ascii" {
        let rows = "10 0 0 0 0 0 0 0 0 0 0\n-1 0.5 -2 1 7 0.5 255 128 0\n1 -.25 1 0 7.5e-1 0 64 65535\n";
        bytes.extend(rows.replace('\n', line_end).bytes());
        return bytes;
    }
    // The first byte of the data is an LF, which must not be taken for part of a line end.
    bytes.push(b'\n');
    bytes.extend([0; 40]);
    let rows = [
        (-1.0_f32, 0.5_f64, -2_i16, &[1_u8, 7][..], 0.5_f32, [255_u8, 128], 0_u16),
        (1.0, -0.25, 1, &[0], 0.75, [0, 64], 65535),
    ];
    let ordered = |little: &[u8]| -> Vec<u8> {
        if format == "binary_big_endian" { little.iter().rev().copied().collect() } else { little.to_vec() }
    };
    for (x, y, z, tags, radius, red_green, blue) in rows {
        bytes.extend([ordered(&x.to_le_bytes()), ordered(&y.to_le_bytes()), ordered(&z.to_le_bytes())].concat());
        bytes.extend([tags, &ordered(&radius.to_le_bytes()), &red_green, &ordered(&blue.to_le_bytes())].concat());
    }
    bytes
}

#[test]
fn every_form_of_ply_gives_the_same_picture() {
    let workspace = Workspace::new();
    let draw = |bytes: Vec<u8>| {
        workspace.write("pair.ply", bytes);
        workspace.dump("color", &format!("pair.ply --draw ellipsoids --scene empty {FRONT_VIEW}"))
    };
    let reference = draw(coloured_pair("ascii", "\n"));
    assert!(reference.at_point(-1.0, 0.5)[0] > 0.0 && reference.at_point(-1.0, 0.5)[2] == 0.0);
    assert!(reference.at_point(1.0, -0.25)[0] == 0.0 && reference.at_point(1.0, -0.25)[2] > 0.0);

    let forms = [("ascii", "\r"), ("binary_little_endian", "\r"), ("binary_big_endian", "\r\n")];
    for (format, line_end) in forms {
        assert!(draw(coloured_pair(format, line_end)) == reference, "{format} with {line_end:?}");
    }
    assert!(draw([&b"\xEF\xBB\xBF"[..], &coloured_pair("ascii", "\r\n")].concat()) == reference, "with a BOM");
}

#[test]
fn integer_colours_are_srgb_and_float_colours_are_linear() {
    let workspace = Workspace::new();
    let properties = "x y z radius red green blue";
    let integers = ascii_ply(properties, &["0 0 0 1 128 128 1"]).replace("double red", "uchar red");
    workspace.write("integers.ply", integers.replace("double green", "uchar green"));
    workspace.write("floats.ply", ascii_ply(properties, &["0 0 0 1 0.21586 0.21586 1"]));
    let [integers, floats] = ["integers.ply", "floats.ply"].map(|file| {
        let color = workspace.dump("color", &format!("{file} --draw spheres --scene empty {FRONT_VIEW}"));
        Vec3::from_slice(color.at_point(0.0, 0.0))
    });
    assert!(floats.x > 0.0 && integers.abs_diff_eq(floats, 0.003), "{integers} and {floats}");
}

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let workspace = Workspace::new();
    let good = ascii_ply("x y z", &["0 0 0", "1 1 1"]);
    let binary = coloured_pair("binary_little_endian", "\n");
    let cases: [(Vec<u8>, &str); 14] = [
        (Vec::new(), "empty"),
        (b"\x89PNG\r\n\x1a\n".into(), "not a PLY file"),
        (good[..40].into(), "cut off in its header"),
        (binary[..binary.len() - 1].into(), "cut off: it ends after 1 of the 2 'vertex' rows"),
        (good.replace("vertex 2", "vertex 4000000000").into(), "after 2 of the 4000000000"),
        (good.replace("vertex 2", "vertex 99999999999999999999999").into(), "too large"),
        (good.replace("vertex 2", "vertex -2").into(), "whole number"),
        (good.replace("vertex", "point").into(), "no 'vertex' element"),
        (good.replace("double z", "double w").into(), "no property 'z'"),
        (good.replace("double z", "quad z").into(), "unknown property type"),
        (good.replace("1 1 1", "1 1,5 1").into(), "line 9: '1,5' is not a number"),
        (good.replace("0 0 0", "0 0").into(), "line 8 has too few values"),
        (good.replace("0 0 0", "0 0 0 0").into(), "line 8 has more values"),
        (ascii_ply("x y z vx", &["0 0 0 0"]).into(), "no property 'vy'"),
    ];
    for (bytes, cause) in cases {
        workspace.write("bad.ply", bytes);
        workspace.refuses("bad.ply", &["bad.ply", cause]);
    }
    workspace.refuses("absent.ply", &["absent.ply", "cannot open"]);
}

#[test]
fn a_bad_argument_is_named() {
    let workspace = Workspace::new();
    let malformed = "--size 0x10, --size 64, --eye 1, --fov 180, --radius nan, --radius 0, --frames 1.5, --draw mist, \
                     --scene moon, --dump speed=a.pfm, --dump depth, --color 1, --features some, --out, --colour, \
                     --fov 40 --ortho 2, --device 99, --radius-scale 1000, --smoothing 9, --window";
    for arguments in malformed.split(", ") {
        workspace.refuses(arguments, &[arguments.split(' ').next().unwrap()]);
    }
    let unavailable = "--draw soft, --draw simple-fluid, --rain 1, --softness 1, --anisotropy auto, --dump rain=a.pfm";
    for arguments in unavailable.split(", ") {
        workspace.refuses(arguments, &[arguments.split(' ').next().unwrap(), "not available in this version"]);
    }
    workspace.refuses("--scene empty --size 8x8 --out absent/a.png", &["--out", "absent/a.png"]);
}

#[test]
fn help_and_the_list_of_scenes_go_to_stdout() {
    assert!(succeed(Command::new(harness()).arg("--help")).stdout.starts_with(b"Usage"));
    assert_eq!(succeed(Command::new(harness()).arg("--list-scenes")).stdout, b"default\nempty\nwall\n");
}

#[test]
fn validation_without_its_layer_fails() {
    let workspace = Workspace::new();
    let output = workspace.command(harness()).arg("--validate").env("VK_LAYER_PATH", ".").output().unwrap();
    assert!(!output.status.success() && stderr(&output).contains("VK_LAYER_KHRONOS_validation"));
}

#[test]
fn dumps_are_bottom_row_first_and_in_world_units() {
    let workspace = Workspace::new();
    workspace.write("ball.ply", ascii_ply("x y z radius", &["1 0.75 1 0.5"]));
    for depth_range in ["", "--reversed-z"] {
        workspace.draw(&format!(
            "ball.ply --draw ellipsoids --scene wall {FRONT_VIEW} {depth_range} --out ball.png \
             --dump depth=depth.pfm --dump normal=normal.pfm"
        ));
        let (depth, normal) = (workspace.float_map("depth.pfm"), workspace.float_map("normal.pfm"));
        assert_eq!((depth.width, depth.height, depth.channels, normal.channels), (64, 48, 1, 3));

        let (x, y) = (1.0 + 2.5 / 16.0, 0.75 + 3.5 / 16.0);
        let mut expected = Vec3::new(x - 1.0, y - 0.75, 0.0) / 0.5;
        expected.z = (1.0 - expected.length_squared()).sqrt();
        assert!((depth.at_point(x, y)[0] - (4.0 - 0.5 * expected.z)).abs() < 0.004);
        assert!(Vec3::from_slice(normal.at_point(x, y)).abs_diff_eq(expected, 0.01));
        assert_eq!(depth.at_point(x, -y), [0.0]);
        assert_eq!(normal.at_point(-x, y), [0.0; 3]);

        let (width, _, bytes) = workspace.picture("ball.png");
        let red_at = |column: u32, row_from_top: u32| bytes[3 * (row_from_top * width + column) as usize];
        assert!(red_at(48, 12) > 0 && red_at(48, 36) == 0);
    }
}

#[test]
fn the_wall_cuts_the_thickness_of_fluid() {
    let workspace = Workspace::new();
    workspace.write("block.ply", block());
    for (scene, expected) in [("empty", 0.5), ("wall", 0.25)] {
        let thickness = workspace.dump("thickness", &format!("block.ply --scene {scene} {FRONT_VIEW}"));
        let middle = thickness.at_point(0.0, 0.0)[0];
        assert!((middle - expected).abs() < 0.06, "{middle} in the scene {scene}");
        assert_eq!(thickness.at_point(1.5, 0.0), [0.0]);
    }
}

#[test]
fn the_wall_hides_what_is_behind_it_in_perspective() {
    let workspace = Workspace::new();
    workspace.write("pair.ply", ascii_ply("x y z radius", &["-1 0 -0.45 0.5", "1 0 -0.55 0.5"]));
    for depth_range in ["", "--reversed-z"] {
        let view = "--size 64x48 --eye 0,0,5 --target 0,0,0 --fov 40";
        let depth = workspace.dump("depth", &format!("pair.ply --draw ellipsoids --scene wall {view} {depth_range}"));
        let covered = depth.covered();
        assert!(!covered.is_empty());
        assert!(covered.iter().all(|&(column, row)| column < 32 && (4.94..5.001).contains(&depth.at(column, row)[0])));
    }
}

#[test]
fn anisotropy_replaces_the_radius_as_the_shape() {
    let workspace = Workspace::new();
    let properties = "x y z radius t0x t0y t0z t0w t1x t1y t1z t1w t2x t2y t2z t2w";
    workspace.write("rod.ply", ascii_ply(properties, &["0 0 0 0.1 0 1 0 1 1 0 0 0.25 0 0 1 0.5"]));
    let depth = workspace.dump("depth", &format!("rod.ply --draw ellipsoids --scene empty {FRONT_VIEW}"));
    assert!((depth.at_point(0.0, 0.0)[0] - 4.5).abs() < 0.01);
    assert!(depth.at_point(0.0, 0.85)[0] > 0.0 && depth.at_point(0.35, 0.0)[0] == 0.0);
}

#[test]
fn a_missing_radius_is_estimated_despite_duplicates() {
    let workspace = Workspace::new();
    let flat_grid_twice: Vec<_> = (0..800).map(|cell| format!("{} 0 {}", cell % 20, cell / 20 % 20)).collect();
    workspace.write("grid.ply", ascii_ply("x y z", &flat_grid_twice));
    let output = workspace.draw("grid.ply --draw spheres --scene empty --size 16x16");
    assert!(stderr(&output).contains("estimated 0.5,"), "{}", stderr(&output));
}

#[test]
fn the_default_camera_frames_any_particles() {
    let workspace = Workspace::new();
    let mut with_strays: Vec<_> = (0..30).map(|step| format!("{} {} 0 0.5", step % 6, step / 6)).collect();
    with_strays.extend(["nan 0 0 1", "0 -inf 0 1", "50 0 0 0", "1e9 0 0 1"].map(String::from));
    let far_out = ["1200000000.25 5 -3e8 0.01", "1200000000.26 5.01 -3e8 0.01"].map(String::from);
    for rows in [&with_strays[..], &far_out, &["1 2 3 1e-4".into()]] {
        workspace.write("particles.ply", ascii_ply("x y z radius", rows));
        let covered = workspace.dump("depth", "particles.ply --draw ellipsoids --size 64x48").covered();
        assert!(covered.len() > 400, "{} pixels for {}", covered.len(), rows[0]);
        assert!(covered.iter().all(|(column, row)| (1..63).contains(column) && (1..47).contains(row)));
    }
    workspace.write("none.ply", ascii_ply::<&str>("x y z", &[]));
    assert!(workspace.dump("depth", "none.ply --size 64x48").covered().is_empty());
}

#[test]
fn a_sequence_shows_one_file_a_frame_and_the_last_holds() {
    let workspace = Workspace::new();
    workspace.write("left.ply", ascii_ply("x y z radius", &["-1 0 0 0.5"]));
    workspace.write("right.ply", ascii_ply("x y z radius", &["1 0 0 0.5", "1 1 0 0.5"]));
    for (frames, shown_x) in [("--frames 1", -1.0), ("", 1.0), ("--frames 5 --fps 30 --seed 7", 1.0)] {
        let arguments = format!("left.ply right.ply --draw spheres --scene empty {FRONT_VIEW} {frames}");
        let depth = workspace.dump("depth", &arguments);
        assert!(depth.at_point(shown_x, 0.0)[0] > 0.0 && depth.at_point(-shown_x, 0.0)[0] == 0.0, "{frames}");
    }
}

#[test]
fn statistics_are_the_last_line_and_count_bad_particles() {
    let workspace = Workspace::new();
    workspace.write("three.ply", ascii_ply("x y z radius", &["0 0 0 1", "nan 0 0 1", "1 0 0 -1"]));
    let statistics = statistics(&workspace.draw("three.ply --scene empty --size 64x48 --frames 3 --stats"));
    assert!(statistics["device"].as_str().is_some_and(|name| !name.is_empty()));
    assert_eq!([&statistics["frames"], &statistics["particles"], &statistics["skipped"]], [3, 3, 2]);
    for key in ["frame_ms", "gpu_ms", "record_us", "memory_bytes"] {
        assert!(statistics[key].as_f64().unwrap() > 0.0, "{key} in {statistics}");
    }
    let passes = statistics["passes"].as_object().unwrap();
    assert!(!passes.is_empty() && passes.values().all(Value::is_number));
}

#[test]
fn the_wave_looks_the_same_with_no_features_and_with_all() {
    let workspace = Workspace::new();
    workspace.write("wave.ply", fs::read(WAVE).unwrap());
    let [bare, full] = ["none", "all"].map(|features| {
        workspace.draw(&format!("wave.ply --size 160x90 --features {features} --out wave.png --dump depth=depth.pfm"));
        assert!(workspace.float_map("depth.pfm").covered().len() > 160 * 90 / 12);
        workspace.picture("wave.png").2
    });
    let different = bare.iter().zip(&full).filter(|(bare, full)| bare.abs_diff(**full) > 2).count();
    assert!(different < bare.len() / 200, "{different} bytes differ");
}

#[test]
fn the_minimal_host_draws_water() {
    let workspace = Workspace::new();
    let output = succeed(
        workspace
            .command(harness().with_file_name("mizzle-minimal"))
            .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
            .env("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"),
    );
    let messages = String::from_utf8_lossy(&output.stdout).into_owned() + &stderr(&output);
    assert!(!messages.contains("Validation Error"), "{messages}");

    let picture = workspace.read("water.ppm");
    let pixels = picture.strip_prefix(b"P6\n640 360\n255\n").unwrap().as_chunks::<3>().0;
    let bluish = pixels.iter().filter(|[red, _, blue]| blue > red).count();
    assert_eq!(pixels.len(), 640 * 360);
    assert!((20_000..80_000).contains(&bluish), "{bluish} pixels of water");
}

/// Drags a quarter turn, zooms out, resizes and closes. The title tells the size of the last frame drawn.
const DRIVE_WINDOW: &str = r#"
    timeout 120 "$@" &
    window=$(timeout 60 xdotool search --sync --name '^Mizzle 64x48$')
    xdotool windowmove "$window" 0 0 windowsize --sync "$window" 300 200 windowfocus --sync "$window"
    xdotool mousemove 280 50 mousedown 1 mousemove 18 50 mouseup 1 click --repeat 3 --delay 1 5
    xdotool windowsize "$window" 300 100
    timeout 60 xdotool search --sync --name '^Mizzle 300x100$'
    xdotool key Escape
    wait $!
"#;

#[test]
fn the_window_resizes_orbits_and_zooms() {
    let workspace = Workspace::new();
    workspace.write("ball.ply", ascii_ply("x y z radius", &["1 0 0 0.5"]));
    workspace.write("drive.sh", DRIVE_WINDOW);
    let arguments = "ball.ply --window --validate --draw ellipsoids --scene empty --size 64x48 --eye 0,0,5 \
                     --target 0,0,0 --dump depth=depth.pfm";
    let mut command = workspace.command("xvfb-run");
    succeed(
        command
            .args(["--auto-servernum", "--server-args=-screen 0 640x480x24 -noreset", "sh", "drive.sh"])
            .arg(harness())
            .args(arguments.split_whitespace()),
    );

    let depth = workspace.float_map("depth.pfm");
    assert_eq!((depth.width, depth.height), (300, 100));
    let expected = 5.0 / 0.9_f32.powi(3) - 1.5;
    assert!((depth.at(150, 50)[0] - expected).abs() < 0.02, "{:?}", depth.at(150, 50));
}
