extends Camera3D
## Sways around a point. Drag with the right button to turn it.

@export var target: Vector3

var _time: float = 0.0
var _turn: float = 0.0

@onready var _arm: Vector3 = position - target


func _process(delta: float) -> void:
	_time += delta
	look_at_from_position(target + _arm.rotated(Vector3.UP, _turn + 0.25 * sin(0.2 * _time)), target)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and event.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		_turn -= 0.005 * event.relative.x
