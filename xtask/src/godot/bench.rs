//! Runs `bindings/godot/benches/frames.gd`, and the harness on the same particles and driver.

use anyhow::{Context, Result};
use serde_json::Value;

use super::test::Sandbox;
use super::{Engine, addon, output};
use crate::Project;

pub fn bench(project: &Project) -> Result<()> {
    let (shell, sandbox, godot) = (&project.shell, Sandbox::new(project)?, Engine::find(project)?);
    addon::list(shell, &sandbox.project())?;
    let pictures = shell.create_dir(project.target.join("bench-godot"))?;
    let script = godot.unattended(&sandbox.project())?.args(["--script", "res://benches/frames.gd", "--"]);
    let report = last_line(&output::run(script.args([&sandbox.data(), &pictures]))?)?;
    let number = |value: &Value| value.as_f64().context("the report lacks a number");
    let empty = number(&report["empty"])?;
    println!("Godot's frame without particles: {empty:.1} ms\n");

    println!("| Fluid | Godot's frame | Less its empty frame | The harness's frame | Ratio |\n|---|--:|--:|--:|--:|");
    for row in report["fluid"].as_array().into_iter().flatten() {
        let arguments = row["harness"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let harness = number(&last_line(&godot.beside(&project.harness())?.args(arguments).read()?)?["frame_ms"])?;
        let (count, frame) = (&row["count"], number(&row["ms"])?);
        println!("| {count} | {frame:.1} | {:.1} | {harness:.1} | {:.2} |", frame - empty, (frame - empty) / harness);
    }

    println!("\n| A million impostors | Godot's frame | Over Mizzle's |\n|---|--:|--:|");
    for row in report["impostors"].as_array().into_iter().flatten() {
        let (name, frame) = (row["name"].as_str().unwrap_or_default(), number(&row["ms"])?);
        println!("| {name} | {frame:.1} | {:.1} |", frame / number(&report["impostors"][0]["ms"])?);
    }
    println!("\nTimes are in milliseconds. The pictures are in {}", pictures.display());
    Ok(())
}

fn last_line(output: &str) -> Result<Value> {
    Ok(serde_json::from_str(output.lines().last().unwrap_or_default())?)
}
