extends SubViewport
## A small world with no light, seen along -Z by an orthographic camera, 6 by 4 units.

const BACKGROUND: Color = Color(0.6, 0.6, 0.6)
const RADIUS: float = 0.05
## Of the fluid that [method add_slab] makes.
const THICKNESS: float = 0.8
const ABSORPTION: Vector3 = Vector3(1.5, 0.5, 0.0)

var camera: Camera3D = Camera3D.new()
var environment: Environment = Environment.new()
var world: WorldEnvironment = WorldEnvironment.new()
var picture: Image


func _init() -> void:
	size = Vector2i(144, 96)
	world_3d = World3D.new()
	render_target_update_mode = UPDATE_ALWAYS
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = BACKGROUND.linear_to_srgb()
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	world.environment = environment
	add_child(world)
	camera.set_orthogonal(4.0, 0.1, 20.0)
	camera.position.z = 5.0
	add_child(camera)


## Draws frames, and keeps the last.
func shoot(frames: int = 1) -> void:
	await get_tree().process_frame
	for frame: int in frames:
		await RenderingServer.frame_post_draw
	picture = get_texture().get_image()


## The linear colour of a pixel.
func pixel(where: Vector2) -> Color:
	var color: Color = picture.get_pixelv(where)
	return color if use_hdr_2d else color.srgb_to_linear()


## The linear colour at a point of the plane z = 0.
func at(x: float, y: float) -> Color:
	return pixel(camera.unproject_position(Vector3(x, y, 0.0)))


func add_particles(look: Resource, positions: PackedVector3Array, radius: float) -> MizzleParticles3D:
	var node: MizzleParticles3D = MizzleParticles3D.new()
	node.look = look
	node.positions = positions
	node.radius = radius
	add_child(node)
	return node


## An impostor that shows its own linear colour.
func add_ball(where: Vector3, radius: float, color: Color) -> MizzleParticles3D:
	var node: MizzleParticles3D = add_particles(shaded("surface.color"), [where], radius)
	node.color = color.linear_to_srgb()
	return node


## Fluid that only absorbs, 3 units wide and 2 high.
func add_slab() -> MizzleParticles3D:
	var look: MizzleFluidLook = MizzleFluidLook.new()
	look.absorption = ABSORPTION
	look.absorption_distance = 1.0
	look.scattering = 0.0
	look.reflection = 0.0
	look.refractive_index = 1.0
	return add_particles(look, lattice(Vector3i(30, 20, 8), RADIUS), RADIUS)


func add_box(where: Vector3, extent: Vector3, color: Color) -> MeshInstance3D:
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = color.linear_to_srgb()
	if color.a < 1.0:
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	var box: BoxMesh = BoxMesh.new()
	box.size = extent
	return add_mesh(box, material, where)


func add_mesh(mesh: Mesh, material: Material, where: Vector3) -> MeshInstance3D:
	var node: MeshInstance3D = MeshInstance3D.new()
	node.mesh = mesh
	node.material_override = material
	node.position = where
	add_child(node)
	return node


## What Beer's law leaves of a colour behind the slab's fluid.
static func absorbed(color: Color, thickness: float = THICKNESS) -> Color:
	var depth: Vector3 = ABSORPTION * thickness
	return color * Color(exp(-depth.x), exp(-depth.y), exp(-depth.z))


## An impostor look whose colour is a WGSL expression.
static func shaded(expression: String) -> MizzleImpostorLook:
	var look: MizzleImpostorLook = MizzleImpostorLook.new()
	look.shading = MizzleShading.new()
	look.shading.code = (
		"fn shade(surface: Surface) -> vec4f { return vec4f((%s).rgb * pre_exposure(), 1.0); }" % expression
	)
	return look


static func lattice(count: Vector3i, radius: float) -> PackedVector3Array:
	var points: PackedVector3Array = []
	for x: int in count.x:
		for y: int in count.y:
			for z: int in count.z:
				points.append((2.0 * Vector3(x, y, z) + Vector3.ONE - Vector3(count)) * radius)
	return points


static func plain_texture(color: Color) -> ImageTexture:
	var image: Image = Image.create_empty(4, 4, false, Image.FORMAT_RGBA8)
	image.fill(color)
	return ImageTexture.create_from_image(image)
