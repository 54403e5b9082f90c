//! Soft particles, the simple fluid, custom shading, rain, and the scenes that show them.

use std::fs;

use crate::workspace::*;

/// One sprite, a quarter of a unit before the wall.
fn sprite(arguments: &str) -> FloatMap {
    let workspace = Workspace::new();
    workspace.write("puff.ply", ascii_ply("x y z radius vx vy vz", &["0 0 0.25 0.5 4 0 0"]));
    workspace.dump("color", &format!("puff.ply --draw soft --scene wall {FRONT_VIEW} {arguments}"))
}

#[test]
fn a_soft_sprite_is_flat_and_unlit_and_fades_over_the_softness() {
    let (whole, faded) = (sprite("--softness 0.1"), sprite("--softness 1"));
    let middle = whole.at_point(0.0, 0.0);
    assert!(middle[0] > 0.5 && middle.iter().all(|&channel| channel == middle[0]), "{middle:?}");
    assert!((faded.at_point(0.0, 0.0)[0] / middle[0] - 0.25).abs() < 0.01);
    assert!(whole.at_point(0.3, 0.0)[0] > 0.0 && whole.at_point(0.55, 0.0)[0] == 0.0);
}

#[test]
fn each_soft_option_reaches_the_look() {
    let plain = sprite("");
    let stretched = sprite("--stretch 0.5");
    assert!(stretched.at_point(0.8, 0.0)[0] > 0.0 && stretched.at_point(0.0, 0.8)[0] == 0.0);
    assert!(sprite("--blend multiply").covered().is_empty());
    assert_eq!(sprite("--blend additive").pixels_unlike(&plain, 0.002), 0);
    for option in ["--lit", "--flipbook --blend premultiplied", "--downsample 4"] {
        let color = sprite(option);
        assert!(color.at_point(0.0, 0.0)[0] > 0.0 && color != plain, "{option}");
    }
}

#[test]
fn the_simple_fluid_fills_a_block_with_its_colour() {
    let workspace = Workspace::new();
    workspace.write("block.ply", block());
    let color =
        workspace.dump("color", &format!("block.ply --draw simple-fluid --color 1,0,0 --scene wall {FRONT_VIEW}"));
    assert!(color.at_point(0.0, 0.0)[0] > 0.1 && color.at_point(0.0, 0.0)[2] == 0.0);
    assert_eq!(color.at_point(1.0, 0.0), [0.0; 3]);
}

#[test]
fn refraction_and_the_outline_reach_the_look() {
    let workspace = Workspace::new();
    let draw = |arguments| workspace.dump("color", &format!("--scene flat --size 96x54 --radius 0.03 {arguments}"));
    let plain = draw("");
    assert!(draw("--refraction 8") != plain && draw("--outline 1") != plain);
    assert!(draw("--draw fluid --refraction 0") != draw("--draw fluid"));
}

#[test]
fn a_shading_function_gets_the_time_the_radius_and_the_origin() {
    let workspace = Workspace::new();
    workspace.write("ball.ply", ascii_ply("x y z radius", &["0 0 1 0.5"]));
    workspace.write(
        "probe.wgsl",
        "fn shade(s: Surface) -> vec4f { return vec4f(parameter(0u).xy, s.position.z + parameter(1u).z, 1.0); }",
    );
    let arguments = "ball.ply --draw spheres --shading probe.wgsl --scene empty --frames 3 --fps 4 --stats";
    let color = workspace.dump("color", &format!("{arguments} {FRONT_VIEW}"));
    let found = color.at_point(0.0, 0.0);
    assert!(found.iter().zip([0.75, 0.5, 1.0]).all(|(found, expected)| (found - expected).abs() < 0.005), "{found:?}");
}

#[test]
fn faulty_shading_fails_with_the_compilers_message() {
    let workspace = Workspace::new();
    workspace.write("bad.wgsl", "fn shade(surface: Surface) -> vec4f {\n    return no_such_thing;\n}\n");
    workspace.refuses("--scene empty --size 8x8 --shading bad.wgsl", &["bad.wgsl", "no_such_thing", ":2:"]);
}

#[test]
fn the_shading_samples_draw() {
    let workspace = Workspace::new();
    workspace.write("block.ply", block());
    for (sample, draw) in [("toon_water", "fluid"), ("lava", "ellipsoids")] {
        let path = format!("{}/samples/shading/{sample}.wgsl", env!("CARGO_MANIFEST_DIR"));
        workspace.write("sample.wgsl", fs::read(path).unwrap());
        let arguments = format!("block.ply --draw {draw} --shading sample.wgsl --scene wall {FRONT_VIEW}");
        assert!(workspace.dump("color", &arguments).covered().len() > 200, "{sample}");
    }
}

#[test]
fn rain_needs_no_file_and_follows_the_clock_and_the_seed() {
    let workspace = Workspace::new();
    let rain = |arguments: &str| workspace.dump("rain", &format!("--scene empty --size 160x90 {arguments}"));
    let wet = rain("--rain 1 --fps 2 --frames 4");
    let drops = wet.values.chunks(3).filter(|pixel| pixel[2] > 0.5).count();
    assert!(drops > 100, "{drops} pixels of drops");
    assert!(rain("--rain 1 --fps 4 --frames 8 --stats").pixels_unlike(&wet, 0.01) < drops / 20);
    assert!(rain("--rain 1 --fps 2 --frames 4 --seed 1").pixels_unlike(&wet, 0.01) > drops);
    assert!(rain("--rain 0 --fps 2 --frames 4").values.iter().all(|&value| value == 0.0));
}

#[test]
fn scenes_show_their_own_particles_unless_there_is_a_file() {
    let workspace = Workspace::new();
    for scene in ["smoke", "knot", "flat"] {
        let statistics = statistics(&workspace.draw(&format!("--scene {scene} --size 64x36 --stats")));
        assert!(statistics["particles"].as_u64() > Some(500) && statistics["skipped"] == 0, "{scene}: {statistics}");
    }
    workspace.write("ball.ply", ascii_ply("x y z radius", &["0 0 0 0.5"]));
    assert_eq!(
        statistics(&workspace.draw("ball.ply --scene flat --draw spheres --size 64x36 --stats"))["particles"],
        1
    );
}
