extends RefCounted
## A weakly compressible liquid by the material point method: Hu and others, "A Moving Least Squares Material Point
## Method with Displacement Discontinuity and Two-Way Rigid Body Coupling", 2018. A particle's mass is 1.

const GLSL: String = """
#version 450
layout(local_size_x = 64) in;

struct Particle { vec3 position; uint color; vec3 velocity; mat3 gradient; };
layout(binding = 0, std430) buffer Particles { Particle particles[]; };
// Each cell's momentum, and later its velocity, and its mass. They are fixed point, so that threads can add to them.
layout(binding = 1, std430) buffer Grid { int grid[]; };
layout(push_constant, std430) uniform Constants {
	vec3 vessel; float is_round;
	vec3 gravity; float viscosity;
	vec3 ball; float ball_radius;
	vec3 ball_move; float count;
	ivec4 stage;
};

const float DT = 0.2;
// The solver's units of time in a second. The buffer's velocities are in cells a second, as Mizzle takes them.
const float PER_SECOND = 24.0;
const float REST_DENSITY = 4.0;
const float STIFFNESS = 6.0;
const float UNIT = 1e6;
const int MARGIN = 3;

ivec3 size() { return ivec3(vessel) + 2 * MARGIN; }
vec3 corner() { return vessel * vec3(-0.5, 0.0, -0.5) - MARGIN; }

void add(int cell, vec3 momentum) {
	for (int axis = 0; axis < 3; axis++) atomicAdd(grid[cell + axis], int(momentum[axis] * UNIT));
}

vec4 read(int cell) { return vec4(grid[cell], grid[cell + 1], grid[cell + 2], grid[cell + 3]) / UNIT; }

// One of the 27 cells around a point: its weight, its place in the grid and the way to its middle.
float neighbour(vec3 point, int index, out int cell, out vec3 way) {
	vec3 at = point - corner();
	ivec3 where = ivec3(at) + ivec3(index % 3, index / 3 % 3, index / 9) - 1;
	cell = 4 * (where.x + size().x * (where.y + size().y * where.z));
	way = vec3(where) + 0.5 - at;
	vec3 far = 1.5 - abs(way);
	vec3 weights = mix(0.5 * far * far, 0.75 - way * way, lessThan(abs(way), vec3(0.5)));
	return weights.x * weights.y * weights.z;
}

// The nearest point that is in the vessel and not in the ball.
vec3 confined(vec3 point) {
	if (distance(point, ball) < ball_radius) point = ball + ball_radius * normalize(point - ball + 1e-6);
	if (is_round > 0.0) point.xz *= min(1.0, 0.5 * vessel.x / max(length(point.xz), 1e-6));
	return clamp(point, vessel * vec3(-0.5, 0.0, -0.5), vessel * vec3(0.5, 1.0, 0.5));
}

void move_cell(int index) {
	ivec3 where = ivec3(index % size().x, index / size().x % size().y, index / (size().x * size().y));
	if (where.z >= size().z || grid[4 * index + 3] <= 0) return;
	vec4 sums = read(4 * index);
	vec3 velocity = clamp(sums.xyz / sums.w + DT * gravity, -8.0, 8.0);
	vec3 point = vec3(where) + 0.5 + corner();
	vec3 push = confined(point) - point;
	if (dot(push, push) > 1e-6) {
		vec3 wall = distance(point, ball) < ball_radius ? ball_move / DT : vec3(0.0);
		velocity -= normalize(push) * min(dot(velocity - wall, normalize(push)), 0.0);
	}
	for (int axis = 0; axis < 3; axis++) grid[4 * index + axis] = int(velocity[axis] * UNIT);
}

void main() {
	int index = int(gl_GlobalInvocationID.x), cell;
	vec3 way;
	if (stage.x == 2) move_cell(index);
	if (stage.x == 2 || index >= count) return;
	Particle p = particles[index];
	p.velocity /= PER_SECOND;
	if (stage.x == 0) {
		for (int i = 0; i < 27; i++) {
			float weight = neighbour(p.position, i, cell, way);
			atomicAdd(grid[cell + 3], int(weight * UNIT));
		}
	} else if (stage.x == 1) {
		float density = 0.0;
		for (int i = 0; i < 27; i++) {
			float weight = neighbour(p.position, i, cell, way);
			density += weight * grid[cell + 3] / UNIT;
		}
		float pressure = clamp(STIFFNESS * (pow(density / REST_DENSITY, 5.0) - 1.0), -0.15, 60.0);
		mat3 stress = viscosity * (p.gradient + transpose(p.gradient)) - mat3(pressure);
		mat3 affine = p.gradient - stress * (4.0 * DT / density);
		for (int i = 0; i < 27; i++) {
			float weight = neighbour(p.position, i, cell, way);
			add(cell, weight * (p.velocity + affine * way));
		}
	} else {
		p.velocity = vec3(0.0);
		p.gradient = mat3(0.0);
		for (int i = 0; i < 27; i++) {
			float weight = neighbour(p.position, i, cell, way);
			p.velocity += weight * read(cell).xyz;
			p.gradient += 4.0 * weight * outerProduct(read(cell).xyz, way);
		}
		p.position = confined(p.position + DT * p.velocity);
		p.velocity *= PER_SECOND;
		particles[index] = p;
	}
}
"""
