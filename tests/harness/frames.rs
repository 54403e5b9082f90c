//! Scenes, cameras, sequences, dumps and statistics.

use std::fs;

use glam::Vec3;
use serde_json::Value;

use crate::workspace::*;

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
