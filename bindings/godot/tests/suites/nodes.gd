extends "res://tests/support/suite.gd"
## What a MizzleParticles3D and its resources take, and what they refuse.

const RapierFluid := preload("res://tests/support/rapier_fluid.gd")
const BufferReader := preload("res://tests/support/buffer_reader.gd")

const ORANGE: Color = Color(0.9, 0.4, 0.1)
const BLUE: Color = Color(0.1, 0.3, 0.8)
const MOVER: String = """
#version 450
layout(local_size_x = 1) in;
struct Particle { vec4 color; vec3 position; float radius; };
layout(binding = 0, std430) buffer Particles { Particle particles[]; };
void main() {
	particles[0].position.x += 1.0;
	particles[0].radius = 0.4;
	particles[0].color = vec4(0.1, 0.3, 0.8, 1.0);
}
"""


func test_arrays_and_transform() -> void:
	var stage: Stage = new_stage()
	var node: MizzleParticles3D = stage.add_ball(Vector3.ZERO, 0.1, Color.WHITE)
	node.positions = [Vector3(-1, 0, 0), Vector3(0.5, 0, 0), Vector3(NAN, 0, 0)]
	node.radii = [0.4, 0.1, 0.1]
	node.colors = [ORANGE.linear_to_srgb(), BLUE.linear_to_srgb(), Color.WHITE]
	node.transform = Transform3D(Basis.from_scale(2.0 * Vector3.ONE), Vector3(0, 1, 0))
	await stage.shoot()
	check_color(stage.at(-2.0, 0.3), ORANGE, "the large particle")
	check_color(stage.at(1.0, 1.0), BLUE, "the small particle")
	check_color(stage.at(1.0, 0.7), Stage.BACKGROUND, "below the small particle")

	node.positions[1] = Vector3(0.5, -1, 0)
	await stage.shoot()
	check_color(stage.at(1.0, -1.0), BLUE, "a particle that was changed in place")

	var turn: Quaternion = Quaternion(Vector3.BACK, PI / 4.0)
	node.orientations = [Vector4(0, 0, 0, 1), Vector4(turn.x, turn.y, turn.z, turn.w), Vector4(0, 0, 0, 1)]
	node.principal_radii = [0.1 * Vector3.ONE, Vector3(0.5, 0.1, 0.1), Vector3.ONE]
	await stage.shoot()
	check_color(stage.at(1.5, -0.5), BLUE, "an ellipsoid's long axis")
	check_color(stage.at(0.5, -0.5), Stage.BACKGROUND, "beside its short axis")


## They take more than one upload.
func test_the_last_of_many_particles() -> void:
	var stage: Stage = new_stage()
	var points: PackedVector3Array = []
	points.resize(150_000)
	points.fill(Vector3(100, 0, 0))
	points[-1] = Vector3(1, 0, 0)
	stage.add_ball(Vector3.ZERO, 0.3, ORANGE).positions = points
	await stage.shoot()
	check_color(stage.at(1, 0), ORANGE, "the last particle")


func test_sprite_arrays() -> void:
	var stage: Stage = new_stage()
	var image: Image = Image.create_empty(32, 16, false, Image.FORMAT_RGBA8)
	image.fill(ORANGE.linear_to_srgb())
	image.fill_rect(Rect2i(16, 0, 16, 8), BLUE.linear_to_srgb())
	var look: MizzleSoftLook = MizzleSoftLook.new()
	look.texture = ImageTexture.create_from_image(image)
	look.flipbook_columns = 2
	look.stretch = 1.0
	var node: MizzleParticles3D = stage.add_particles(look, [Vector3(-2, 0, 0), Vector3(1, 0, 0)], 0.5)
	node.frames = [1.0, 0.0]
	node.rotations = [PI / 2.0, 0.0]
	node.velocities = [Vector3.ZERO, Vector3(0, 2, 0)]
	await stage.shoot()
	check_color(stage.at(-2.25, 0), BLUE, "the top of a turned frame")
	check_color(stage.at(-1.75, 0), ORANGE, "its bottom")
	check_color(stage.at(1, -1), ORANGE, "a stretched sprite")


func test_arrays_of_different_lengths() -> void:
	var stage: Stage = new_stage()
	var node: MizzleParticles3D = stage.add_ball(Vector3.ZERO, 0.5, ORANGE)
	await stage.shoot()
	expect_error("positions has 2 values, but radii has 1 and colors has 3")
	node.positions = [Vector3(2, 0, 0), Vector3(-2, 0, 0)]
	node.radii = [0.5]
	node.colors = [Color.WHITE, Color.WHITE, Color.WHITE]
	await stage.shoot(3)
	check_color(stage.at(0, 0), ORANGE, "the last good particle")
	node.radii = []
	node.colors = []
	await stage.shoot()
	check_color(stage.at(2, 0), ORANGE, "a mended particle")


func test_bad_look_keeps_the_last() -> void:
	var stage: Stage = new_stage()
	var look: MizzleImpostorLook = stage.add_ball(Vector3.ZERO, 0.5, ORANGE).look
	await stage.shoot()
	expect_error("radius_scale is -1")
	look.radius_scale = -1.0
	await stage.shoot(2)
	expect_error("shape is not one of its constants")
	look.radius_scale = 1.0
	look.shape = 7
	await stage.shoot(2)
	expect_error("no definition in scope for identifier: `puddle`")
	look.shape = MizzleImpostorLook.SHAPE_SPHERE
	look.shading.code = "fn shade(surface: Surface) -> vec4f { return puddle; }"
	await stage.shoot(2)
	check_color(stage.at(0, 0), ORANGE, "the ball")


func test_custom_shading_of_fluid() -> void:
	var stage: Stage = new_stage()
	var shading: MizzleShading = MizzleShading.new()
	shading.code = """fn shade(surface: Surface) -> vec4f {
		let texels = vec2f(sample_texture(0u, surface.uv, 0.0).r, sample_texture(1u, surface.uv, 0.0).r);
		return vec4f(vec3f(texels, parameter(0u).x * surface.thickness) * pre_exposure(), 1.0);
	}"""
	var grey: Texture2D = Stage.plain_texture(Color(0.5, 0.5, 0.5))
	shading.textures = [grey, grey]
	shading.data_textures = 2
	stage.add_slab().look.shading = shading
	for factor: float in [0.25, 0.5]:
		shading.parameters = [Vector4(factor, 0, 0, 0)]
		await stage.shoot()
		check_color(stage.at(0, 0), Color(0.214, 0.5, factor * Stage.THICKNESS), "shaded fluid", 0.03)


## Godot's optimiser of SPIR-V would give both sides the value that only one stores.
func test_a_variable_keeps_its_initial_value() -> void:
	var stage: Stage = new_stage()
	var look: MizzleImpostorLook = stage.add_ball(Vector3.ZERO, 1.5, Color.WHITE).look
	look.shading.code = """fn shade(surface: Surface) -> vec4f {
		var red = 0.2;
		var green = 0.2;
		if surface.normal.x > 0.0 { red = 0.8; } else { green = 0.8; }
		return vec4f(vec3f(red, green, 0.0) * pre_exposure(), 1.0);
	}"""
	await stage.shoot()
	check_color(stage.at(1, 0), Color(0.8, 0.2, 0), "the right side")
	check_color(stage.at(-1, 0), Color(0.2, 0.8, 0), "the left side")


func test_simple_fluid_in_3d() -> void:
	var stage: Stage = new_stage()
	var look: MizzleSimpleFluidLook = MizzleSimpleFluidLook.new()
	look.tint = BLUE.linear_to_srgb()
	look.opacity = 1.0
	stage.add_slab().look = look
	await stage.shoot()
	check_color(stage.at(0, 0), BLUE, "simple fluid")


func test_following_a_node() -> void:
	var stage: Stage = new_stage()
	var fluid: RapierFluid = RapierFluid.new()
	fluid.transform = Transform3D(Basis(Vector3.BACK, PI / 2.0).scaled(3.0 * Vector3.ONE), Vector3(1, 0, 0))
	stage.add_child(fluid)
	var node: MizzleParticles3D = stage.add_ball(Vector3.ZERO, 1.0, ORANGE)
	node.position.x = -2.0
	node.source = fluid
	for world_point: Vector3 in [Vector3(0, 1, 0), Vector3(2, -1, 0)]:
		fluid.points = [fluid.to_local(world_point)]
		await stage.shoot()
		check_color(stage.at(world_point.x + 0.2, world_point.y), ORANGE, "inside the source's radius")
		check_color(stage.at(world_point.x + 0.4, world_point.y), Stage.BACKGROUND, "outside it")
	fluid.free()
	await stage.shoot()
	check_color(stage.at(-2, 0), ORANGE, "the node's own particle, once the source is gone")
	expect_error("has no PackedVector3Array called points")
	node.source = stage.camera
	await stage.shoot(2)


func test_storage_buffer_of_a_compute_shader() -> void:
	var stage: Stage = new_stage()
	var device: RenderingDevice = RenderingServer.get_rendering_device()
	var source: RDShaderSource = RDShaderSource.new()
	source.source_compute = MOVER
	var shader: RID = device.shader_create_from_spirv(device.shader_compile_spirv_from_source(source))
	var pipeline: RID = device.compute_pipeline_create(shader)
	var zeros: PackedByteArray = []
	zeros.resize(32)
	var buffer: RID = device.storage_buffer_create(32, zeros)
	var uniform: RDUniform = RDUniform.new()
	uniform.uniform_type = RenderingDevice.UNIFORM_TYPE_STORAGE_BUFFER
	uniform.add_id(buffer)
	var move: Callable = func() -> void:
		var list: int = device.compute_list_begin()
		device.compute_list_bind_compute_pipeline(list, pipeline)
		device.compute_list_bind_uniform_set(list, UniformSetCacheRD.get_cache(shader, 0, [uniform]), 0)
		device.compute_list_dispatch(list, 1, 1, 1)
		device.compute_list_end()

	var node: MizzleParticles3D = stage.add_ball(Vector3(-2, 0, 0), 0.2, Color.WHITE)
	var layout: Dictionary = {"stride": 32, "colors": 0, "positions": 16, "radii": {"buffer": buffer, "offset": 28}}
	node.set_buffer(buffer, 1, layout)
	for x: float in [1.0, 2.0]:
		RenderingServer.call_on_render_thread(move)
		await stage.shoot()
		check_color(stage.at(x, 0.3), BLUE, "the particle that the GPU moved")
		check_color(stage.at(x - 1.0, 0), Stage.BACKGROUND, "where it was")

	expect_error('layout has the key "colour"')
	node.set_buffer(buffer, 1, {"colour": 0})
	expect_error("Size is larger than the source buffer")
	expect_error("has fewer than the 60 bytes")
	node.set_buffer(buffer, 2, {"stride": 32, "positions": 16})
	await stage.shoot(3)
	check_color(stage.at(-2, 0), Color.WHITE, "the array, once the buffer is refused")

	node.set_buffer(buffer, 1, layout)
	await stage.shoot()
	expect_error("not a valid buffer")
	expect_error("its buffer was freed")
	RenderingServer.call_on_render_thread(device.free_rid.bind(buffer))
	RenderingServer.call_on_render_thread(device.free_rid.bind(shader))
	await stage.shoot(3)


func test_viewports_layers_and_worlds() -> void:
	var first: Stage = new_stage()
	var second: Stage = Stage.new()
	second.world_3d = first.world_3d
	second.world.free()
	second.size = Vector2i(200, 100)
	second.camera.position.x = 1.0
	second.camera.cull_mask = 1
	add_child(second)
	var other_world: Stage = new_stage()
	first.add_slab()
	var ball: MizzleParticles3D = first.add_ball(Vector3(2, 0, 0), 0.3, ORANGE)
	ball.layers = 2
	other_world.add_ball(Vector3(-2, 0, 0), 0.3, BLUE)
	for stage: Stage in [first, second, other_world]:
		await stage.shoot()
		var fluid: Color = Stage.BACKGROUND if stage == other_world else Stage.absorbed(Stage.BACKGROUND)
		check_color(stage.at(1, 0), fluid, "the fluid", 0.03)
		check_color(stage.at(2, 0), ORANGE if stage == first else Stage.BACKGROUND, "the second layer")
		check_color(stage.at(-2, 0), BLUE if stage == other_world else Stage.BACKGROUND, "the other world")
	ball.hide()
	await first.shoot()
	check_color(first.at(2, 0), Stage.BACKGROUND, "a hidden node")
	ball.show()
	await first.shoot()
	check_color(first.at(2, 0), ORANGE, "a node that is shown again")


func test_the_users_compositors_stay_theirs() -> void:
	var stage: Stage = new_stage()
	stage.add_ball(Vector3.ZERO, 0.5, ORANGE)
	for holder: Node in [stage.world, stage.camera]:
		var reader: BufferReader = BufferReader.new()
		holder.set("compositor", reader.in_compositor())
		await stage.shoot()
		check_color(stage.at(0, 0), ORANGE, "a ball under the compositor of %s" % holder)
		check(reader.calls > 0, "the user's effect runs")
		check(holder.get("compositor").compositor_effects.size() == 2, "the user's list is as it was")
		holder.set("compositor", null)
		await stage.shoot()
		check_color(stage.at(0, 0), ORANGE, "a ball without it")


func test_saving_and_loading() -> void:
	var scene: Node3D = Node3D.new()
	var fluid: RapierFluid = RapierFluid.new()
	fluid.points = [Vector3(1, 0, 0)]
	var node: MizzleParticles3D = MizzleParticles3D.new()
	node.look = Stage.shaded("parameter(0u)")
	node.look.shading.parameters = [Vector4(BLUE.r, BLUE.g, BLUE.b, 1)]
	node.look.radius_scale = 2.0
	node.source = fluid
	var rain: MizzleLensRain = MizzleLensRain.new()
	rain.amount = 0.0
	rain.layer = 1
	for child: Node in [fluid, node, rain]:
		scene.add_child(child, true)
		child.owner = scene
	var packed: PackedScene = PackedScene.new()
	packed.pack(scene)
	scene.free()
	check(ResourceSaver.save(packed, data("saved.tscn")) == OK, "the scene is saved")

	var stage: Stage = new_stage()
	var loaded: Node = (load(data("saved.tscn")) as PackedScene).instantiate()
	stage.add_child(loaded)
	await stage.shoot()
	check_color(stage.at(1.5, 0), BLUE, "the loaded particle")
	check(loaded.get_child(2).amount == 0.0 and loaded.get_child(2).layer == 1, "the rain keeps its settings")
