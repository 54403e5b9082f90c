extends Node2D
## Pours two colours over round pegs into a basin. The MizzleFluid2D below it follows [member points].
##
## The liquid is that of Clavet, Beaudoin and Poulin, "Particle-based Viscoelastic Fluid Simulation", 2005. Units are
## pixels and physics steps.

const MOST: int = 700
const REACH: float = 34.0
const REST_DENSITY: float = 2.6
const STIFFNESS: float = 0.3
const NEAR_STIFFNESS: float = 0.9
const GRAVITY: Vector2 = Vector2(0.0, 0.22)
const BASIN: Rect2 = Rect2(330, -200, 620, 860)
## X, Y and radius.
const PEGS: Array[Vector3] = [Vector3(486, 260, 48), Vector3(806, 230, 40), Vector3(660, 400, 34)]
const SPOUTS: Array[Vector2] = [Vector2(420, 60), Vector2(860, 60)]
const DYES: Array[Color] = [Color(0.25, 0.75, 1.0), Color(1.0, 0.45, 0.6)]
const INK: Color = Color(0.16, 0.2, 0.33)

var points: PackedVector2Array = []
var radius: float = 8.0

var _last: PackedVector2Array = []
var _dyes: PackedColorArray = []
var _poured: int = 0

@onready var _fluid: MizzleFluid2D = $Fluid


func _physics_process(_delta: float) -> void:
	if Engine.get_physics_frames() % 2 == 0:
		_pour()
	for index: int in points.size():
		var velocity: Vector2 = (0.995 * (points[index] - _last[index]) + GRAVITY).limit_length(14.0)
		_last[index] = points[index]
		points[index] += velocity
	_relax()
	for index: int in points.size():
		points[index] = _confined(points[index])
	_fluid.colors = _dyes


func _draw() -> void:
	var inner: Rect2 = BASIN.grow(radius + 8.0)
	var rim: float = 380.0
	var corners: PackedVector2Array = [
		Vector2(inner.position.x, rim), Vector2(inner.position.x, inner.end.y), inner.end, Vector2(inner.end.x, rim)
	]
	draw_polyline(corners, INK, 14.0, true)
	for peg: Vector3 in PEGS:
		draw_circle(Vector2(peg.x, peg.y), peg.z, INK, true, -1.0, true)
		draw_circle(Vector2(peg.x, peg.y), 0.55 * peg.z, Color(1.0, 0.8, 0.35), true, -1.0, true)
	for spout: Vector2 in SPOUTS:
		draw_line(spout - 14.0 * _jet(spout), spout + _jet(spout), INK, 54.0, true)


func _jet(spout: Vector2) -> Vector2:
	return Vector2(2.6 * signf(BASIN.get_center().x - spout.x), 6.0)


## Once the basin is full, the oldest particles are poured again.
func _pour() -> void:
	for which: int in SPOUTS.size():
		for side: float in [-1.0, 1.0]:
			var jet: Vector2 = _jet(SPOUTS[which])
			var point: Vector2 = SPOUTS[which] + jet.orthogonal().normalized() * side * randf_range(6.0, 9.0)
			if points.size() < MOST:
				points.append(point)
				_last.append(point)
				_dyes.append(DYES[which])
			points[_poured % MOST] = point
			_last[_poured % MOST] = point - jet
			_dyes[_poured % MOST] = DYES[which]
			_poured += 1


func _relax() -> void:
	var cells: Dictionary[Vector2i, PackedInt32Array] = {}
	var pairs: Array[Vector2i] = []
	var densities: PackedVector2Array = []
	densities.resize(points.size())
	for index: int in points.size():
		var cell: Vector2i = Vector2i((points[index] / REACH).floor())
		for step: int in 9:
			for other: int in cells.get(cell + Vector2i(step % 3 - 1, floori(step / 3.0) - 1), []):
				var near: float = 1.0 - points[index].distance_to(points[other]) / REACH
				if near > 0.0:
					pairs.append(Vector2i(index, other))
					densities[index] += Vector2(near * near, near * near * near)
					densities[other] += Vector2(near * near, near * near * near)
		cells.get_or_add(cell, PackedInt32Array()).append(index)
	for pair: Vector2i in pairs:
		var way: Vector2 = points[pair.y] - points[pair.x]
		var near: float = maxf(1.0 - way.length() / REACH, 0.0)
		var mean: Vector2 = 0.5 * (densities[pair.x] + densities[pair.y])
		var closing: Vector2 = points[pair.x] - _last[pair.x] - points[pair.y] + _last[pair.y]
		var pressure: float = STIFFNESS * (mean.x - REST_DENSITY) + NEAR_STIFFNESS * mean.y * near
		var push: Vector2 = near * (pressure * way.normalized() + 0.04 * closing)
		points[pair.x] -= push
		points[pair.y] += push


func _confined(point: Vector2) -> Vector2:
	for peg: Vector3 in PEGS:
		var away: Vector2 = point - Vector2(peg.x, peg.y)
		point += away.normalized() * maxf(peg.z + radius - away.length(), 0.0)
	return point.clamp(BASIN.position, BASIN.end) + 0.01 * Vector2(randf() - 0.5, randf() - 0.5)
