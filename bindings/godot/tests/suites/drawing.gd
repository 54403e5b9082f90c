extends "res://tests/support/suite.gd"
## Particles among Godot's own objects, in each kind of viewport.

const GREEN: Color = Color(0.1, 0.9, 0.1)
const ORANGE: Color = Color(0.9, 0.4, 0.1)
const VEIL: Color = Color(0.9, 0.1, 0.1, 0.5)
const SCREEN_READER: String = """
shader_type spatial;
render_mode unshaded;
uniform sampler2D screen : hint_screen_texture;
void fragment() { ALBEDO = textureLod(screen, SCREEN_UV, 0.0).bgr; }
"""


func test_plain() -> void:
	await _try({})


func test_msaa() -> void:
	await _try({"msaa_3d": Viewport.MSAA_4X})


func test_render_scaling() -> void:
	await _try({"scaling_3d_scale": 0.7})


func test_hdr_2d() -> void:
	await _try({"use_hdr_2d": true})


func test_taa() -> void:
	await _try({"use_taa": true}, 12)


func test_msaa_with_taa_and_fsr() -> void:
	var fsr: int = Viewport.SCALING_3D_MODE_FSR
	await _try({"use_taa": true, "msaa_3d": Viewport.MSAA_4X, "scaling_3d_mode": fsr, "scaling_3d_scale": 0.7}, 12)


## Subsurface scattering has Godot add specular light late, over all that is drawn by then.
func test_separate_specular() -> void:
	for msaa: Viewport.MSAA in [Viewport.MSAA_DISABLED, Viewport.MSAA_4X]:
		var stage: Stage = new_stage()
		stage.msaa_3d = msaa
		stage.add_child(DirectionalLight3D.new())
		var skin: StandardMaterial3D = StandardMaterial3D.new()
		skin.subsurf_scatter_enabled = true
		skin.roughness = 0.4
		stage.add_mesh(BoxMesh.new(), skin, Vector3(0, 0, -2))
		stage.add_ball(Vector3.ZERO, 0.3, ORANGE)
		await stage.shoot()
		check_color(stage.at(0, 0), ORANGE, "an impostor before a highlight")


func test_transparent_background() -> void:
	var stage: Stage = new_stage()
	stage.transparent_bg = true
	stage.add_ball(Vector3(2, 0, 0), 0.3, ORANGE)
	stage.add_slab()
	await stage.shoot()
	check(stage.at(2, 0).a == 1.0, "an impostor is opaque")
	check(stage.at(0, 0).a > 0.2 and stage.at(0, 0).a < 0.8, "fluid covers as much as it absorbs")
	check(stage.at(-2, 0).a == 0.0, "the rest is clear")


## A temporal filter takes some frames to settle; without one, each check is of the very next frame.
func _try(settings: Dictionary, settle: int = 1) -> void:
	situation = str(settings)
	var stage: Stage = new_stage()
	for setting: String in settings:
		stage.set(setting, settings[setting])
	var slab: MizzleParticles3D = stage.add_slab()
	await _check_moving_box(stage, settle)
	await _check_impostors_and_sprites(stage, settle)
	await _check_order(stage, slab, settle)


func _check_moving_box(stage: Stage, settle: int) -> void:
	var box: MeshInstance3D = stage.add_box(Vector3.ZERO, Vector3(0.7, 0.7, 0.2), GREEN)
	# Each has the box's place, and how much fluid is before its face.
	for step: Vector3 in [Vector3(-0.9, -1.0, 0.8), Vector3(0.0, -0.1, 0.4), Vector3(0.9, 1.0, 0.0)]:
		box.position = Vector3(step.x, 0.0, step.y)
		await stage.shoot(settle)
		for x: float in [-0.9, 0.0, 0.9]:
			if is_equal_approx(x, step.x):
				check_color(stage.at(x, 0), Stage.absorbed(GREEN, step.z), "the box at %s" % step, 0.05)
			else:
				check_color(stage.at(x, 0), Stage.absorbed(Stage.BACKGROUND), "fluid beside %s" % step, 0.03)
	check_color(stage.at(0.9, 0), GREEN, "the box before the fluid")
	check_color(stage.at(2.2, 0), Stage.BACKGROUND, "the background")
	box.free()


func _check_impostors_and_sprites(stage: Stage, settle: int) -> void:
	var look: MizzleSoftLook = MizzleSoftLook.new()
	look.texture = Stage.plain_texture(Color(ORANGE.linear_to_srgb(), 0.5))
	var nodes: Array[Node] = [
		stage.add_ball(Vector3(-0.9, 0.4, 1), 0.35, ORANGE),
		stage.add_ball(Vector3(0.0, 0.4, -1), 0.35, ORANGE),
		stage.add_ball(Vector3(2.3, 1.0, 0), 0.35, ORANGE),
		stage.add_particles(look, [Vector3(-2.3, 1, 0), Vector3(2.3, -1, 0)], 0.4),
		stage.add_box(Vector3(2.3, 0, 1), Vector3(1, 3, 0.1), GREEN),
		stage.add_box(Vector3(-0.9, 0.4, 0.5), Vector3(0.5, 0.5, 0.01), VEIL),
	]
	await stage.shoot(settle)
	check_color(stage.at(-0.9, 0.4), ORANGE, "an impostor before fluid and a transparent box")
	check_color(stage.at(0.0, 0.4), Stage.absorbed(ORANGE), "an impostor behind fluid", 0.04)
	check_color(stage.at(2.3, 1.0), GREEN, "a box before an impostor")
	check_color(stage.at(-2.3, 1.0), Stage.BACKGROUND.lerp(ORANGE, 0.5), "a sprite")
	check_color(stage.at(2.3, -1.0), GREEN, "a box before a sprite")
	for node: Node in nodes:
		node.free()


func _check_order(stage: Stage, slab: MizzleParticles3D, settle: int) -> void:
	stage.add_box(Vector3(-0.8, 0, 1), Vector3(0.7, 0.7, 0.01), VEIL)
	var reader: ShaderMaterial = ShaderMaterial.new()
	reader.shader = Shader.new()
	reader.shader.code = SCREEN_READER
	var glass: MeshInstance3D = stage.add_mesh(QuadMesh.new(), reader, Vector3(0.7, 0, 1))
	await stage.shoot(settle)
	var fluid: Color = Stage.absorbed(Stage.BACKGROUND)
	check_color(stage.at(-0.8, 0), fluid.lerp(VEIL, 0.5), "a transparent box over fluid", 0.03)
	check_color(stage.at(0.7, 0), Color(fluid.b, fluid.g, fluid.r), "fluid through a screen reader", 0.03)

	glass.free()
	stage.add_box(Vector3(0.8, 0, 1), Vector3(0.7, 0.7, 0.01), GREEN)
	slab.draw_order = MizzleParticles3D.DRAW_ORDER_AFTER_TRANSPARENT
	await stage.shoot(settle)
	var veiled: Color = Stage.BACKGROUND.lerp(VEIL, 0.5)
	check_color(stage.at(-0.8, 0), Stage.absorbed(veiled), "fluid over a transparent box", 0.03)
	check_color(stage.at(0.8, 0), GREEN, "an opaque box before late fluid")
