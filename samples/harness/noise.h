/* Repeatable chance. Every value is from 0 to 1. */
#pragma once

#include <stdint.h>

double lattice_value(uint32_t x, uint32_t y);

/* Smooth, with features about 1 apart. */
double value_noise(double x, double y);

/* Five octaves of the same. */
double fractal_noise(double x, double y);
