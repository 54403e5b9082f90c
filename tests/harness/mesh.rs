//! The quad mesh under the host's own shaders, against the built-in impostors.

use glam::{Mat3, Quat, Vec3};

use crate::workspace::*;

const VIEWS: [&str; 3] = [
    "--eye 1,1.5,3.5",
    "--eye 1,1.5,3.5 --ortho 2.5 --scene wall --reversed-z",
    // From inside the first particle, with the near plane through several.
    "--eye 0.1,0.1,0.9 --fov 90 --near 0.3 --scene empty --reversed-z",
];

/// Coloured ellipsoids that cut each other, and a bad one.
fn cloud() -> String {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut random = || Vec3::new(rng.f32(), rng.f32(), rng.f32());
    let mut rows = vec![
        "0.25 0.1 0.75 0.1 1 0 0 0 0 1 0.6 1 0 0 0.2 0 1 0 0.15".to_owned(),
        "nan 0 0 1 1 1 1 1 0 0 1 0 1 0 1 0 0 1 1".to_owned(),
    ];
    for _ in 0..40 {
        let (axes, lengths) = (Mat3::from_quat(Quat::from_scaled_axis(6.0 * random())), 0.04 + 0.3 * random());
        let mut values = [&(1.6 * random() - 0.8).extend(lengths.x).to_array()[..], &random().to_array()].concat();
        values.extend((0..3).flat_map(|axis| axes.col(axis).extend(lengths[axis]).to_array()));
        rows.push(values.iter().map(f32::to_string).collect::<Vec<_>>().join(" "));
    }
    ascii_ply("x y z radius red green blue t0x t0y t0z t0w t1x t1y t1z t1w t2x t2y t2z t2w", &rows)
}

fn shoot(workspace: &Workspace, arguments: &str) -> [FloatMap; 3] {
    workspace.draw(&format!(
        "cloud.ply --size 128x96 --target 0,0,0 --radius-scale 1.2 --color 1,0.9,0.8 {arguments} \
         --dump depth=depth.pfm --dump normal=normal.pfm --dump color=color.pfm"
    ));
    ["depth.pfm", "normal.pfm", "color.pfm"].map(|name| workspace.float_map(name))
}

fn compile_hlsl(workspace: &Workspace, shape: &str, stage: &str) {
    let root = env!("CARGO_MANIFEST_DIR");
    let options = format!("-V -D -S {stage} --source-entrypoint {shape}_{stage} -e main -o {stage}.spv");
    let paths = [format!("-I{root}/include"), format!("{root}/tests/harness/impostors.hlsl")];
    succeed(workspace.command("glslangValidator").args(options.split(' ')).args(paths));
}

fn assert_both_includes_match(shape: &str) {
    let workspace = Workspace::new();
    workspace.write("cloud.ply", cloud());
    compile_hlsl(&workspace, shape, "vert");
    compile_hlsl(&workspace, shape, "frag");
    for view in VIEWS {
        let built_in = shoot(&workspace, &format!("--draw {shape} {view}"));
        let covered = built_in[0].covered().len();
        assert!(covered > 2000, "{covered} pixels with {view}");
        for (language, shaders) in [("GLSL", ""), ("HLSL", "--mesh-vertex vert.spv --mesh-fragment frag.spv")] {
            let own = shoot(&workspace, &format!("--draw mesh-{shape} {view} {shaders}"));
            for (dump, (name, tolerance)) in [("depth", 0.002), ("normal", 0.02), ("color", 0.01)].iter().enumerate() {
                let different = own[dump].pixels_unlike(&built_in[dump], *tolerance);
                assert!(different <= covered / 200, "{name} differs in {different} pixels: {language} with {view}");
            }
        }
    }
}

#[test]
fn own_ellipsoids_match_the_built_in_ones() {
    assert_both_includes_match("ellipsoids");
}

#[test]
fn own_spheres_match_the_built_in_ones() {
    assert_both_includes_match("spheres");
}

#[test]
fn a_mesh_may_be_empty_and_grow_while_frames_are_in_flight() {
    let workspace = Workspace::new();
    workspace.write("none.ply", ascii_ply::<&str>("x y z", &[]));
    workspace.write("one.ply", ascii_ply("x y z radius", &["-1 0 0 0.5"]));
    workspace.write("two.ply", ascii_ply("x y z radius", &["0 0 0 0.4", "1 0 0 0.4"]));
    let arguments = format!("none.ply one.ply one.ply two.ply --draw mesh-spheres --scene empty {FRONT_VIEW}");
    let color = workspace.dump("color", &arguments);
    assert_eq!([-1.0, 0.0, 1.0].map(|x| color.at_point(x, 0.0)[0] > 0.0), [false, true, true]);
    workspace.refuses("--draw mesh-spheres --scene empty --mesh-vertex one.ply", &["one.ply", "not SPIR-V"]);
}
