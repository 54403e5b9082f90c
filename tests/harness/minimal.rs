//! The minimal host.

use crate::workspace::*;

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
