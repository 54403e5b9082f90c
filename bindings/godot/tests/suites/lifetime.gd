extends "res://tests/support/suite.gd"
## Nothing leaks. Godot itself reports the RIDs and objects that are left when it quits.


func test_resizing_and_freeing_give_memory_back() -> void:
	var after: Array[Vector2i] = []
	for lap: int in 3:
		var stage: Stage = _everything()
		for size: Vector2i in [Vector2i(200, 120), Vector2i(7, 5), Vector2i(33, 97), Vector2i(144, 96)]:
			stage.size = size
			stage.msaa_3d = Viewport.MSAA_4X if size.x == 33 else Viewport.MSAA_DISABLED
			await stage.shoot()
		check_color(stage.at(0, 0), Stage.absorbed(Stage.BACKGROUND), "fluid after resizing", 0.04)
		var busy: int = await _memory()
		for node: Node in stage.find_children("*", "MizzleParticles3D", false, false):
			node.queue_free()
		await stage.shoot(2)
		check_color(stage.at(0, 0), Stage.BACKGROUND, "the picture once the fluid is freed", 0.04)
		check(await _memory() < busy, "the fluid's memory is freed with it")
		stage.free()
		await frames(2)
		after.append(Vector2i(await _memory(), int(Performance.get_monitor(Performance.OBJECT_COUNT))))
	check(after[2] == after[1], "bytes and objects after each lap are %s" % [after])


func test_changing_scenes() -> void:
	for lap: int in 3:
		var node: MizzleParticles3D = MizzleParticles3D.new()
		node.look = Stage.shaded("vec3f(%d, 0.0, 1.0)" % (lap % 2))
		node.positions = [Vector3(0, 0, -1)]
		node.radius = 0.3
		var camera: Camera3D = Camera3D.new()
		node.add_child(camera)
		camera.owner = node
		var scene: PackedScene = PackedScene.new()
		scene.pack(node)
		node.free()
		get_tree().change_scene_to_packed(scene)
		await frames(3)
		var picture: Image = get_tree().root.get_texture().get_image()
		check_color(picture.get_pixelv(picture.get_size() / 2), Color(lap % 2, 0, 1), "the new scene's particle")
	get_tree().unload_current_scene()


## The last test of a run, so that Godot quits while it draws.
func test_quitting() -> void:
	stays = true
	var stage: Stage = _everything()
	await stage.shoot(2)
	check_color(stage.at(0, 0), Stage.absorbed(Stage.BACKGROUND), "the fluid", 0.04)


func _everything() -> Stage:
	var stage: Stage = new_stage()
	stage.add_slab().write_buffers = true
	stage.add_ball(Vector3(2, 0, 0), 0.3, Color.RED)
	var look: MizzleSoftLook = MizzleSoftLook.new()
	look.texture = Stage.plain_texture(Color.GREEN)
	stage.add_particles(look, [Vector3(-2, 0, 0)], 0.3)
	var fluid: MizzleFluid2D = MizzleFluid2D.new()
	fluid.positions = [Vector2(10, 10)]
	stage.add_child(fluid)
	var rain: MizzleLensRain = MizzleLensRain.new()
	rain.amount = 0.0
	rain.splash(Vector2(130, 20), 8.0)
	stage.add_child(rain)
	return stage


## In bytes. Godot frees a few frames late.
func _memory() -> int:
	await frames(4)
	var bytes: int = RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED)
	return bytes + RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_BUFFER_MEM_USED)
