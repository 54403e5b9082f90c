//! The command line.

use std::process::Command;

use crate::workspace::*;

#[test]
fn a_bad_argument_is_named() {
    let workspace = Workspace::new();
    let malformed = "--size 0x10, --size 64, --eye 1, --fov 180, --radius nan, --radius 0, --frames 1.5, --draw mist, \
                     --scene moon, --dump speed=a.pfm, --dump depth, --color 1, --features some, --out, --colour, \
                     --fov 40 --ortho 2, --device 99, --radius-scale 1000, --smoothing 9, --window, --rain 1.5, \
                     --softness -1 --draw soft, --softness 1, --lit, --blend over --draw soft, \
                     --downsample 3 --draw soft, --shading a.wgsl --draw soft, --shading absent.wgsl, \
                     --mesh-vertex a.spv, --fps 0, --outline 0.5, --refraction 1 --draw soft, \
                     --container cone, --container box:1, --container box:0,0,0:1,0,1, --container box --draw soft, \
                     --also a.ply:tea, --also a.ply --draw spheres, --diffuse, --lamp 1, --lamp 0,0,0:1,1,1:0, \
                     --fog -1, --sky night, --advance 11, --start -1, --stereo --size 63x48, \
                     --gpu-buffers --draw mesh-spheres, --actors 0, --actors 5000, --scene live a.ply, \
                     --start 1000 --scene live";
    for arguments in malformed.split(", ") {
        workspace.refuses(arguments, &[arguments.split(' ').next().unwrap()]);
    }
    workspace.refuses("--anisotropy auto --draw spheres", &["--anisotropy", "--draw fluid"]);
    workspace.refuses("--scene empty --size 8x8 --out absent/a.png", &["--out", "absent/a.png"]);
}

#[test]
fn help_and_the_list_of_scenes_go_to_stdout() {
    assert!(succeed(Command::new(harness()).arg("--help")).stdout.starts_with(b"Usage"));
    assert_eq!(
        succeed(Command::new(harness()).arg("--list-scenes")).stdout,
        b"default\nempty\nwall\nsmoke\nknot\nflat\npresets\nlive\n"
    );
}

#[test]
fn validation_without_its_layer_fails() {
    let workspace = Workspace::new();
    let output = workspace.command(harness()).arg("--validate").env("VK_LAYER_PATH", ".").output().unwrap();
    assert!(!output.status.success() && stderr(&output).contains("VK_LAYER_KHRONOS_validation"));
}
