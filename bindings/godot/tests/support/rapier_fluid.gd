extends Node3D
## Has what godot-rapier-physics' Fluid3D has: points in its own space, and a radius in the world's.

@export var radius: float = 0.3
@export var points: PackedVector3Array = []

var velocities: PackedVector3Array = []


func get_velocities() -> PackedVector3Array:
	return velocities
