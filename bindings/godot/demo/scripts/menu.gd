extends Node
## Shows one scene at a time, with a button for each.

const SCENES: Dictionary[String, String] = {
	"Water": "res://scenes/water.tscn",
	"Glasses": "res://scenes/glasses.tscn",
	"Smoke": "res://scenes/smoke.tscn",
	"Rain": "res://scenes/rain.tscn",
	"2D": "res://scenes/flat.tscn",
}

var _shown: Node

@onready var _buttons: HBoxContainer = $Hud/Buttons


func _ready() -> void:
	for title: String in SCENES:
		var button: Button = Button.new()
		button.text = title
		button.pressed.connect(_show.bind(SCENES[title]))
		_buttons.add_child(button)
	_show(SCENES["Water"])


func _show(path: String) -> void:
	if _shown:
		_shown.free()
	_shown = (load(path) as PackedScene).instantiate()
	add_child(_shown)
