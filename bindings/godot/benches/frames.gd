extends SceneTree
## Times whole frames, each with new particles and finished before the next begins, and prints a line of JSON.
## Its arguments are a folder for the harness's files and one for pictures.

const SIZE: Vector2i = Vector2i(1920, 1080)
const EYE: Vector3 = Vector3(0.5, 1.2, 1.5)
const TARGET: Vector3 = Vector3(0.0, 0.3, 0.0)
const FOV: float = 60.0
const NEAR: float = 0.05
const WARM_UP: int = 3
const FRAMES: int = 15
## The MultiMesh takes seconds a frame.
const SLOW_FRAMES: int = 3
const BILLBOARD: String = """
shader_type spatial;
render_mode %s;
void vertex() {
	MODELVIEW_MATRIX = mat4(vec4(1, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0), MODELVIEW_MATRIX[3]);
}
void fragment() {
	vec2 disc = UV * vec2(2.0, -2.0) + vec2(-1.0, 1.0);
	if (dot(disc, disc) > 1.0) { discard; }
	NORMAL = vec3(disc, sqrt(1.0 - dot(disc, disc)));
	ALBEDO = vec3(%s);
}
"""

var _view: SubViewport = SubViewport.new()
var _fence: RID
var _radius: float
## The wave, and the wave a little further on.
var _poses: Array[PackedVector3Array] = []


func _initialize() -> void:
	await process_frame
	_fence = RenderingServer.get_rendering_device().storage_buffer_create(4)
	_set_stage()
	var report: Dictionary = {"fluid": []}
	report.empty = await _time("empty", func(_pose: int) -> void: pass, FRAMES)
	for count: int in [10_000, 100_000, 1_000_000]:
		_make_wave(count)
		var milliseconds: float = await _time_mizzle("fluid-%d" % count, MizzleFluidLook.new())
		report.fluid.append({"count": count, "ms": milliseconds, "harness": _harness_arguments(count)})
	report.impostors = [
		{"name": "Mizzle's ellipsoids", "ms": await _time_mizzle("ellipsoids", MizzleImpostorLook.new())},
		{"name": "MultiMesh, lit", "ms": await _time_multimesh("lit", "specular_disabled", "1.0")},
		{"name": "MultiMesh, unshaded", "ms": await _time_multimesh("unshaded", "unshaded", "NORMAL.z")},
	]
	RenderingServer.get_rendering_device().free_rid(_fence)
	print(JSON.stringify(report))
	printerr("FINISHED")
	quit()


func _set_stage() -> void:
	_view.size = SIZE
	_view.own_world_3d = true
	_view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(_view)
	var camera: Camera3D = Camera3D.new()
	camera.set_perspective(FOV, NEAR, 100.0)
	_view.add_child(camera)
	camera.look_at_from_position(EYE, TARGET)
	var sun: DirectionalLight3D = DirectionalLight3D.new()
	_view.add_child(sun)
	sun.look_at(-Vector3(0.4, 0.8, 0.45))


## The timing scene of docs/performance.md.
func _make_wave(count: int) -> void:
	seed(0)
	var spacing: float = pow(0.8 / (0.99 * count), 1.0 / 3.0)
	var points: Array[Vector3] = []
	for column: int in roundi(2.0 / spacing):
		for row: int in roundi(1.0 / spacing):
			var foot: Vector3 = Vector3(column + 0.5, 0.5, row + 0.5) * spacing - Vector3(1.0, 0.0, 0.5)
			for level: int in roundi(_height(foot) / spacing):
				var jitter: Vector3 = 0.4 * Vector3(randf(), randf(), randf()) - 0.2 * Vector3.ONE
				points.append(foot + (level * Vector3.UP + jitter) * spacing)
	for drop: int in roundi(0.01 * count):
		var foot: Vector3 = Vector3(randf_range(-1.0, 1.0), 0.0, randf() - 0.5)
		points.append(foot + (_height(foot) + 0.4 * randf()) * Vector3.UP)
	points.shuffle()
	_radius = spacing / 2.0
	var first: PackedVector3Array = points
	_poses = [first, Transform3D(Basis.IDENTITY, 0.2 * _radius * Vector3.RIGHT) * first]


func _height(at: Vector3) -> float:
	return 0.4 + 0.2 * sin(3.1 * at.x) + 0.06 * sin(9.0 * at.z + 4.0 * at.x)


func _harness_arguments(count: int) -> Array[String]:
	var header: String = "ply\nformat binary_little_endian 1.0\nelement vertex %d\n" % _poses[0].size()
	header += "property float x\nproperty float y\nproperty float z\nend_header\n"
	var path: String = OS.get_cmdline_user_args()[0].path_join("%d.ply" % count)
	FileAccess.open(path, FileAccess.WRITE).store_buffer(header.to_ascii_buffer() + _poses[0].to_byte_array())
	var options: String = "--scene empty --stats --reversed-z --size %dx%d --frames %d" % [SIZE.x, SIZE.y, FRAMES]
	options += " --radius %.9f --fov %f --near %f" % [_radius, FOV, NEAR]
	options += " --eye %f,%f,%f --target %f,%f,%f" % [EYE.x, EYE.y, EYE.z, TARGET.x, TARGET.y, TARGET.z]
	var arguments: Array[String] = [path]
	arguments.append_array(options.split(" "))
	return arguments


func _time_mizzle(name: String, look: Resource) -> float:
	var node: MizzleParticles3D = MizzleParticles3D.new()
	node.look = look
	node.radius = _radius
	_view.add_child(node)
	var milliseconds: float = await _time(name, func(pose: int) -> void: node.positions = _poses[pose], FRAMES)
	node.free()
	return milliseconds


## The transforms are made beforehand, and the bounds are given, so that only Godot's own work is timed.
func _time_multimesh(name: String, mode: String, albedo: String) -> float:
	var quad: QuadMesh = QuadMesh.new()
	quad.size = 2.0 * _radius * Vector2.ONE
	quad.material = ShaderMaterial.new()
	quad.material.shader = Shader.new()
	quad.material.shader.code = BILLBOARD % [mode, albedo]
	var node: MultiMeshInstance3D = MultiMeshInstance3D.new()
	node.multimesh = MultiMesh.new()
	node.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	node.multimesh.mesh = quad
	node.multimesh.custom_aabb = AABB(-2.0 * Vector3.ONE, 4.0 * Vector3.ONE)
	node.multimesh.instance_count = _poses[0].size()
	_view.add_child(node)
	var buffers: Array[PackedFloat32Array] = []
	for pose: PackedVector3Array in _poses:
		var rows: PackedVector4Array = []
		for point: Vector3 in pose:
			rows.append_array([Vector4(1, 0, 0, point.x), Vector4(0, 1, 0, point.y), Vector4(0, 0, 1, point.z)])
		buffers.append(rows.to_byte_array().to_float32_array())
	var move: Callable = func(pose: int) -> void: node.multimesh.buffer = buffers[pose]
	var milliseconds: float = await _time("multimesh-" + name, move, SLOW_FRAMES)
	node.free()
	return milliseconds


## The median, in milliseconds.
func _time(name: String, move: Callable, frames: int) -> float:
	var times: Array[float] = []
	for frame: int in WARM_UP + frames:
		await process_frame
		var start: int = Time.get_ticks_usec()
		move.call(frame % 2)
		await RenderingServer.frame_post_draw
		RenderingServer.get_rendering_device().buffer_get_data(_fence)
		times.append((Time.get_ticks_usec() - start) / 1000.0)
	_view.get_texture().get_image().save_png(OS.get_cmdline_user_args()[1].path_join(name + ".png"))
	times = times.slice(WARM_UP)
	times.sort()
	return times[frames >> 1]
