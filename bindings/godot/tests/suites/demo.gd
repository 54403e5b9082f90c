extends "res://tests/support/suite.gd"
## The demo's scenes.

const Menu := preload("res://scripts/menu.gd")


func test_each_scene_shows_moving_particles() -> void:
	for title: String in Menu.SCENES:
		situation = title
		var stage: Stage = new_stage()
		stage.camera.free()
		stage.world.free()
		stage.size = Vector2i(160, 90)
		stage.size_2d_override = Vector2i(1280, 720)
		stage.size_2d_override_stretch = true
		var scene: Node = (load(Menu.SCENES[title]) as PackedScene).instantiate()
		_strip(scene)
		stage.add_child(scene)
		# Only the particles may change the picture.
		for node: Node in scene.find_children("*", "Node3D"):
			node.set_process(node is MizzleParticles3D)
		await stage.shoot(2)
		var first: Image = stage.picture
		for step: int in 20 if title == "2D" else 1:
			await get_tree().physics_frame
		await stage.shoot(2)
		check(stage.picture.get_data() != first.get_data(), "the particles move")
		stage.free()


func test_the_other_scripts_are_typed() -> void:
	check((load("res://benches/frames.gd") as GDScript).can_instantiate(), "the benchmark compiles")
	check((load("res://scenes/menu.tscn") as PackedScene).can_instantiate(), "the menu loads")


## Takes out the scenery, which a software driver would take minutes to compile.
func _strip(scene: Node) -> void:
	for node: Node in scene.find_children("*", "", true, false):
		if node is MeshInstance3D and node.visible:
			node.mesh = null
		elif node is Light3D:
			node.shadow_enabled = false
		elif node is WorldEnvironment:
			node.environment = null
