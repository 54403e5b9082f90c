extends CompositorEffect
## A user's effect, which reads what MizzleParticles3D.write_buffers leaves.

const FORMATS: Dictionary[String, Image.Format] = {
	"depth": Image.FORMAT_RF, "normal": Image.FORMAT_RGBAH, "thickness": Image.FORMAT_RF, "color": Image.FORMAT_RGBAH
}

var images: Dictionary[String, Image] = {}
var motion: Image
var calls: int = 0


func _render_callback(_type: int, render_data: RenderData) -> void:
	calls += 1
	var buffers: RenderSceneBuffersRD = render_data.get_render_scene_buffers()
	var size: Vector2i = buffers.get_internal_size()
	if buffers.get_use_taa():
		motion = _copy(buffers.get_velocity_layer(0, true), size)
	for name: String in FORMATS:
		if buffers.has_texture("mizzle", name):
			var texture: RID = buffers.get_texture("mizzle", name)
			var bytes: PackedByteArray = RenderingServer.get_rendering_device().texture_get_data(texture, 0)
			images[name] = Image.create_from_data(size.x, size.y, false, FORMATS[name], bytes)


## Only the multisampled velocities can be copied from.
func _copy(samples: RID, size: Vector2i) -> Image:
	var device: RenderingDevice = RenderingServer.get_rendering_device()
	var format: RDTextureFormat = device.texture_get_format(samples)
	format.samples = RenderingDevice.TEXTURE_SAMPLES_1
	format.usage_bits |= RenderingDevice.TEXTURE_USAGE_CAN_COPY_TO_BIT
	var texture: RID = device.texture_create(format, RDTextureView.new())
	device.texture_resolve_multisample(samples, texture)
	var image: Image = Image.create_from_data(
		size.x, size.y, false, Image.FORMAT_RGH, device.texture_get_data(texture, 0)
	)
	device.free_rid(texture)
	return image


func in_compositor() -> Compositor:
	var compositor: Compositor = Compositor.new()
	compositor.compositor_effects = [null, self]
	return compositor
