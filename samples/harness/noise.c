#include "noise.h"

#include "vector.h"

double lattice_value(uint32_t x, uint32_t y) {
    uint32_t hash = x * 0x9E3779B1u ^ y * 0x85EBCA77u;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6Du;
    return (hash ^ hash >> 13) * 0x297A2D39u / 4294967296.0;
}

double value_noise(double x, double y) {
    int column = (int)floor(x), row = (int)floor(y);
    double across = smooth_step(0, 1, x - column), along = smooth_step(0, 1, y - row);
    double before = lattice_value(column, row) * (1 - across) + lattice_value(column + 1, row) * across;
    double after = lattice_value(column, row + 1) * (1 - across) + lattice_value(column + 1, row + 1) * across;
    return before * (1 - along) + after * along;
}

double fractal_noise(double x, double y) {
    double sum = 0, weight = 0.52;
    for (int octave = 0; octave < 5; octave++, weight /= 2) {
        sum += weight * value_noise(x, y);
        double turned = 1.6 * x + 1.2 * y + 7.3;
        y = 1.6 * y - 1.2 * x + 3.1;
        x = turned;
    }
    return sum;
}
