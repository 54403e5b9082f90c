//! Judges a run of Godot by what it prints.

use anyhow::{Result, ensure};
use xshell::Cmd;

/// A line with one of these is an error or a warning of Godot's or a script's.
const ALARMS: [&str; 4] = ["ERROR", "WARNING", "leaked", "not supported"];
/// Godot's own: of Xvfb, and of an image format in the shader that copies for its TAA. Mizzle has only set 0.
const HARMLESS: [&str; 2] = ["Could not set V-Sync mode", "Set 3, Binding 0, Index 0] is accessed by a OpTypeImage"];
/// The validation layer's text follows this line, and ends with the place in Godot that printed it.
const REPORT: &str = "Vulkan Debug Report";

/// Gives the standard output of a run whose script finished, and that raised only the alarms that it announced.
pub fn run(godot: Cmd) -> Result<String> {
    let output = godot.ignore_status().output()?;
    let [out, log] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    let (mut expected, mut faults) = (Vec::new(), Vec::new());
    let mut lines = log.lines();
    while let Some(first) = lines.next() {
        let rest = lines.by_ref().take_while(|line| !line.contains(" at: "));
        let line = if first.contains(REPORT) { rest.fold(first.to_owned(), |all, it| all + it) } else { first.into() };
        if let Some(text) = first.strip_prefix("EXPECT ") {
            expected.push(text);
        } else if line.starts_with("TEST ") {
            eprintln!("  {line}");
            faults.extend(expected.drain(..).map(|text| format!("never printed: {text}")));
        } else if ALARMS.iter().any(|it| line.contains(it)) && !HARMLESS.iter().any(|it| line.contains(it)) {
            match expected.iter().position(|text| line.contains(text)) {
                Some(index) => drop(expected.remove(index)),
                None => faults.push(line),
            }
        }
    }
    if !log.lines().any(|line| line == "FINISHED") || !output.status.success() {
        faults.push(format!("Godot did not finish and quit as it should ({})", output.status));
    }
    ensure!(faults.is_empty(), "Godot printed:\n{log}\nThese are the faults:\n{}", faults.join("\n"));
    Ok(out)
}
