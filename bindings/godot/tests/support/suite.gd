extends Node
## What every suite has. A failed check is an error in Godot's output, and any error that was not expected fails the
## run.

const Stage := preload("res://tests/support/stage.gd")

var checks: int = 0
## Whether the test's nodes are left in the tree until Godot quits.
var stays: bool = false
## Named in failures.
var situation: String = ""


func check(holds: bool, what: String) -> void:
	checks += 1
	if not holds:
		push_error("FAILED %s: %s" % [situation, what])


## Compares linear colours.
func check_color(seen: Color, wanted: Color, what: String, tolerance: float = 0.02) -> void:
	check(distance(seen, wanted) <= tolerance, "%s is %s, not %s" % [what, seen, wanted])


func distance(a: Color, b: Color) -> float:
	return maxf(absf(a.r - b.r), maxf(absf(a.g - b.g), absf(a.b - b.b)))


## Says that exactly one error or warning with this text is about to be printed.
func expect_error(text: String) -> void:
	checks += 1
	printerr("EXPECT ", text)


func new_stage() -> Stage:
	var stage: Stage = Stage.new()
	add_child(stage)
	return stage


func frames(count: int = 1) -> void:
	for frame: int in count:
		await RenderingServer.frame_post_draw


## A file that the test task has put beside the project.
func data(file: String) -> String:
	return ProjectSettings.globalize_path("res://").path_join("../data").path_join(file)
