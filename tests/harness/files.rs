//! Reading particle files.

use glam::Vec3;

use crate::workspace::*;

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
