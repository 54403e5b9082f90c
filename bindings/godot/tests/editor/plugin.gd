@tool
extends EditorPlugin
## Does what a new user does: opens a scene, adds a node, and looks at it.

const CLASSES: Array[String] = [
	"MizzleParticles3D",
	"MizzleFluid2D",
	"MizzleLensRain",
	"MizzleFluidLook",
	"MizzleImpostorLook",
	"MizzleSimpleFluidLook",
	"MizzleSoftLook",
	"MizzleShading",
]


func _ready() -> void:
	if not "test" in OS.get_cmdline_user_args():
		return
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await get_tree().create_timer(1.0).timeout
	await _test_viewport()
	await _test_tooltips()
	printerr("FINISHED")
	get_tree().quit()


func _test_viewport() -> void:
	EditorInterface.open_scene_from_path("res://tests/editor/empty.tscn")
	EditorInterface.set_main_screen_editor("3D")
	var scene: Node = EditorInterface.get_edited_scene_root()
	var before: Color = await _middle()
	var node: MizzleParticles3D = MizzleParticles3D.new()
	node.radius = 0.1
	node.color = Color.RED
	node.look = MizzleImpostorLook.new()
	scene.add_child(node, true)
	node.owner = scene
	var after: Color = await _middle()
	_check(after.r > after.g + 0.2 and before.r < before.g + 0.2, "a new node shows: %s, then %s" % [before, after])
	_check("has no particles" in _warnings(node), "an empty node warns")
	node.positions = [Vector3.ZERO]
	await _middle()
	_check(_warnings(node).is_empty(), "a node with particles does not warn")
	printerr("EXPECT has no PackedVector3Array called points")
	node.source = scene
	await _middle()
	_check("called points" in _warnings(node), "a node with a bad source warns")
	node.free()
	printerr("TEST test_viewport")


## The inspector takes its tooltips from the class reference.
func _test_tooltips() -> void:
	for type: String in CLASSES:
		EditorInterface.get_script_editor().goto_help("class_name:" + type)
		var page: String = ""
		while not "Property Descriptions" in page:
			await get_tree().process_frame
			var help: Node = EditorInterface.get_script_editor().find_child(type, true, false)
			page = (help.find_children("*", "RichTextLabel", true, false)[0] as RichTextLabel).get_parsed_text()
		_check(not "There is currently no description" in page, "all of %s is described:\n%s" % [type, page])
		_check(type != "MizzleFluidLook" or "From rough to polished" in page, "the descriptions are Mizzle's")
	printerr("TEST test_tooltips")


## Near the middle of the 3D viewport, and off its axes.
func _middle() -> Color:
	await get_tree().process_frame
	RenderingServer.force_draw()
	# The scene dock shows warnings half a second late.
	await get_tree().create_timer(1.0).timeout
	RenderingServer.force_draw()
	var picture: Image = EditorInterface.get_editor_viewport_3d().get_texture().get_image()
	return picture.get_pixelv(picture.get_size() / 2 + Vector2i(1, -1) * picture.get_height() / 16)


## What the scene dock shows beside a node.
func _warnings(node: Node) -> String:
	var dock: Node = EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)[0]
	var text: String = ""
	for tree: Tree in dock.find_children("*", "Tree", true, false):
		var item: TreeItem = tree.get_root()
		while item:
			for button: int in item.get_button_count(0) if item.get_text(0) == node.name else 0:
				var tooltip: String = item.get_button_tooltip_text(0, button)
				text += tooltip.replace("\n", " ") if "warning" in tooltip else ""
			item = item.get_next_in_tree()
	return " ".join(text.split(" ", false))


func _check(holds: bool, what: String) -> void:
	if not holds:
		push_error("FAILED: " + what)
