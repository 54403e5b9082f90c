extends Node3D
## Moves and tilts a node to and fro.

@export var reach: Vector3
@export var tilt_degrees: Vector3
## In swings a second, along each axis.
@export var rate: Vector3 = Vector3.ONE
@export var phase: float = 0.0

var _time: float = 0.0

@onready var _rest: Vector3 = position


func _process(delta: float) -> void:
	# The solver takes at most one step a frame, and this must not outrun it.
	_time += minf(delta, 1.0 / 60.0)
	var angle: Vector3 = TAU * rate * _time + phase * Vector3.ONE
	var swing: Vector3 = Vector3(sin(angle.x), sin(angle.y), cos(angle.z)) * minf(_time, 1.0)
	position = _rest + reach * swing
	rotation_degrees = tilt_degrees * swing
