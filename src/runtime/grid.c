/* Gives each range of groups a variant, a stack, its memory and the driver's services. */
#include "runtime/grid.h"
#include "devices/cpu/workspace.h"
#include "runtime/error.h"
#include "runtime/ndrange.h"
#include "runtime/services.h"
#include "runtime/tuning.h"
#include "util/clock.h"
#include "util/common.h"
#include <stdlib.h>

enum {
    SCRATCH_ALIGNMENT = 4096,
    LEADING_PADDING = SCRATCH_ALIGNMENT, /* READABLE_PADDING would do, but for local variables' alignment */
    PICOSECONDS = 1000,                  /* in a nanosecond */
    MIN_CHUNKS_PER_CPU = 4,
    FIRST_ITEM_COST = 2000, /* picoseconds, until one has been measured */
    SLICE_TIME = 500 * MICROSECOND,
    LEAST_RACE_COST = 100 * MICROSECOND, /* of a launch, for its laps to be timed well */
    LEAST_RACE_STEPS = 8,                /* for each CPU, or no chunk would hold a lap */
    LEAST_SOLO_COST = 5 * MICROSECOND,   /* a smaller launch runs on one CPU in any case */
    LEAST_SOLO_GROUPS = 8,               /* for each CPU: fewer may count on running side by side */
    SHORT_LAUNCH = 50 * MILLISECOND,
    MIN_CHUNK_ITEMS = 256, /* tiny groups are run several to a vector */
};

#define MAX_COST 1e18 /* nanoseconds: sums of a few such still fit */

struct run {
    const struct grid *grid;
    struct variant *variant;     /* the best when the run began */
    uint64_t grain, first_slice; /* in groups */
    bool may_race;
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
    char *local_memory = (char *)scratch + LEADING_PADDING;
    /* A masked load is very slow if its idle lanes lie on a page that has never been touched. */
    local_memory[-1] = local_memory[slice->local_bytes - 1] = 0;
    struct worker worker = {
        .local_memory = local_memory,
        .item_memory = local_memory + slice->local_bytes,
        .services = &kernel_services,
        .state = &state,
        .stack_top = __builtin_frame_address(0),
        .local_bytes = slice->local_bytes,
        .item_bytes = slice->item_bytes,
        .stack_bytes = slice->variant->code.info.stack_bytes + SCRATCH_ALIGNMENT,
    };
    slice->variant->code.entry(slice->grid->launch, &worker, slice->first, slice->end);
    if (state.printed.text) {
        print_flush(&state.printed);
        print_free(&state.printed);
    }
}

static void run_slice(struct run *run, const struct variant *variant, uint64_t first, uint64_t end)
{
    const struct grid *grid = run->grid;
    struct slice slice = {
        grid, variant, first, end, round_up(grid->local_bytes + READABLE_PADDING, SCRATCH_ALIGNMENT), 0};
    if (variant->code.info.item_bytes)
        slice.item_bytes = code_item_memory(&variant->code.info, grid->launch->local_size);
    size_t scratch_bytes = LEADING_PADDING + slice.local_bytes + slice.item_bytes;
    if (!workspace_run(variant->code.info.stack_bytes, scratch_bytes, enter, &slice))
        run->has_failed = true;
}

static uint64_t time_slice(struct run *run, const struct variant *variant, uint64_t first, uint64_t end)
{
    uint64_t start = clock_now();
    run_slice(run, variant, first, end);
    return clock_now() - start;
}

/* Runs laps while the variant has a rival and the range has room. Returns the first group left. */
static uint64_t run_race(struct run *run, uint64_t first, uint64_t end)
{
    for (struct variant *rival; (rival = run->variant->rival) && end - first >= 2 * run->grain;) {
        uint64_t length = min_u64(run->first_slice, (end - first) / 2 / run->grain * run->grain);
        bool rival_turn = race_rival_goes_first(&rival->race);
        uint64_t times[2];
        for (unsigned half = 0; half < 2; half++, first += length, rival_turn = !rival_turn)
            times[rival_turn] = time_slice(run, rival_turn ? rival : run->variant, first, first + length);
        tuning_add_lap(run->grid->routine, rival, times[false], times[true]);
    }
    return first;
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
    if (run->may_race)
        first = run_race(run, first, end);
    while (first < end && !variant_is_final(variant)) {
        uint64_t stop = first + min_u64(length, end - first), elapsed = time_slice(run, variant, first, stop);
        tuning_add_heat(grid->routine, variant, grid->launch, elapsed);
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

static uint64_t group_items(const struct launch *launch)
{
    return (uint64_t)launch->local_size[0] * launch->local_size[1] * launch->local_size[2];
}

static double all_items(const struct launch *launch)
{
    return (double)launch_group_count(launch) * (double)group_items(launch);
}

uint64_t grid_cost(const struct grid *grid)
{
    uint64_t item_cost = atomic_load_explicit(&grid->routine->item_cost, memory_order_relaxed);
    double cost = all_items(grid->launch) * (double)(item_cost ? item_cost : FIRST_ITEM_COST) / PICOSECONDS;
    return (uint64_t)(cost < MAX_COST ? cost : MAX_COST) + 1;
}

/* What ranges should be a multiple of: whole rows if the code wants them, and at least a few vectors. */
static uint64_t choose_grain(const struct launch *launch, const struct code_info *code, unsigned cpus)
{
    uint64_t largest = launch_group_count(launch) / MIN_CHUNKS_PER_CPU / cpus;
    uint64_t rows = launch->group_count[0] * divide_up(code->rows, launch->local_size[1]);
    uint64_t vectors = divide_up(MIN_CHUNK_ITEMS, group_items(launch));
    return rows && rows <= largest ? rows : vectors <= largest ? vectors : 1;
}

/* Returns the nanoseconds that the CPUs were busy. Only code that has settled is timed for running alone. */
static uint64_t run_solo_or_shared(const struct run *run, struct cpu_share cpus, struct range *range)
{
    struct routine *routine = run->grid->routine;
    if (range->cost < LEAST_SOLO_COST || cpus.count == 1 || range->count / cpus.count < LEAST_SOLO_GROUPS ||
        !variant_is_final(run->variant) || run->variant->rival)
        return pool_run(cpus, range);
    range->is_solo = solo_is_on(&routine->solo);
    uint64_t start = clock_now(), busy_time = pool_run(cpus, range);
    if (!routine->is_tuning)
        solo_add_launch(&routine->solo, range->is_solo,
                        (struct stint){clock_now() - start, busy_time, all_items(run->grid->launch)});
    return busy_time;
}

static void run_on_pool(struct run *run, struct cpu_share cpus)
{
    const struct grid *grid = run->grid;
    uint64_t item_cost = atomic_load_explicit(&grid->routine->item_cost, memory_order_relaxed);
    struct range range = {.run = run_groups,
                          .data = run,
                          .count = launch_group_count(grid->launch),
                          .grain = choose_grain(grid->launch, &run->variant->code.info, cpus.count),
                          .cost = grid_cost(grid)};
    /* The sooner the tuned variant is there, the better, so a short launch leaves its compile a CPU. */
    if (grid->routine->is_tuning && range.cost < SHORT_LAUNCH && cpus.count > 1)
        cpus.count--;
    run->may_race =
        range.cost >= LEAST_RACE_COST && range.count / range.grain / cpus.count >= LEAST_RACE_STEPS;
    run->grain = run->first_slice = range.grain;
    if (item_cost && (!run->variant->is_final || run->may_race))
        run->first_slice = round_up(
            (uint64_t)SLICE_TIME * PICOSECONDS / item_cost / group_items(grid->launch) + 1, range.grain);
    uint64_t busy_time = run_solo_or_shared(run, cpus, &range);
    if (run->may_race)
        tuning_seek_rival(grid->routine, run->variant, busy_time);
    double measured = (double)busy_time * PICOSECONDS / all_items(grid->launch);
    learn_item_cost(grid->routine, item_cost, (uint64_t)measured);
}

cl_int grid_prepare(const struct grid *grid, cl_context context)
{
    char *log = NULL;
    if (!launch_group_count(grid->launch) || routine_prepare(grid->routine, grid->launch, &log))
        return CL_SUCCESS;
    cl_int status = FAIL(context, CL_OUT_OF_RESOURCES, "kernel %s could not be compiled: %s",
                         routine_name(grid->routine), log ? log : "the host is out of memory");
    free(log);
    return status;
}

cl_int grid_run(const struct grid *grid, struct cpu_share cpus, cl_context context)
{
    struct run run = {.grid = grid, .variant = routine_select(grid->routine, grid->launch), .first_slice = 1};
    uint64_t groups = launch_group_count(grid->launch);
    if (groups > 1)
        run_on_pool(&run, cpus);
    else
        run_groups(&run, 0, groups, 0);
    if (!run.has_failed)
        return CL_SUCCESS;
    return FAIL(context, CL_OUT_OF_RESOURCES,
                "there is no room for the private and local memory of kernel %s",
                routine_name(grid->routine));
}
