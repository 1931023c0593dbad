/* Gives each range of groups a variant, a stack, its memory and the driver's services. */
#include "runtime/grid.h"
#include "devices/cpu/workspace.h"
#include "runtime/ndrange.h"
#include "util/clock.h"
#include "util/common.h"

enum {
    SCRATCH_ALIGNMENT = 4096,
    PRINT_FLUSH_BYTES = 64 << 10,
    FIRST_ITEM_COST = 2000, /* picoseconds, until one has been measured */
    SLICE_TIME = 500 * MICROSECOND,
    MIN_CHUNK_ITEMS = 64, /* tiny groups are run several to a vector */
};

static int print(struct worker *worker, const char *format, const struct print_argument *types, ...)
{
    struct worker_state *state = worker->state;
    va_list elements;
    va_start(elements, types);
    int result = print_format(&state->printed, format, types, elements);
    va_end(elements);
    if (state->printed.size >= PRINT_FLUSH_BYTES)
        print_flush(&state->printed);
    return result;
}

static const struct services services = {.print = print};

struct run {
    const struct grid *grid;
    struct variant *variant; /* the best when the run began */
    uint64_t first_slice;    /* in groups */
    atomic_bool has_failed;
};

/* Some groups on their way to a variant's entry. */
struct slice {
    const struct grid *grid;
    const struct variant *variant;
    uint64_t first, end;
    uint64_t local_bytes, item_bytes;
};

static void enter(void *data, void *scratch)
{
    const struct slice *slice = data;
    struct worker_state state = {.grid = slice->grid};
    struct worker worker = {
        .local_memory = scratch,
        .item_memory = (char *)scratch + slice->local_bytes,
        .services = &services,
        .state = &state,
        .stack_top = __builtin_frame_address(0),
        .local_bytes = slice->local_bytes,
        .item_bytes = slice->item_bytes,
        .stack_bytes = slice->variant->code.stack_bytes + SCRATCH_ALIGNMENT,
    };
    slice->variant->entry(slice->grid->launch, &worker, slice->first, slice->end);
    if (state.printed.text) {
        print_flush(&state.printed);
        print_free(&state.printed);
    }
}

static void run_slice(struct run *run, const struct variant *variant, uint64_t first, uint64_t end)
{
    const struct grid *grid = run->grid;
    struct slice slice = {grid, variant, first, end, round_up(grid->local_bytes, SCRATCH_ALIGNMENT), 0};
    if (variant->code.item_bytes)
        slice.item_bytes = code_item_memory(&variant->code, grid->launch->local_size);
    if (!workspace_run(variant->code.stack_bytes, slice.local_bytes + slice.item_bytes, enter, &slice))
        run->has_failed = true;
}

/* A variant that may yet be bettered runs in timed slices, so that one long launch both gets its kernel
 * tuned and finishes on the tuned code. */
static void run_groups(void *data, uint64_t first, uint64_t end, unsigned thread)
{
    (void)thread;
    struct run *run = data;
    const struct grid *grid = run->grid;
    struct variant *variant = run->variant;
    uint64_t length = run->first_slice;
    while (first < end && !atomic_load_explicit(&variant->is_final, memory_order_relaxed)) {
        uint64_t start = clock_now(), stop = first + min_u64(length, end - first);
        run_slice(run, variant, first, stop);
        uint64_t elapsed = clock_now() - start;
        routine_add_heat(grid->routine, variant, grid->launch, elapsed);
        variant = routine_select(grid->routine, grid->launch);
        length *= elapsed < SLICE_TIME ? 2 : 1;
        first = stop;
    }
    if (first < end)
        run_slice(run, variant, first, end);
}

/* Writes only a real change, since threads that launch the same kernel share the cache line. */
static void learn_item_cost(struct routine *routine, uint64_t guessed, uint64_t measured)
{
    if (measured > guessed + guessed / 2 || measured < guessed - guessed / 4)
        atomic_store_explicit(&routine->item_cost, max_u64(measured, 1), memory_order_relaxed);
}

bool grid_run(const struct grid *grid, struct cpu_share cpus)
{
    const struct launch *launch = grid->launch;
    struct run run = {.grid = grid, .variant = routine_select(grid->routine, launch), .first_slice = 1};
    uint64_t groups = launch_group_count(launch);
    if (groups <= 1) {
        run_groups(&run, 0, groups, 0);
        return !run.has_failed;
    }

    uint64_t known_cost = atomic_load_explicit(&grid->routine->item_cost, memory_order_relaxed);
    uint64_t item_cost = known_cost ? known_cost : FIRST_ITEM_COST;
    uint64_t group_items = (uint64_t)launch->local_size[0] * launch->local_size[1] * launch->local_size[2];
    double items = (double)groups * (double)group_items, cost = items * (double)item_cost / 1000;
    struct range range = {run_groups, &run, groups, 1, cost < 1e18 ? (uint64_t)cost + 1 : UINT64_C(1) << 60};
    if (groups / 4 >= (uint64_t)MIN_CHUNK_ITEMS * cpus.count)
        range.grain = divide_up(MIN_CHUNK_ITEMS, group_items);
    run.first_slice = range.grain;
    if (known_cost)
        run.first_slice *= (uint64_t)SLICE_TIME * 1000 / item_cost / group_items / range.grain + 1;
    learn_item_cost(grid->routine, known_cost, (uint64_t)((double)pool_run(cpus, &range) * 1000 / items));
    return !run.has_failed;
}
