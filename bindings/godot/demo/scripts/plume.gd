extends MizzleParticles3D
## Sends up sprites that swirl, grow and change colour as they age.

@export var count: int = 200
@export var lifetime: float = 5.0
## How far a particle goes in its life, and how far it strays.
@export var travel: Vector3 = Vector3.UP
@export var spread: Vector2 = Vector2(0.1, 1.0)
## At birth and at death.
@export var sizes: Vector2 = Vector2(0.1, 0.5)
@export var ramp: Gradient
## Whether to give the look a cloudy texture.
@export var billows: bool = false

var _time: float = 0.0
var _seeds: PackedVector3Array = []


func _ready() -> void:
	for index: int in count:
		var across: Vector2 = Vector2.from_angle(TAU * randf()) * sqrt(randf())
		_seeds.append(Vector3(across.x, randf(), across.y))
	if billows:
		look.texture = _puff()


func _process(delta: float) -> void:
	_time += delta
	var centres: PackedVector3Array = []
	var speeds: PackedVector3Array = []
	var widths: PackedFloat32Array = []
	var turns: PackedFloat32Array = []
	var tints: PackedColorArray = []
	for own: Vector3 in _seeds:
		var age: float = fposmod(_time / lifetime + own.y, 1.0)
		centres.append(_place(own, age))
		speeds.append((_place(own, age + 0.01) - centres[-1]) * 100.0 / lifetime)
		widths.append(lerpf(sizes.x, sizes.y, age))
		turns.append(40.0 * own.z + 3.0 * own.x * age if billows else 0.0)
		tints.append(ramp.sample(age))
	positions = centres
	velocities = speeds
	radii = widths
	rotations = turns
	colors = tints


func _place(own: Vector3, age: float) -> Vector3:
	var swirl: float = 2.5 * age * signf(spread.y - spread.x)
	var aside: Vector3 = Vector3(own.x, 0.0, own.z).rotated(Vector3.UP, swirl) * lerpf(spread.x, spread.y, age)
	return aside + travel * Vector3(age * age, age, age * age)


func _puff() -> ImageTexture:
	const SIZE: int = 128
	var noise: FastNoiseLite = FastNoiseLite.new()
	noise.frequency = 0.025
	var image: Image = Image.create_empty(SIZE, SIZE, false, Image.FORMAT_RGBA8)
	for y: int in SIZE:
		for x: int in SIZE:
			var cloud: float = noise.get_noise_2d(x, y)
			var inside: float = 1.0 - (Vector2(x, y) * 2.0 / SIZE - Vector2.ONE).length()
			var alpha: float = smoothstep(0.0, 0.7, inside * (1.0 + 1.6 * cloud))
			image.set_pixel(x, y, Color(Color.WHITE.darkened(0.12 - 0.25 * cloud), alpha))
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)
