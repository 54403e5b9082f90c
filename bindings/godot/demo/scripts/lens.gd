extends MizzleLensRain
## Begins wet, and takes a splash wherever the mouse clicks.


func _ready() -> void:
	advance(5.0)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton and event.pressed and event.button_index == MOUSE_BUTTON_LEFT:
		splash(event.position, 90.0)
