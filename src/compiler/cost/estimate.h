/* Guesses how long a function takes when vectorized over a tile, on a wide out-of-order core. The figures
 * are rough cycles, and serve only to rank tiles. */
#pragma once
#include "compiler/analysis/shapes.h"

struct estimate {
    double cycles_per_item;
    double code_size; /* in instructions */
    bool has_gathers, has_divergent_loop;
    bool branches_in_loop; /* differently for different work-items */
};

/* The flow's trips must be counted. A tile of one lane stands for scalar code. */
struct estimate estimate_tile(struct unit *unit, const struct flow *flow, const struct tile *tile);

/* How many times as long the tile takes as it would if no instruction had to wait for another. */
double estimate_stall_factor(struct unit *unit, const struct flow *flow, const struct tile *tile);
