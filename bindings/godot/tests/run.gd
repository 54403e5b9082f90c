extends SceneTree
## Runs the suites, or the single tests, that are named after "--": for example drawing or nodes:test_layers.

const Suite := preload("res://tests/support/suite.gd")


func _initialize() -> void:
	await process_frame
	for argument: String in OS.get_cmdline_user_args():
		var script: GDScript = load("res://tests/suites/%s.gd" % argument.get_slice(":", 0))
		for method: Dictionary in script.get_script_method_list():
			var test: String = method.name
			if test.begins_with("test_") and (not ":" in argument or argument.ends_with(":" + test)):
				await _run(script, test)
	printerr("FINISHED")
	quit()


func _run(script: GDScript, test: String) -> void:
	var start: int = Time.get_ticks_msec()
	var suite: Suite = script.new()
	root.add_child(suite)
	await suite.call(test)
	if suite.checks == 0:
		push_error("%s checked nothing" % test)
	printerr("TEST %s: %d checks, %d ms" % [test, suite.checks, Time.get_ticks_msec() - start])
	if not suite.stays:
		suite.queue_free()
	await process_frame
