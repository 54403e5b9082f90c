extends "res://tests/support/suite.gd"
## Headless, or with the Compatibility renderer.


func test_the_game_runs_and_is_told_once() -> void:
	expect_error("it needs the Forward+ or Mobile renderer")
	var stage: Stage = new_stage()
	var slab: MizzleParticles3D = stage.add_slab()
	var rain: MizzleLensRain = MizzleLensRain.new()
	stage.add_child(rain)
	stage.add_child(MizzleFluid2D.new())
	for frame: int in 5:
		slab.positions = [Vector3(frame, 0, 0)]
		rain.splash(Vector2.ZERO, 10.0)
		await get_tree().process_frame
	check(not Mizzle.is_supported(), "Mizzle says that it cannot draw")
	check(slab.positions[0].x == 4.0, "a node keeps its particles")
