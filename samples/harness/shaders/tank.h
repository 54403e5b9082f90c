/* The live scene's measures, in metres and seconds, for both C and GLSL. */

#define TANK_HALF_LENGTH 0.9
#define TANK_HALF_WIDTH 0.45
#define TANK_HEIGHT 0.64
#define CEILING 1.3 /* the walls go on up to here, unseen */

#define SPACING 0.027
#define WATER_COLUMNS 66
#define WATER_ROWS 33
#define WATER_LAYERS 11
#define WATER_COUNT (WATER_COLUMNS * WATER_ROWS * WATER_LAYERS)

/* Lava leaves the spout in a layer of particles at every step, and each is used again when it has boiled away. */
#define SPOUT 0.5, 0.86, -0.2
#define LAVA_PER_LAYER 12
#define LAVA_LAYERS 72
#define LAVA_COUNT (LAVA_PER_LAYER * LAVA_LAYERS)
#define FLUID_COUNT (WATER_COUNT + LAVA_COUNT)

#define BUBBLE_COUNT 16384
#define STEAM_COUNT 32
#define BUOY_COUNT 14
#define BUOY_RADIUS 0.036
#define BALL_RADIUS 0.15

#define STEPS_A_SECOND 50
#define SUBSTEPS 3
#define TOP_SPEED 3.5

/* The grid's cells are as wide as the search for neighbours reaches. */
#define CELL_WIDTH (1.9 * SPACING)
#define CELLS_X 38
#define CELLS_Y 28
#define CELLS_Z 20
#define CELL_COUNT (CELLS_X * CELLS_Y * CELLS_Z)
#define CELL_CAPACITY 20
#define MOST_NEIGHBOURS 48

/* The solver's one buffer, which both languages lay out alike. */
#define SOLVER_STATE                                                                                                   \
    vec4 positions[FLUID_COUNT];  /* w: its radius, if it is lava */                                                   \
    vec4 velocities[FLUID_COUNT]; /* w: its age, if it is lava */                                                      \
    vec4 lava_colors[LAVA_COUNT];                                                                                      \
    vec4 bubble_positions[BUBBLE_COUNT];  /* w: radius */                                                              \
    vec4 bubble_velocities[BUBBLE_COUNT]; /* w: seconds left */                                                        \
    vec4 bubble_colors[BUBBLE_COUNT];                                                                                  \
    vec4 steam_positions[STEAM_COUNT];  /* w: radius */                                                                \
    vec4 steam_velocities[STEAM_COUNT]; /* w: rotation */                                                              \
    vec4 steam_colors[STEAM_COUNT];                                                                                    \
    vec4 buoy_positions[BUOY_COUNT];                                                                                   \
    vec4 buoy_velocities[BUOY_COUNT];                                                                                  \
    vec4 buoy_colors[BUOY_COUNT];                                                                                      \
    vec4 guesses[2 * FLUID_COUNT]; /* where particles are headed; then the same with pressure in w */                  \
    vec4 flows[CELL_COUNT];        /* the sum of a cell's velocities, and in w of its particles */                     \
    float steam_frames[STEAM_COUNT];                                                                                   \
    float churns[FLUID_COUNT]; /* the mean speed against the neighbours */                                             \
    uint live_bubbles[BUBBLE_COUNT];                                                                                   \
    uint cell_entries[CELL_COUNT * CELL_CAPACITY];                                                                     \
    uint neighbours[FLUID_COUNT * MOST_NEIGHBOURS];                                                                    \
    uint neighbour_counts[FLUID_COUNT];                                                                                \
    /* Cleared before each step: */                                                                                    \
    uint cell_counts[CELL_COUNT];                                                                                      \
    uint live_lava_count;                                                                                              \
    uint live_bubble_count;
