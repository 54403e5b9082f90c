extends RefCounted
## Reads a binary PLY file whose properties are floats and begin with x, y, z and radius.

var positions: PackedVector3Array = []
var radius: float


func _init(path: String) -> void:
	var file: FileAccess = FileAccess.open(path, FileAccess.READ)
	var count: int = 0
	var properties: int = 0
	var line: String = file.get_line()
	while line != "end_header":
		if line.begins_with("element vertex"):
			count = line.get_slice(" ", 2).to_int()
		properties += int(line.begins_with("property float"))
		line = file.get_line()
	var values: PackedFloat32Array = file.get_buffer(4 * count * properties).to_float32_array()
	for first: int in range(0, values.size(), properties):
		positions.append(Vector3(values[first], values[first + 1], values[first + 2]))
	radius = values[3]
