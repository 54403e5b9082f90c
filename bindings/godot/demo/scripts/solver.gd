extends MizzleParticles3D
## Simulates liquid in a compute shader, and has Mizzle draw straight from its buffer.
##
## The node's units are the cells of the solver's grid, so its scale sets their size. The vessel stands on its origin.

const Code := preload("res://scripts/solver_code.gd")

const STEP_SECONDS: float = 1.0 / 60.0
const SUBSTEPS: int = 2
const GRAVITY: float = 0.3
## Four particles fill a cell.
const SPACING: float = 0.63
## The empty cells around the vessel.
const MARGIN: int = 3
const PARTICLE_BYTES: int = 80

@export var vessel: Vector3i = Vector3i(16, 24, 16)
@export var round_vessel: bool = false
## The share of the vessel's width and height that starts full.
@export var filled: Vector2 = Vector2(1.0, 0.5)
@export var viscosity: float = 0.05
## Colours the particles by where they start, from the bottom up.
@export var stripes: Gradient
## A sphere, one unit across, that stirs the liquid.
@export var ball: Node3D

var _device: RenderingDevice = RenderingServer.get_rendering_device()
var _shader: RID
var _pipeline: RID
var _particles: RID
var _grid: RID
var _set: RID
var _count: int
var _owed: float = 0.0
var _last_ball: Vector3


func _ready() -> void:
	set_process(Mizzle.is_supported())
	if not Mizzle.is_supported():
		return
	var source: RDShaderSource = RDShaderSource.new()
	source.source_compute = Code.GLSL
	_shader = _device.shader_create_from_spirv(_device.shader_compile_spirv_from_source(source))
	_pipeline = _device.compute_pipeline_create(_shader)
	var bytes: PackedByteArray = _fill().to_byte_array()
	_particles = _device.storage_buffer_create(bytes.size(), bytes)
	_grid = _device.storage_buffer_create(16 * _cells())
	_set = _device.uniform_set_create([_uniform(0, _particles), _uniform(1, _grid)], _shader, 0)
	_last_ball = to_local(ball.global_position) if ball else Vector3.ZERO

	radius = SPACING / 2.0
	var bounds: AABB = AABB(Vector3(vessel) * Vector3(-0.5, 0.0, -0.5), vessel).grow(1.0)
	var layout: Dictionary = {"stride": PARTICLE_BYTES, "positions": 0, "velocities": 16, "bounds": bounds}
	if stripes:
		layout["colors_srgb"] = 12
	set_buffer(_particles, _count, layout)


func _exit_tree() -> void:
	clear_buffer()
	for rid: RID in [_shader, _particles, _grid]:
		if rid.is_valid():
			RenderingServer.call_on_render_thread(_device.free_rid.bind(rid))


func _process(delta: float) -> void:
	_owed = minf(_owed + delta, 2.0 * STEP_SECONDS)
	if _owed < 0.9 * STEP_SECONDS:
		return
	_owed -= STEP_SECONDS
	var down: Vector3 = (global_basis.inverse() * Vector3.DOWN).normalized() * GRAVITY
	var centre: Vector3 = to_local(ball.global_position) if ball else Vector3.ZERO
	var moved: Vector3 = (centre - _last_ball) / SUBSTEPS
	_last_ball = centre
	var constants: PackedVector4Array = [
		Vector4(vessel.x, vessel.y, vessel.z, float(round_vessel)),
		Vector4(down.x, down.y, down.z, viscosity),
		Vector4(centre.x, centre.y, centre.z, 0.5 * ball.scale.x / scale.x if ball else 0.0),
		Vector4(moved.x, moved.y, moved.z, _count),
		Vector4.ZERO,
	]
	RenderingServer.call_on_render_thread(_step.bind(constants.to_byte_array()))


func _step(constants: PackedByteArray) -> void:
	for substep: int in SUBSTEPS:
		_device.buffer_clear(_grid, 0, 16 * _cells())
		for stage: int in 4:
			constants.encode_s32(64, stage)
			var list: int = _device.compute_list_begin()
			_device.compute_list_bind_compute_pipeline(list, _pipeline)
			_device.compute_list_bind_uniform_set(list, _set, 0)
			_device.compute_list_set_push_constant(list, constants, constants.size())
			_device.compute_list_dispatch(list, ceili((_cells() if stage == 2 else _count) / 64.0), 1, 1)
			_device.compute_list_end()


func _fill() -> PackedInt32Array:
	var words: PackedInt32Array = []
	var room: Vector3 = Vector3(vessel) * Vector3(filled.x, filled.y, 1.0)
	var steps: Vector3i = Vector3i(room / SPACING)
	for y: int in steps.y:
		var tint: int = stripes.sample(float(y) / steps.y).to_abgr32() if stripes else 0
		for x: int in steps.x:
			for z: int in steps.z:
				var point: Vector3 = (Vector3(x, y, z) + 0.25 * Vector3(randf(), randf(), randf())) * SPACING
				point -= Vector3(vessel) * Vector3(0.5, 0.0, 0.5)
				if not round_vessel or Vector2(point.x, point.z).length() < 0.5 * vessel.x:
					words.append_array(PackedVector3Array([point]).to_byte_array().to_int32_array())
					words.append(tint)
					_count += 1
					words.resize(_count * (PARTICLE_BYTES >> 2))
	return words


func _cells() -> int:
	var size: Vector3i = vessel + 2 * MARGIN * Vector3i.ONE
	return size.x * size.y * size.z


func _uniform(binding: int, buffer: RID) -> RDUniform:
	var uniform: RDUniform = RDUniform.new()
	uniform.uniform_type = RenderingDevice.UNIFORM_TYPE_STORAGE_BUFFER
	uniform.binding = binding
	uniform.add_id(buffer)
	return uniform
