extends "res://tests/support/suite.gd"
## The 2D fluid and rain on the lens.

const GROUND: Color = Color(0.8, 0.6, 0.4)
const TINT: Color = Color(0.2, 0.5, 0.9)
const OPACITY: float = 0.25


func test_fluid_follows_camera_and_z_index() -> void:
	for hdr: bool in [false, true]:
		situation = "HDR 2D" if hdr else "sRGB"
		var stage: Stage = _canvas(hdr)
		var fluid: MizzleFluid2D = _add_pool(stage)
		fluid.position = Vector2(1000, 500)
		var camera: Camera2D = Camera2D.new()
		camera.position = Vector2(1010, 500)
		camera.zoom = Vector2(2, 2)
		stage.add_child(camera)
		await stage.shoot()
		check_color(stage.pixel(Vector2(25, 48)), _seen(GROUND), "the pool's left")
		check_color(stage.pixel(Vector2(80, 48)), _seen(GROUND), "the pool's right")
		check_color(stage.pixel(Vector2(105, 48)), GROUND, "beside the pool")

		var cover: ColorRect = _add_rect(stage, Rect2(995, 495, 10, 10), Color.GREEN)
		await stage.shoot()
		check_color(stage.pixel(Vector2(52, 48)), Color.GREEN, "a later node")
		cover.z_index = -1
		await stage.shoot()
		check_color(stage.pixel(Vector2(52, 48)), _seen(Color.GREEN), "a node with a lower z-index")

		fluid.modulate.a = 0.0
		await stage.shoot()
		check_color(stage.pixel(Vector2(25, 48)), GROUND, "fluid that is faded out")


## The rim is a lens that magnifies, so each side shows what lies nearer to the middle.
func test_fluid_refracts_the_canvas() -> void:
	var stage: Stage = _canvas(false)
	for x: int in 144:
		_add_rect(stage, Rect2(x, 0, 1, 96), Color(x / 144.0, 0, 0))
	var drop: MizzleFluid2D = _add_pool(stage)
	drop.positions = [Vector2(72, 48)]
	drop.radius = 24.0
	drop.look.tint = Color.WHITE
	drop.look.opacity = 0.0
	await stage.shoot()
	for side: int in [-1, 1]:
		var x: int = 72 + 20 * side
		var shift: float = 144.0 * stage.pixel(Vector2(x, 48)).r - x
		check(-side * shift > 3.0 and -side * shift < 22.0, "the picture at %d is shifted by %f" % [x, shift])
	drop.look.refraction = 0.0
	await stage.shoot()
	check_color(stage.pixel(Vector2(92, 48)), Color(92 / 144.0, 0, 0), "fluid that does not refract", 0.01)


func test_fluid_follows_a_node_in_two_viewports() -> void:
	var stage: Stage = _canvas(false)
	var second: Stage = new_stage()
	second.world_2d = stage.world_2d
	second.canvas_transform = Transform2D(0.0, Vector2(-300, 0))
	var fluid: MizzleFluid2D = _add_pool(stage)
	var line: Line2D = Line2D.new()
	line.points = [Vector2(20, 24), Vector2(200, 24)]
	line.scale = Vector2(2, 2)
	line.hide()
	stage.add_child(line)
	fluid.source = line
	fluid.radius = 10.0
	await stage.shoot()
	await second.shoot()
	check_color(stage.pixel(Vector2(40, 48)), _seen(GROUND), "the first point")
	check_color(stage.pixel(Vector2(62, 48)), GROUND, "outside its radius")
	check_color(second.pixel(Vector2(100, 48)), _seen(GROUND), "the second point, in the second viewport")
	expect_error("positions has 2 values, but colors has 1")
	fluid.colors = [Color.RED]
	await stage.shoot(2)


func test_rain_spares_the_hud_and_dries() -> void:
	var stage: Stage = _striped()
	_add_rect(stage, Rect2(0, 0, 40, 96), Color.GREEN)
	await stage.shoot()
	var dry: Image = stage.picture
	var rain: MizzleLensRain = _add_rain(stage)
	await stage.shoot()
	check(_changed(dry, stage.picture, Rect2i(40, 0, 104, 96)) > 500, "rain bends the scene")
	check(_changed(dry, stage.picture, Rect2i(0, 0, 40, 96)) == 0, "the HUD is dry")

	rain.amount = 0.0
	rain.advance(60.0)
	await stage.shoot()
	check(_changed(dry, stage.picture) == 0, "the lens has dried")
	rain.splash(Vector2(110, 25), 15.0)
	await stage.shoot()
	check(_changed(dry, stage.picture, Rect2i(90, 5, 40, 40)) > 20, "a splash lands where it is thrown")
	check(_changed(dry, stage.picture, Rect2i(0, 55, 144, 41)) == 0, "and nowhere else")


## With no rim and no glint, drops only move a picture around, which cannot show in a plain one.
func test_rain_keeps_a_plain_picture() -> void:
	var stage: Stage = new_stage()
	var rain: MizzleLensRain = _add_rain(stage)
	rain.rim = 0.0
	rain.highlight = 0.0
	await stage.shoot()
	var plain: Image = stage.picture.duplicate()
	plain.fill(Stage.BACKGROUND.linear_to_srgb())
	check(_changed(plain, stage.picture) == 0, "clear drops are unseen")
	rain.rim = 1.0
	await stage.shoot()
	check(_changed(plain, stage.picture) > 100, "rims are seen")


func test_taa_leaves_no_trace_of_rain() -> void:
	var stage: Stage = new_stage()
	stage.use_taa = true
	await stage.shoot(4)
	var dry: Image = stage.picture
	var rain: MizzleLensRain = _add_rain(stage)
	await stage.shoot()
	var first: Image = stage.picture
	await stage.shoot(8)
	check(_changed(dry, first) > 100 and _changed(first, stage.picture) == 0, "drops are whole in their first frame")
	rain.hide()
	await stage.shoot()
	check(_changed(dry, stage.picture) == 0, "and gone in the frame after their last")


func _canvas(hdr: bool) -> Stage:
	var stage: Stage = new_stage()
	stage.use_hdr_2d = hdr
	stage.disable_3d = true
	_add_rect(stage, Rect2(0, 0, 2000, 1000), GROUND).z_index = -2
	return stage


func _striped() -> Stage:
	var stage: Stage = new_stage()
	for x: int in range(-3, 4):
		stage.add_box(Vector3(x, 0, 0), Vector3(0.5, 5, 0.1), TINT)
	return stage


func _add_rect(stage: Stage, area: Rect2, color: Color) -> ColorRect:
	var rect: ColorRect = ColorRect.new()
	rect.position = area.position
	rect.size = area.size
	rect.color = color.linear_to_srgb()
	stage.add_child(rect)
	return rect


## 40 units wide and high.
func _add_pool(stage: Stage) -> MizzleFluid2D:
	var fluid: MizzleFluid2D = MizzleFluid2D.new()
	var points: PackedVector2Array = []
	for point: Vector3 in Stage.lattice(Vector3i(10, 10, 1), 2.0):
		points.append(Vector2(point.x, point.y))
	fluid.positions = points
	fluid.radius = 2.0
	fluid.look = MizzleSimpleFluidLook.new()
	fluid.look.tint = TINT.linear_to_srgb()
	fluid.look.opacity = OPACITY
	fluid.look.outline_width = 0.0
	stage.add_child(fluid)
	return fluid


## Wet, and with its time stopped.
func _add_rain(stage: Stage) -> MizzleLensRain:
	var rain: MizzleLensRain = MizzleLensRain.new()
	rain.amount = 1.0
	rain.process_mode = Node.PROCESS_MODE_DISABLED
	rain.advance(5.0)
	stage.add_child(rain)
	return rain


func _seen(behind: Color) -> Color:
	return (TINT * behind).lerp(TINT, OPACITY)


func _changed(a: Image, b: Image, area: Rect2i = Rect2i(0, 0, 144, 96)) -> int:
	var count: int = 0
	for y: int in range(area.position.y, area.end.y):
		for x: int in range(area.position.x, area.end.x):
			count += int(distance(a.get_pixel(x, y), b.get_pixel(x, y)) > 0.01)
	return count
