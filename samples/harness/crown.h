/* The crown that a drop throws up, with its puddle and its rebounding jet. It stands on the origin, and is still. */
#pragma once

#include "exhibit.h"

enum { CROWN_PUDDLE = 3000, CROWN_WALL = 1800, CROWN_JET = 700, CROWN_POINTS = 11, CROWN_PER_POINT = 22 };
enum { CROWN_COUNT = CROWN_PUDDLE + CROWN_WALL + CROWN_JET + CROWN_POINTS * CROWN_PER_POINT };

Pose crown_pose(uint32_t index, uint32_t seed, double time);
