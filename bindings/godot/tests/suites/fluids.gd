extends "res://tests/support/suite.gd"
## Presets, foam, containers and motion.

const RapierFluid := preload("res://tests/support/rapier_fluid.gd")
const BufferReader := preload("res://tests/support/buffer_reader.gd")


func test_presets() -> void:
	var stage: Stage = new_stage()
	var look: MizzleFluidLook = stage.add_slab().look
	look.apply_preset(MizzleFluidLook.PRESET_LAVA)
	await stage.shoot()
	check(stage.at(0, 0).r > 0.8 and stage.at(0, 0).b < 0.1, "lava glows without light: %s" % stage.at(0, 0))
	look.preset = MizzleFluidLook.PRESET_WATER
	check(look.transparency == 1.0 and look.emission == Color.BLACK, "water replaces all of lava")


func test_diffuse_particles() -> void:
	var stage: Stage = new_stage()
	stage.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	stage.environment.ambient_light_color = Color.WHITE
	var look: MizzleFluidLook = stage.add_slab().look
	look.foam_color = Color.RED
	look.auto_anisotropy = true
	var foam: MizzleParticles3D = stage.add_particles(look, Stage.lattice(Vector3i(12, 12, 3), 0.03), 0.05)
	foam.position = Vector3(0.7, 0.0, 0.42)
	foam.diffuse = true
	await stage.shoot()
	check(stage.at(0.7, 0).r > stage.at(0.7, 0).b, "foam is red: %s" % stage.at(0.7, 0))
	check_color(stage.at(-0.7, 0), Stage.absorbed(Stage.BACKGROUND), "fluid beside the foam", 0.04)


func test_container() -> void:
	var stage: Stage = new_stage()
	var slab: MizzleParticles3D = stage.add_slab()
	slab.position.x = 0.3
	var glass: CollisionShape3D = CollisionShape3D.new()
	glass.shape = CylinderShape3D.new()
	glass.shape.radius = 0.8
	glass.rotation.x = PI / 2.0
	stage.add_child(glass)
	slab.container = glass
	for x: float in [0.0, 0.6]:
		glass.position.x = x
		await stage.shoot()
		check_color(stage.at(x + 0.4, 0), Stage.absorbed(Stage.BACKGROUND), "inside the container", 0.04)
		check_color(stage.at(x + 0.68, 0.68), Stage.BACKGROUND, "outside its round wall")
	expect_error("has no box, cylinder or sphere")
	slab.container = stage.camera
	await stage.shoot(2)


## The particle moves one unit in a step, and is drawn at the share of that step which has passed.
func test_smooth_steps() -> void:
	Engine.physics_ticks_per_second = 1
	var stage: Stage = new_stage()
	var fluid: RapierFluid = RapierFluid.new()
	fluid.points = [Vector3(1, 1, 0)]
	fluid.velocities = [Vector3(1, 0, 0)]
	fluid.radius = 0.1
	stage.add_child(fluid)
	stage.add_ball(Vector3.ZERO, 0.1, Color.RED).source = fluid
	var own: MizzleParticles3D = stage.add_ball(Vector3.ZERO, 0.1, Color.RED)
	own.velocities = fluid.velocities
	await stage.shoot()
	await get_tree().physics_frame
	own.positions = [Vector3(1, -1, 0)]
	await stage.shoot()
	var passed: float = Engine.get_physics_interpolation_fraction()
	check_color(stage.at(passed, 1), Color.RED, "a followed particle, %f of a step on" % passed)
	check_color(stage.at(passed, -1), Color.RED, "a particle that was set in the step")
	await get_tree().physics_frame
	await stage.shoot()
	check_color(stage.at(1, -1), Color.RED, "a particle that the latest step left alone")
	Engine.physics_ticks_per_second = 60


func test_motion_vectors_are_those_of_a_mesh() -> void:
	var stage: Stage = new_stage()
	stage.use_taa = true
	stage.msaa_3d = Viewport.MSAA_4X
	var reader: BufferReader = BufferReader.new()
	stage.world.compositor = reader.in_compositor()
	var ball: Node3D = stage.add_ball(Vector3(0, 1, 0), 0.5, Color.RED)
	var box: Node3D = stage.add_box(Vector3(0, -1, 0), Vector3.ONE, Color.RED)
	for frame: int in 3:
		await get_tree().process_frame
		ball.position.x += 0.3
		box.position.x += 0.3
		stage.camera.position.y += 0.1
		await frames()
	var wanted: Color = reader.motion.get_pixelv(stage.camera.unproject_position(box.position))
	var seen: Color = reader.motion.get_pixelv(stage.camera.unproject_position(ball.position + Vector3.UP))
	check_color(wanted, Color(-0.3 / 6.0, -0.1 / 4.0, 0.0), "the mesh's motion", 0.001)
	check_color(seen, wanted, "the impostor's motion", 0.001)
