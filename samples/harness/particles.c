#include "particles.h"

#include <stdlib.h>

#include "ply.h"
#include "support.h"

/* For each value that the harness knows, its index in a vertex row, or -1. */
typedef struct {
    int position[3], radius, color[4], velocity[3], anisotropy[12];
} Columns;

/* Finds properties that only make sense together. */
static void find_group(const PlyFile *file, const char *const *names, int count, bool required, int *columns) {
    int found = -1, missing = -1;
    for (int index = count - 1; index >= 0; index--) {
        columns[index] = ply_find_property(file, names[index]);
        if (columns[index] < 0) missing = index;
        else found = index;
    }
    if (missing >= 0 && required) fail("%s: the vertices have no property '%s'", file->path, names[missing]);
    if (missing >= 0 && found >= 0)
        fail("%s: the vertices have '%s' but no property '%s'", file->path, names[found], names[missing]);
}

static Columns find_columns(const PlyFile *file) {
    static const char *const POSITION[] = {"x", "y", "z"};
    static const char *const COLOR[] = {"red", "green", "blue"};
    static const char *const DIFFUSE[] = {"diffuse_red", "diffuse_green", "diffuse_blue"};
    static const char *const VELOCITY[] = {"vx", "vy", "vz"};
    static const char *const ANISOTROPY[] = {"t0x", "t0y", "t0z", "t0w", "t1x", "t1y",
                                             "t1z", "t1w", "t2x", "t2y", "t2z", "t2w"};
    Columns columns = {.radius = ply_find_property(file, "radius"), .color[3] = ply_find_property(file, "alpha")};
    find_group(file, POSITION, 3, true, columns.position);
    find_group(file, COLOR, 3, false, columns.color);
    if (columns.color[0] < 0) find_group(file, DIFFUSE, 3, false, columns.color);
    find_group(file, VELOCITY, 3, false, columns.velocity);
    find_group(file, ANISOTROPY, 12, false, columns.anisotropy);
    return columns;
}

static float decode_channel(double value, PlyType type, bool is_alpha) {
    if (type == PLY_FLOAT32 || type == PLY_FLOAT64) return (float)value;
    value = clamp(value / (type == PLY_UINT16 ? 65535 : 255), 0, 1);
    if (is_alpha) return (float)value;
    return (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
}

static void resize_attributes(Particles *particles, const Columns *columns, size_t capacity) {
    if (columns->radius >= 0) particles->radii = reallocate(particles->radii, capacity, sizeof *particles->radii);
    if (columns->color[0] >= 0 || columns->color[3] >= 0)
        particles->colors = reallocate(particles->colors, capacity, sizeof *particles->colors);
    if (columns->velocity[0] >= 0)
        particles->velocities = reallocate(particles->velocities, capacity, sizeof *particles->velocities);
    if (columns->anisotropy[0] >= 0)
        particles->anisotropy = reallocate(particles->anisotropy, capacity, sizeof *particles->anisotropy);
}

static void store_attributes(Particles *particles, uint32_t index, const PlyFile *file, const Columns *columns,
                             const double *row) {
    if (particles->radii) particles->radii[index] = (float)row[columns->radius];
    for (int channel = 0; particles->colors && channel < 4; channel++) {
        int column = columns->color[channel];
        particles->colors[index][channel] =
            column < 0 ? 1 : decode_channel(row[column], file->vertices->properties[column].type, channel == 3);
    }
    for (int axis = 0; particles->velocities && axis < 3; axis++)
        particles->velocities[index][axis] = (float)row[columns->velocity[axis]];
    for (int value = 0; particles->anisotropy && value < 12; value++)
        particles->anisotropy[index][value / 4][value % 4] = (float)row[columns->anisotropy[value]];
}

/* The median point, if the particles lie much farther from zero than from each other; otherwise zero. */
static Vector choose_origin(const Vector *positions, uint32_t count) {
    enum { SAMPLE_COUNT = 255 };
    double axes[3][SAMPLE_COUNT];
    size_t kept = 0;
    for (uint32_t sample = 0; sample < SAMPLE_COUNT && sample < count; sample++) {
        Vector position = positions[particles_sample(count, sample, SAMPLE_COUNT)];
        if (!(length(position) < 1e18)) continue;
        axes[0][kept] = position.x;
        axes[1][kept] = position.y;
        axes[2][kept++] = position.z;
    }
    if (kept == 0) return splat(0);
    double spread = 0;
    for (int axis = 0; axis < 3; axis++) {
        sort_numbers(axes[axis], kept);
        spread = fmax(spread, axes[axis][kept - 1 - kept / 4] - axes[axis][kept / 4]);
    }
    Vector middle = {axes[0][kept / 2], axes[1][kept / 2], axes[2][kept / 2]};
    return length(middle) > 100 * spread ? middle : splat(0);
}

Particles particles_read(const char *path) {
    PlyFile file;
    ply_open(&file, path);
    Columns columns = find_columns(&file);
    Particles particles = {.count = (uint32_t)file.vertices->row_count};
    double *row = allocate(file.vertices->property_count, sizeof *row);
    Vector *positions = NULL;

    size_t capacity = 0;
    for (uint32_t index = 0; index < particles.count; index++) {
        ply_read_vertex(&file, row);
        if (index == capacity) {
            capacity = (size_t)fmin(2.0 * index + 1024, particles.count);
            positions = reallocate(positions, capacity, sizeof *positions);
            resize_attributes(&particles, &columns, capacity);
        }
        positions[index] = (Vector){row[columns.position[0]], row[columns.position[1]], row[columns.position[2]]};
        store_attributes(&particles, index, &file, &columns, row);
    }
    ply_close(&file);

    particles.origin = choose_origin(positions, particles.count);
    particles.positions = allocate(particles.count, sizeof *particles.positions);
    for (uint32_t index = 0; index < particles.count; index++)
        store_floats(particles.positions[index], subtract(positions[index], particles.origin));
    free(positions);
    free(row);
    return particles;
}

void particles_free(Particles *particles) {
    free(particles->positions);
    free(particles->radii);
    free(particles->colors);
    free(particles->velocities);
    free(particles->rotations);
    free(particles->frames);
    free(particles->anisotropy);
}

Particles particles_share(const Particles *particles, uint32_t index, uint32_t shares) {
    uint32_t first = (uint32_t)((uint64_t)particles->count * index / shares);
    Particles share = *particles;
    share.count = (uint32_t)((uint64_t)particles->count * (index + 1) / shares) - first;
    if (share.positions) share.positions += first;
    if (share.radii) share.radii += first;
    if (share.colors) share.colors += first;
    if (share.velocities) share.velocities += first;
    if (share.rotations) share.rotations += first;
    if (share.frames) share.frames += first;
    if (share.anisotropy) share.anisotropy += first;
    return share;
}

double particles_reach(const Particles *particles, uint32_t index) {
    double radius = particles->radii ? particles->radii[index] : particles->radius;
    if (!is_finite(load_floats(particles->positions[index])) || !isfinite(radius) || radius <= 0) return 0;
    if (!particles->anisotropy) return radius;
    double longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double semi_axis = particles->anisotropy[index][axis][3];
        if (!isfinite(semi_axis) || semi_axis <= 0) return 0;
        longest = fmax(longest, semi_axis);
    }
    return longest;
}

uint32_t particles_sample(uint32_t count, uint32_t sample, uint32_t sample_count) {
    if (count <= sample_count) return sample;
    return (uint32_t)(fmod(sample * GOLDEN_RATIO, 1) * count);
}

/* A few hundred exact searches give the median well, in linear time however the particles are laid out. */
double particles_spacing(const Particles *particles) {
    enum { SAMPLE_COUNT = 255 };
    double distances[SAMPLE_COUNT];
    size_t found = 0;
    for (uint32_t sample = 0; sample < SAMPLE_COUNT && sample < particles->count; sample++) {
        Vector from = load_floats(particles->positions[particles_sample(particles->count, sample, SAMPLE_COUNT)]);
        double nearest_squared = INFINITY;
        for (uint32_t index = 0; index < particles->count; index++) {
            Vector offset = subtract(load_floats(particles->positions[index]), from);
            double squared = dot(offset, offset);
            if (squared < nearest_squared && squared > 0) nearest_squared = squared;
        }
        if (isfinite(nearest_squared)) distances[found++] = sqrt(nearest_squared);
    }
    return median(distances, found);
}
