//! What fits particles into an engine's frame: buffers, actors, containers, light, stereo and motion.

use crate::workspace::*;

/// Two balls that move right at 3 units a second: a large one at the origin, and a small one up and to the left.
fn balls() -> Workspace {
    let workspace = Workspace::new();
    let rows = ["0 0 0 0.5 3 0 0 1 1 1", "-1 1 0 0.25 3 0 0 1 0.5 0"];
    workspace.write("balls.ply", ascii_ply("x y z radius vx vy vz red green blue", &rows));
    workspace
}

const BALLS: &str = "balls.ply --draw ellipsoids";

#[test]
fn buffers_and_many_actors_draw_the_same_advanced_particles_with_their_motion() {
    let workspace = balls();
    let arguments = format!("{BALLS} --scene empty {FRONT_VIEW} --advance 0.25 --fps 24 --dump motion=motion.pfm");
    let pushed = workspace.dump("color", &arguments);
    assert!(pushed.at_point(1.15, 0.0)[0] > 0.0 && pushed.at_point(0.1, 0.0)[0] == 0.0);
    let motion = workspace.float_map("motion.pfm");
    let moved = motion.at_point(0.75, 0.0);
    assert!((moved[0] - 2.0).abs() < 0.01 && moved[1].abs() < 0.01, "{moved:?}");
    assert_eq!(motion.covered(), pushed.covered());

    let lent = workspace.dump("color", &format!("{arguments} --gpu-buffers --actors 3 --frames 3"));
    assert_eq!(lent.pixels_unlike(&pushed, 0.005), 0);
}

#[test]
fn stereo_shows_each_eye_beside_the_other() {
    let workspace = balls();
    let view = "--scene empty --size 128x48 --ortho 3 --eye 0,0,7.5 --target 0,0,0 --stereo";
    let depth = workspace.dump("depth", &format!("{BALLS} {view}"));
    let covered = depth.covered();
    let (left, right): (Vec<_>, Vec<_>) = covered.iter().partition(|(column, _)| *column < 64);
    // The eyes are a quarter of a unit apart, which is four pixels.
    let shifted: Vec<_> = left.iter().map(|&(column, row)| (column + 64 - 4, row)).collect();
    assert!(left.len() > 200 && shifted == right);
}

#[test]
fn a_lamp_and_fog_follow_their_laws() {
    let workspace = balls();
    let view = format!("{BALLS} --scene wall {FRONT_VIEW} --fog 0.2");
    let (plain, lit) =
        (workspace.dump("color", &view), workspace.dump("color", &format!("{view} --lamp 0,0,2.5:4,0,0:60")));
    let (before, after) = (plain.at_point(0.0, 0.0), lit.at_point(0.0, 0.0));
    let expected = (-0.2_f32 * 4.5).exp();
    assert!((after[0] - before[0] - expected).abs() < 0.01 && after[2] == before[2], "{before:?} and {after:?}");

    let fog_share = |x: f32| 1.0 - (-0.2 * x.hypot(5.0)).exp();
    let ratio = plain.at_point(1.9, 0.0)[2] / plain.at_point(0.6, 0.0)[2];
    assert!((ratio - fog_share(1.9) / fog_share(0.6)).abs() < 0.005, "the wall's fog grows by {ratio}");
}

#[test]
fn a_ball_casts_its_shadow_on_the_floor_and_on_another() {
    let workspace = Workspace::new();
    // The sun shines along (0.3, -0.62, 0.72), so the small ball's shadow falls on the large one's top.
    workspace.write("pair.ply", ascii_ply("x y z radius", &["0 0.5 0 0.5", "-0.3 1.62 -0.72 0.2"]));
    let view = "pair.ply --draw ellipsoids --size 64x48 --eye 0,5,0 --target 0,0,0 --ortho 3";
    let (plain, shadowed) = (workspace.dump("color", view), workspace.dump("color", &format!("{view} --shadows")));
    let left = |x: f32, z: f32| shadowed.at_point(x, -z)[0] / plain.at_point(x, -z)[0];
    assert!(left(0.0, 0.0) < 0.7 && left(0.4, 0.95) < 0.7, "{} and {}", left(0.0, 0.0), left(0.4, 0.95));
    assert!((left(-0.3, -0.75) - 1.0).abs() < 0.01 && (left(-1.0, 1.0) - 1.0).abs() < 0.01);
}

#[test]
fn a_container_clips_several_fluids_and_their_foam_shows() {
    let workspace = Workspace::new();
    workspace.write("block.ply", block());
    workspace.write("drop.ply", ascii_ply("x y z radius", &["1.2 0 0 0.15"]));
    workspace.write("foam.ply", ascii_ply("x y z radius", &["-1.2 0 0 0.2"]));
    let fluids = "block.ply --also drop.ply:lava --diffuse foam.ply --container box:0,0,0:1.8,0.25,1 --layers 1";
    let depth = workspace.dump("depth", &format!("{fluids} --scene empty {FRONT_VIEW} --dump color=color.pfm"));
    assert!(depth.at_point(0.0, 0.2)[0] > 0.0 && depth.at_point(0.0, 0.3)[0] == 0.0);
    let color = workspace.float_map("color.pfm");
    let (lava, foam) = (color.at_point(1.2, 0.0), color.at_point(-1.2, 0.0));
    assert!(lava[0] > 3.0 * lava[2], "{lava:?}");
    assert!(foam[2] > 0.3 && depth.at_point(-1.2, 0.0)[0] == 0.0, "{foam:?}");
}

#[test]
fn the_live_scene_holds_its_water_and_pours_its_lava() {
    let workspace = Workspace::new();
    let view = "--size 64x48 --eye 0,0.75,5 --target 0,0.75,0 --ortho 1.5";
    let dumps = "--dump thickness=thickness.pfm --out-all frame";
    let color = workspace.dump("color", &format!("--scene live {view} --start 0.13 --frames 2 {dumps}"));
    let thickness = workspace.float_map("thickness.pfm");
    let width = thickness.at(32, 4)[0];
    assert!((width - 0.9).abs() < 0.03, "the water is {width} m across");
    // A pixel is a thirty-second of a metre, and each of 23,958 particles holds 27 mm cubed.
    let pool = thickness.covered().iter().filter(|(_, row)| *row < 14).count();
    let volume = 0.9 * pool as f32 / (32.0 * 32.0);
    assert!((volume / 0.4716 - 1.0).abs() < 0.1, "{volume} cubic metres");
    assert!(thickness.covered().iter().all(|(column, _)| (3..61).contains(column)), "water has left the tank");
    let lava = color.at(48, 22);
    assert!(lava[0] > 0.25 && lava[0] > 3.0 * lava[2], "{lava:?}");
    assert!(workspace.picture("frame0001.png") != workspace.picture("frame0002.png"));
}
