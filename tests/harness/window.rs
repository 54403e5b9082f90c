//! The window, on a virtual display.

use crate::workspace::*;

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
