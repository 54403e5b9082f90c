extends "res://tests/support/suite.gd"
## Godot's executor against wgpu's.

const Ply := preload("res://tests/support/ply.gd")
const BufferReader := preload("res://tests/support/buffer_reader.gd")

## The greatest difference in a channel. Normals are kept as halves.
const TOLERANCES: Dictionary[String, float] = {"depth": 0.001, "normal": 0.01, "thickness": 0.002}
## The share of the fluid's pixels that may differ by more: a particle that is nearest by a rounding error wins them.
const OUTLIERS: float = 0.005


## The test task has had the harness draw the same picture.
func test_buffers_match_the_harness() -> void:
	var stage: Stage = new_stage()
	stage.size = Vector2i(320, 180)
	stage.camera.set_perspective(42.0, 0.1, 100.0)
	stage.camera.look_at_from_position(Vector3(-0.9, 1.35, 3.2), Vector3(0.55, 0.75, 0.0))
	var reader: BufferReader = BufferReader.new()
	stage.world.compositor = reader.in_compositor()
	var wave: Ply = Ply.new(data("wave.ply"))
	stage.add_particles(null, wave.positions, wave.radius).write_buffers = true
	await stage.shoot()

	for name: String in TOLERANCES:
		var wanted: Image = _read_pfm(data(name + ".pfm"))
		var covered: int = 0
		var tinted: int = 0
		var outliers: int = 0
		for y: int in stage.size.y:
			for x: int in stage.size.x:
				var reference: Color = wanted.get_pixel(x, y)
				outliers += int(distance(reader.images[name].get_pixel(x, y), reference) > TOLERANCES[name])
				if reference != Color.BLACK:
					covered += 1
					tinted += int(distance(stage.pixel(Vector2(x, y)), Stage.BACKGROUND) > 0.01)
		printerr("     %s: %d of %d pixels differ" % [name, outliers, covered])
		check(covered > 10000 and tinted > 0.95 * covered, "the wave shows in %d of %d pixels" % [tinted, covered])
		check(outliers <= OUTLIERS * covered, "%s matches" % name)


func test_every_shader_is_accepted() -> void:
	var shipped: int = FileAccess.get_file_as_string(data("entry_points.txt")).to_int()
	var accepted: int = Mizzle.check_shaders()
	await frames()
	check(shipped > 0 and accepted >= shipped, "%d shaders of %d are accepted" % [accepted, shipped])


func _read_pfm(path: String) -> Image:
	var file: FileAccess = FileAccess.open(path, FileAccess.READ)
	var format: Image.Format = Image.FORMAT_RGBF if file.get_line() == "PF" else Image.FORMAT_RF
	var size: PackedFloat64Array = file.get_line().split_floats(" ")
	file.get_line()
	var bytes: PackedByteArray = file.get_buffer(file.get_length() - file.get_position())
	var image: Image = Image.create_from_data(int(size[0]), int(size[1]), false, format, bytes)
	image.flip_y()
	return image
