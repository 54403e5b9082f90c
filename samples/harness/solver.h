/* The live scene's fluid solver, which runs at a fixed rate in the compute shaders shaders/solver_*. */
#pragma once

#include "bindings.h"
#include "shaders/tank.h"

enum { SOLVER_PASS_COUNT = 8 };

/* The layout of `Solver.state`. It never exists on the CPU. */
#define vec4 _Alignas(16) SolverVector
#define uint uint32_t
typedef float SolverVector[4];
typedef struct {
    SOLVER_STATE
} SolverState;
#undef vec4
#undef uint

/* A zeroed one may be destroyed. */
typedef struct {
    Buffer state;
    VkBufferView vectors, words; /* of `state` */
    Bindings bindings;
    VkPipeline pipelines[SOLVER_PASS_COUNT];
    uint32_t seed, steps_taken;
} Solver;

Solver solver_create(const Gpu *gpu, uint32_t seed);
void solver_destroy(const Gpu *gpu, Solver *solver);

/* Takes steps until it has reached or passed `time`, and returns the time that it has reached. */
double solver_run(Solver *solver, VkCommandBuffer commands, double time);
