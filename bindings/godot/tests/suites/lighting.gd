extends "res://tests/support/suite.gd"
## The light that particles take from the scene, against what Godot's own materials get.

const DIRECTION_SKY: String = """
shader_type sky;
uniform float gain = 1.0;
void sky() {
	float toward = 0.5 + 0.5 * dot(EYEDIR, LIGHT0_DIRECTION);
	COLOR = gain * (0.4 + 0.35 * EYEDIR) + (LIGHT0_ENABLED ? LIGHT0_COLOR * LIGHT0_ENERGY * toward : vec3(0.0));
}
"""
## A sky is downloaded without waiting, and comes within so many frames.
const SKY_FRAMES: int = 6


func test_sun_and_ambient_color() -> void:
	var stage: Stage = _two_balls()
	stage.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	stage.environment.ambient_light_color = Color(0.2, 0.4, 0.6)
	stage.environment.ambient_light_energy = 0.5
	await _compare(stage, "ambient light")

	var sun: DirectionalLight3D = DirectionalLight3D.new()
	sun.light_color = Color(1.0, 0.8, 0.6)
	sun.light_energy = 0.7
	sun.rotation_degrees = Vector3(-35, 40, 0)
	stage.add_child(sun)
	await _compare(stage, "a sun that was added later")

	stage.camera.attributes = CameraAttributesPractical.new()
	stage.camera.attributes.exposure_multiplier = 0.5
	await _compare(stage, "half the exposure")

	sun.visible = false
	stage.camera.environment = stage.environment.duplicate()
	stage.camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_BG
	await _compare(stage, "the camera's own environment")


## Each ball has its own light, in the same place beside it.
func test_lamps() -> void:
	for type: String in ["OmniLight3D", "SpotLight3D"]:
		var stage: Stage = _two_balls()
		stage.camera.position += Vector3(0.5, 0.5, 0.0)
		stage.get_child(-1).layers = 2
		for layer: int in [1, 2]:
			var lamp: Light3D = ClassDB.instantiate(type)
			lamp.position = Vector3(3.0 * layer - 4.5, 0.2, 3.5)
			lamp.light_color = Color(0.7, 0.8, 1.0)
			lamp.light_energy = 1.5
			lamp.light_specular = 0.0
			lamp.light_cull_mask = layer
			stage.add_child(lamp)
		await _compare(stage, type, 0.02 if type == "OmniLight3D" else 0.08)


func test_fog() -> void:
	var stage: Stage = _two_balls()
	stage.camera.position.y = 0.5
	stage.environment.fog_enabled = true
	stage.environment.fog_density = 0.1
	await _compare(stage, "fog")
	stage.environment.fog_density = 0.02
	stage.environment.fog_height = 1.0
	stage.environment.fog_height_density = 0.7
	await _compare(stage, "height fog")


func test_ambient_light_of_the_sky() -> void:
	var stage: Stage = _two_balls()
	_add_sky(stage)
	stage.environment.ambient_light_source = Environment.AMBIENT_SOURCE_BG
	stage.environment.sky_rotation = Vector3(0.4, 1.0, 0.0)
	await stage.shoot(SKY_FRAMES)
	await _compare(stage, "a sky", 0.04)


## A ball that shows the sky along the eye's ray at half its brightness can be checked against the sky itself.
func test_reflected_sky_follows_changes() -> void:
	var stage: Stage = new_stage()
	var material: ShaderMaterial = _add_sky(stage)
	stage.camera.set_perspective(100.0, 0.1, 20.0)
	var look: MizzleImpostorLook = Stage.shaded("0.5 * sky_at(-surface.to_eye, 0.0) / pre_exposure()")
	var ball: MizzleParticles3D = stage.add_particles(look, [Vector3.ZERO], 4.0)
	var sun: DirectionalLight3D = DirectionalLight3D.new()
	sun.light_color = Color(0.9, 0.6, 0.3)
	sun.light_energy = 0.4
	sun.rotation_degrees = Vector3(-20, 120, 0)
	var changes: Array[Callable] = [
		func() -> void: pass,
		func() -> void: stage.environment.sky_rotation = Vector3(0.9, 2.0, 0.3),
		func() -> void: material.set_shader_parameter("gain", 0.6),
		func() -> void: stage.add_child(sun),
		func() -> void: stage.environment.background_energy_multiplier = 1.2,
	]
	for change: Callable in changes:
		change.call()
		ball.visible = true
		await stage.shoot(SKY_FRAMES)
		var points: Array[Vector2] = [Vector2(72, 48), Vector2(40, 30), Vector2(100, 75)]
		var seen: Array = points.map(stage.pixel)
		ball.layers = 0
		await stage.shoot()
		ball.layers = 1
		for index: int in points.size():
			check_color(seen[index], 0.5 * stage.pixel(points[index]), "the sky after change %d" % changes.find(change))


func _add_sky(stage: Stage) -> ShaderMaterial:
	var material: ShaderMaterial = ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = DIRECTION_SKY
	stage.environment.background_mode = Environment.BG_SKY
	stage.environment.sky = Sky.new()
	stage.environment.sky.sky_material = material
	stage.environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	stage.environment.sky.process_mode = Sky.PROCESS_MODE_QUALITY
	return material


## An impostor on the left, and a matt white mesh on the right.
func _two_balls() -> Stage:
	var stage: Stage = new_stage()
	stage.add_particles(MizzleImpostorLook.new(), [Vector3(-1.5, 0, 0)], 1.2)
	var matt: StandardMaterial3D = StandardMaterial3D.new()
	matt.diffuse_mode = BaseMaterial3D.DIFFUSE_LAMBERT
	matt.metallic_specular = 0.0
	stage.add_mesh(SphereMesh.new(), matt, Vector3(1.5, 0, 0)).scale = Vector3.ONE * 2.4
	return stage


func _compare(stage: Stage, what: String, tolerance: float = 0.02) -> void:
	await stage.shoot(2)
	for point: Vector2 in [Vector2(0.02, 0.02), Vector2(0.6, 0.6), Vector2(-0.77, -0.27)]:
		var mesh: Color = stage.at(point.x + 1.5, point.y)
		check(mesh.b > 0.05, "the mesh is lit by %s" % what)
		check_color(stage.at(point.x - 1.5, point.y), mesh, "%s at %s" % [what, point], tolerance)
