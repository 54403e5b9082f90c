#include "solver.h"

#include "pipeline.h"
#include "script.h"
#include "solver_bin.comp.h"
#include "solver_bubbles.comp.h"
#include "solver_cells.comp.h"
#include "solver_drifters.comp.h"
#include "solver_fill.comp.h"
#include "solver_move.comp.h"
#include "solver_neighbours.comp.h"
#include "solver_pressure.comp.h"
#include "support.h"

enum { GROUP_SIZE = 64 };

typedef enum { FILL, BIN, CELLS, NEIGHBOURS, PRESSURE, MOVE, BUBBLES, DRIFTERS } Pass;

/* The block of shaders/solver.glsl. */
typedef struct {
    float ball[3];
    uint32_t step_number, seed;
    float sway;
    uint32_t first_velocity, first_guess, first_entry, first_neighbour;
} SolverConstants;

static void run_pass(const Solver *solver, VkCommandBuffer commands, Pass pass, uint32_t threads, uint32_t substep) {
    double time = (solver->steps_taken + (substep + 1.0) / SUBSTEPS) / STEPS_A_SECOND;
    SolverConstants constants = {.step_number = solver->steps_taken,
                                 .seed = solver->seed,
                                 .sway = (float)script_sway(time),
                                 .first_velocity = offsetof(SolverState, velocities) / sizeof(SolverVector),
                                 .first_guess = offsetof(SolverState, guesses) / sizeof(SolverVector),
                                 .first_entry = offsetof(SolverState, cell_entries) / sizeof(uint32_t),
                                 .first_neighbour = offsetof(SolverState, neighbours) / sizeof(uint32_t)};
    store_floats(constants.ball, script_ball(time));
    memory_barrier(commands);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, solver->pipelines[pass]);
    bindings_record(&solver->bindings, commands, &constants);
    vkCmdDispatch(commands, (threads + GROUP_SIZE - 1) / GROUP_SIZE, 1, 1);
}

static VkBufferView bind_texels(const Gpu *gpu, const Solver *solver, uint32_t slot, VkFormat format) {
    VkBufferViewCreateInfo description = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                          .buffer = solver->state.handle,
                                          .format = format,
                                          .range = VK_WHOLE_SIZE};
    VkBufferView view;
    CHECK(vkCreateBufferView(gpu->device, &description, NULL, &view));
    bindings_set_texels(gpu, &solver->bindings, slot, view);
    return view;
}

Solver solver_create(const Gpu *gpu, uint32_t seed) {
    const Spirv shaders[SOLVER_PASS_COUNT] = {
        [FILL] = SPIRV(SOLVER_FILL_COMP),         [BIN] = SPIRV(SOLVER_BIN_COMP),
        [CELLS] = SPIRV(SOLVER_CELLS_COMP),       [NEIGHBOURS] = SPIRV(SOLVER_NEIGHBOURS_COMP),
        [PRESSURE] = SPIRV(SOLVER_PRESSURE_COMP), [MOVE] = SPIRV(SOLVER_MOVE_COMP),
        [BUBBLES] = SPIRV(SOLVER_BUBBLES_COMP),   [DRIFTERS] = SPIRV(SOLVER_DRIFTERS_COMP),
    };
    const Slot slots[] = {{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
                          {1, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER},
                          {2, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER}};
    if (sizeof(SolverState) / sizeof(uint32_t) > gpu->properties.limits.maxTexelBufferElements)
        fail("--scene live: this device's texel buffers are too small for the solver");
    Solver solver = {.seed = seed};
    solver.state =
        buffer_create_on_device(gpu, sizeof(SolverState),
                                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                                    VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    solver.bindings =
        bindings_create(gpu, VK_SHADER_STAGE_COMPUTE_BIT, slots, COUNT_OF(slots), sizeof(SolverConstants));
    bindings_set_buffer(gpu, &solver.bindings, 0, &solver.state);
    solver.vectors = bind_texels(gpu, &solver, 1, VK_FORMAT_R32G32B32A32_SFLOAT);
    solver.words = bind_texels(gpu, &solver, 2, VK_FORMAT_R32_UINT);
    for (int pass = 0; pass < SOLVER_PASS_COUNT; pass++)
        solver.pipelines[pass] = pipeline_create_compute(gpu, shaders[pass], solver.bindings.layout);

    VkCommandBuffer commands = gpu_begin_once(gpu);
    vkCmdFillBuffer(commands, solver.state.handle, 0, VK_WHOLE_SIZE, 0);
    run_pass(&solver, commands, FILL, WATER_COUNT, 0);
    gpu_finish_once(gpu, commands);
    return solver;
}

void solver_destroy(const Gpu *gpu, Solver *solver) {
    for (int pass = 0; pass < SOLVER_PASS_COUNT; pass++) vkDestroyPipeline(gpu->device, solver->pipelines[pass], NULL);
    bindings_destroy(gpu, &solver->bindings);
    vkDestroyBufferView(gpu->device, solver->vectors, NULL);
    vkDestroyBufferView(gpu->device, solver->words, NULL);
    buffer_destroy(gpu, &solver->state);
}

static void take_step(Solver *solver, VkCommandBuffer commands) {
    memory_barrier(commands);
    vkCmdFillBuffer(commands, solver->state.handle, offsetof(SolverState, cell_counts), VK_WHOLE_SIZE, 0);
    run_pass(solver, commands, BIN, FLUID_COUNT, 0);
    run_pass(solver, commands, CELLS, CELL_COUNT, 0);
    run_pass(solver, commands, NEIGHBOURS, FLUID_COUNT, 0);
    for (uint32_t substep = 0; substep < SUBSTEPS; substep++) {
        run_pass(solver, commands, PRESSURE, FLUID_COUNT, substep);
        run_pass(solver, commands, MOVE, FLUID_COUNT, substep);
    }
    run_pass(solver, commands, BUBBLES, BUBBLE_COUNT, SUBSTEPS - 1);
    run_pass(solver, commands, DRIFTERS, GROUP_SIZE, SUBSTEPS - 1);
    solver->steps_taken++;
}

double solver_run(Solver *solver, VkCommandBuffer commands, double time) {
    while (solver->steps_taken < time * STEPS_A_SECOND - 1e-6) take_step(solver, commands);
    return (double)solver->steps_taken / STEPS_A_SECOND;
}
