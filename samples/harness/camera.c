#include "camera.h"

#include <string.h>

/* How much of the picture's width or height the particles take. */
static const double FILL = 0.88;

/* Of a stereo pair, over the distance to the target. */
static const double EYE_SPACING = 1.0 / 30;

static Basis basis_along(Vector forward) {
    forward = normalize(forward);
    bool vertical = hypot(forward.x, forward.z) < 1e-9;
    Vector right = vertical ? (Vector){1, 0, 0} : normalize(cross(forward, (Vector){0, 1, 0}));
    return (Basis){right, cross(right, forward), forward};
}

Basis camera_basis(const Camera *camera) { return basis_along(subtract(camera->target, camera->eye)); }

/* How far the subject's particles reach from `from` along a direction, in units of the direction's length. */
static double extent_along(const Sequence *sequence, Vector from, Vector direction) {
    double farthest = -INFINITY, stretch = length(direction) * sequence->radius_scale;
    for (uint32_t frame = 0; frame < sequence->frame_count; frame++) {
        const Particles *particles = &sequence->frames[frame];
        for (uint32_t index = 0; index < particles->count; index++) {
            Vector position = particles_position(particles, index);
            double reach = particles_reach(particles, index);
            if (reach > 0 && box_contains(sequence->subject, position))
                farthest = fmax(farthest, dot(subtract(position, from), direction) + reach * stretch);
        }
    }
    return isfinite(farthest) ? farthest : length(box_half_size(sequence->subject)) * length(direction);
}

/* From the front and a little to the left; the flatter the subject, the more from above. */
static Vector default_direction(Box subject) {
    Vector half_size = box_half_size(subject);
    double flatness = 1 - fmin(2 * half_size.y / fmax(half_size.x, half_size.z), 1);
    return (Vector){0.42, -0.34 - 0.45 * flatness, -1};
}

/* The picture's slope along `axis`, seen from `eye`, at which the subject ends. */
static double edge_slope(const Sequence *sequence, Vector eye, Vector forward, Vector axis) {
    double steepest = -INFINITY;
    for (uint32_t frame = 0; frame < sequence->frame_count; frame++) {
        const Particles *particles = &sequence->frames[frame];
        for (uint32_t index = 0; index < particles->count; index++) {
            Vector position = particles_position(particles, index), offset = subtract(position, eye);
            double reach = particles_reach(particles, index) * sequence->radius_scale;
            if (reach > 0 && box_contains(sequence->subject, position))
                steepest = fmax(steepest, (dot(offset, axis) + reach) / dot(offset, forward));
        }
    }
    return isfinite(steepest) ? steepest : 0;
}

/* Slides the sides of the view volume up to the particles, which fixes the eye. */
static void frame_subject(Camera *camera, const Sequence *sequence, double aspect, bool keep_target) {
    Basis basis = basis_along(default_direction(sequence->subject));
    Vector from = camera->target, axes[2] = {basis.right, basis.up};
    double slopes[2] = {camera->half_height * aspect * FILL, camera->half_height * FILL};
    double distance = 1.5 * extent_along(sequence, from, scale(basis.forward, -1));
    distance = fmax(distance, length(box_half_size(sequence->subject)) * (camera->orthographic ? 4 : 1));

    for (int axis = 0; axis < 2; axis++) {
        Vector lean = scale(basis.forward, camera->orthographic ? 0 : -slopes[axis]);
        double positive = extent_along(sequence, from, add(lean, axes[axis]));
        double negative = extent_along(sequence, from, subtract(lean, axes[axis]));
        if (keep_target) positive = negative = fmax(positive, negative);
        camera->target = add_scaled(camera->target, axes[axis], (positive - negative) / 2);
        if (!camera->orthographic) distance = fmax(distance, (positive + negative) / (2 * slopes[axis]));
    }
    camera->eye = add_scaled(camera->target, basis.forward, -distance);
    if (keep_target || camera->orthographic) return;

    /* Perspective leaves the subject off centre along the axis that has room to spare. */
    for (int axis = 0; axis < 2; axis++) {
        double positive = edge_slope(sequence, camera->eye, basis.forward, axes[axis]);
        double negative = edge_slope(sequence, camera->eye, basis.forward, scale(axes[axis], -1));
        camera->target = add_scaled(camera->target, axes[axis], distance * (positive - negative) / 2);
    }
}

Camera camera_create(const Options *options, const Sequence *sequence) {
    Vector centre = box_centre(sequence->subject);
    Camera camera = {
        .eye = options->eye,
        .target = options->has_target ? options->target : centre,
        .orthographic = options->ortho_height > 0,
        .reversed_z = options->reversed_z,
        .half_height = options->ortho_height ? options->ortho_height / 2 : tan(options->fov_degrees * PI / 360),
        .steered = options->has_eye || options->has_target,
        .content = sequence->everything,
    };
    if (!options->has_eye)
        frame_subject(&camera, sequence, options->width / (options->stereo ? 2.0 : 1.0) / options->height,
                      options->has_target);
    if (length(subtract(camera.target, camera.eye)) == 0) camera.target.z -= box_half_size(sequence->subject).z;

    /* About a particle's size, within the range that keeps depth precise and the subject whole. */
    double span = fmax(length(subtract(centre, camera.eye)), length(box_half_size(sequence->subject)));
    camera.near = options->near ? options->near : clamp(sequence->typical_reach, span / 1000, span / 100);
    return camera;
}

void camera_orbit(Camera *camera, double sideways, double upwards) {
    camera->steered = true;
    Vector arm = subtract(camera->eye, camera->target);
    double heading = atan2(arm.x, arm.z) + sideways;
    double elevation = clamp(atan2(arm.y, hypot(arm.x, arm.z)) + upwards, -1.55, 1.55);
    Vector direction = {sin(heading) * cos(elevation), sin(elevation), cos(heading) * cos(elevation)};
    camera->eye = add_scaled(camera->target, direction, length(arm));
}

void camera_zoom(Camera *camera, double factor) {
    camera->steered = true;
    double size = camera->orthographic ? camera->half_height : length(subtract(camera->eye, camera->target));
    if (factor < 1 ? size * factor < 2 * camera->near : size * factor > 1e5 * camera->near) return;
    if (camera->orthographic) camera->half_height *= factor;
    else camera->eye = mix(camera->target, camera->eye, factor);
}

Camera camera_for_eye(const Camera *camera, bool right) {
    double distance = length(subtract(camera->target, camera->eye));
    Vector aside = scale(camera_basis(camera).right, (right ? 0.5 : -0.5) * EYE_SPACING * distance);
    Camera eye = *camera;
    eye.eye = add(eye.eye, aside);
    eye.target = add(eye.target, aside);
    return eye;
}

DepthMapping camera_depth_mapping(const Camera *camera) {
    DepthMapping mapping = {1, -camera->near};
    if (camera->orthographic) {
        double range = 4 * (length(subtract(box_centre(camera->content), camera->eye)) +
                            length(box_half_size(camera->content)) + camera->half_height);
        mapping = (DepthMapping){1 / range, -camera->near / range};
    }
    if (!camera->reversed_z) return mapping;
    return camera->orthographic ? (DepthMapping){-mapping.scale, 1 - mapping.offset} : (DepthMapping){0, camera->near};
}

void camera_view_matrix(const Camera *camera, float matrix[16]) {
    Basis basis = camera_basis(camera);
    Vector rows[3] = {basis.right, basis.up, scale(basis.forward, -1)};
    memset(matrix, 0, 16 * sizeof *matrix);
    for (int row = 0; row < 3; row++) {
        matrix[row] = (float)rows[row].x;
        matrix[4 + row] = (float)rows[row].y;
        matrix[8 + row] = (float)rows[row].z;
    }
    matrix[15] = 1;
}

void camera_projection_matrix(const Camera *camera, double aspect, float matrix[16]) {
    DepthMapping depth = camera_depth_mapping(camera);
    memset(matrix, 0, 16 * sizeof *matrix);
    matrix[0] = (float)(1 / (camera->half_height * aspect));
    matrix[5] = (float)(-1 / camera->half_height);
    matrix[10] = (float)-depth.scale;
    matrix[11] = camera->orthographic ? 0 : -1;
    matrix[14] = (float)depth.offset;
    matrix[15] = camera->orthographic ? 1 : 0;
}

void camera_clip_matrix(const Camera *camera, double aspect, Vector origin, float matrix[16]) {
    float view[16], projection[16];
    camera_view_matrix(camera, view);
    camera_projection_matrix(camera, aspect, projection);
    Basis basis = camera_basis(camera);
    Vector shift = subtract(origin, camera->eye);
    store_floats(&view[12], (Vector){dot(shift, basis.right), dot(shift, basis.up), -dot(shift, basis.forward)});
    for (int index = 0; index < 16; index++) {
        matrix[index] = 0;
        for (int term = 0; term < 4; term++)
            matrix[index] += projection[4 * term + index % 4] * view[index / 4 * 4 + term];
    }
}
