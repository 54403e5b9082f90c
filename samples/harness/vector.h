/* Three-component vectors in double precision. */
#pragma once

#include <math.h>
#include <stdbool.h>

#define PI 3.14159265358979323846
#define GOLDEN_RATIO 0.6180339887498949

typedef struct {
    double x, y, z;
} Vector;

static inline Vector add(Vector a, Vector b) { return (Vector){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline Vector subtract(Vector a, Vector b) { return (Vector){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline Vector scale(Vector a, double factor) { return (Vector){a.x * factor, a.y * factor, a.z * factor}; }
static inline Vector add_scaled(Vector a, Vector b, double factor) { return add(a, scale(b, factor)); }
static inline Vector mix(Vector a, Vector b, double share) { return add_scaled(a, subtract(b, a), share); }
static inline Vector splat(double value) { return (Vector){value, value, value}; }
static inline double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double length(Vector a) { return sqrt(dot(a, a)); }
static inline Vector normalize(Vector a) { return scale(a, 1 / length(a)); }
static inline bool is_finite(Vector a) { return isfinite(a.x) && isfinite(a.y) && isfinite(a.z); }
static inline Vector lower(Vector a, Vector b) { return (Vector){fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)}; }
static inline Vector upper(Vector a, Vector b) { return (Vector){fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)}; }
static inline double clamp(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

static inline double fraction(double value) { return value - floor(value); }

static inline double smooth_step(double low, double high, double value) {
    double share = clamp((value - low) / (high - low), 0, 1);
    return share * share * (3 - 2 * share);
}

static inline Vector cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline Vector load_floats(const float from[3]) { return (Vector){from[0], from[1], from[2]}; }

static inline void store_floats(float to[3], Vector a) {
    to[0] = (float)a.x;
    to[1] = (float)a.y;
    to[2] = (float)a.z;
}

static inline void store_doubles(double to[3], Vector a) {
    to[0] = a.x;
    to[1] = a.y;
    to[2] = a.z;
}
