/* Gives each range of groups a variant, a stack, its memory and the driver's services. */
#include "runtime/launch/grid.h"
#include "devices/cpu/workspace.h"
#include "runtime/check/checked_launch.h"
#include "runtime/core/context.h"
#include "runtime/core/error.h"
#include "runtime/launch/ndrange.h"
#include "runtime/launch/services.h"
#include "runtime/variants/prepare.h"
#include "runtime/variants/tuning.h"
#include "util/clock.h"
#include "util/common.h"
#include "util/settings.h"
#include "util/spare.h"
#include <stdlib.h>

enum {
    SCRATCH_ALIGNMENT = 4096,
    LEADING_PADDING = SCRATCH_ALIGNMENT, /* READABLE_PADDING would do, but for local variables' alignment */
    MIN_CHUNKS_PER_CPU = 4,
    FIRST_ITEM_COST = 2, /* nanoseconds, until one has been measured */
    SLICE_TIME = 500 * MICROSECOND,
    LEAST_CHALLENGER_COST = 100 * MICROSECOND, /* of a launch, for both turns in it to be timed well */
    LEAST_CHALLENGER_STEPS = 8,                /* for each CPU, since each chunk must hold two */
    LOSS_FRACTION = 4,     /* a challenger sits out the rest of a launch once it has lost this much */
    MIN_CHUNK_ITEMS = 256, /* tiny groups are run several to a vector */
};

struct run {
    const struct grid *grid;
    struct variant *variant;     /* the best when the run began */
    struct variant *challenger;  /* if not NULL, runs the whole launch in its place */
    uint64_t grain, first_slice; /* in groups */
    struct cpu_share cpus;
    unsigned threads;
    _Atomic int64_t may_lose; /* the nanoseconds that a challenger may still cost this launch's threads */
    struct workspace_reserve reserve; /* for `variant`, if groups can wait for each other */
    bool clears_local_memory;
    struct checked_launch *checked; /* NULL unless the kernel was compiled with checks */
    atomic_bool has_failed;
};

/* Some groups on their way to a variant's entry. */
struct slice {
    const struct grid *grid;
    const struct variant *variant;
    uint64_t first, end;
    uint64_t local_bytes, item_bytes;
    bool clears_local_memory;
    struct checked_launch *checked;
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
    if (slice->variant->code.info.flushes_subnormals)
        workspace_flush_subnormals();
    uint64_t step = slice->clears_local_memory ? 1 : slice->end - slice->first;
    for (uint64_t group = slice->first; group < slice->end; group += step) {
        if (slice->clears_local_memory)
            memset(local_memory, 0, slice->grid->local_bytes);
        if (slice->checked)
            checked_launch_run(slice->checked, slice->variant->code.entry, &worker, group, group + step);
        else
            slice->variant->code.entry(slice->grid->launch, &worker, group, group + step);
    }
    if (print_has_started(&state.printed))
        print_finish(&state.printed);
}

static struct slice make_slice(const struct run *run, const struct variant *variant, uint64_t first,
                               uint64_t end)
{
    const struct grid *grid = run->grid;
    uint64_t local_bytes =
        (variant->code.info.box_groups - 1) * (uint64_t)grid->launch->box_stride + grid->local_bytes;
    struct slice slice = {grid,
                          variant,
                          first,
                          end,
                          round_up(local_bytes + READABLE_PADDING, SCRATCH_ALIGNMENT),
                          0,
                          run->clears_local_memory,
                          run->checked};
    if (variant->code.info.item_bytes)
        slice.item_bytes = code_item_memory(&variant->code.info, grid->launch->local_size);
    return slice;
}

static size_t scratch_bytes(const struct slice *slice)
{
    return LEADING_PADDING + slice->local_bytes + slice->item_bytes;
}

static bool try_slice(struct slice slice)
{
    return workspace_run(slice.variant->code.info.stack_bytes, scratch_bytes(&slice), enter, &slice);
}

static void run_slice(struct run *run, const struct variant *variant, uint64_t first, uint64_t end)
{
    if (try_slice(make_slice(run, variant, first, end)))
        return;
    struct slice slice = make_slice(run, run->variant, first, end);
    if (!workspace_run_in_reserve(&run->reserve, run->variant->code.info.stack_bytes, scratch_bytes(&slice),
                                  enter, &slice))
        run->has_failed = true;
}

/* Groups that others wait for must not be dropped, so room for all threads is found before any group runs. */
static bool reserve_workspaces(struct run *run)
{
    const struct slice slice = make_slice(run, run->variant, 0, 0);
    unsigned threads = (unsigned)min_u64(launch_group_count(run->grid->launch), run->cpus.count + 1);
    return workspace_reserve(&run->reserve, threads, run->variant->code.info.stack_bytes,
                             scratch_bytes(&slice));
}

static uint64_t time_slice(struct run *run, const struct variant *variant, uint64_t first, uint64_t end)
{
    uint64_t start = clock_now();
    run_slice(run, variant, first, end);
    return clock_now() - start;
}

/* Runs pairs of neighbouring ranges, one on the variant and one on its challenger, while the range has room
 * and the budget lasts. Returns the first group left. */
static uint64_t try_challenger(struct run *run, uint64_t first, uint64_t end)
{
    struct compiled_kernel *kernel = run->grid->kernel;
    for (struct variant *challenger; (challenger = run->variant->challenger) &&
                                     end - first >= 2 * run->grain && run->may_lose > 0 &&
                                     trial_budget_covers(&kernel->launches.budget, 1);) {
        uint64_t length = min_u64(run->first_slice, (end - first) / 2 / run->grain * run->grain);
        bool challenger_turn = trial_toss(challenger->trial.pairs);
        uint64_t times[2];
        for (unsigned half = 0; half < 2; half++, first += length, challenger_turn = !challenger_turn)
            times[challenger_turn] =
                time_slice(run, challenger_turn ? challenger : run->variant, first, first + length);
        int64_t lost = (int64_t)(times[true] - times[false]);
        run->may_lose -= lost;
        trial_budget_spend(&kernel->launches.budget, lost / run->threads);
        tuning_add_pair(kernel, challenger, times[false], times[true]);
    }
    return first;
}

/* A variant that may yet be bettered runs in timed slices, so that one long launch both gets its kernel
 * tuned and finishes on the tuned code. */
static void run_groups(void *data, uint64_t first, uint64_t end)
{
    struct run *run = data;
    const struct grid *grid = run->grid;
    struct variant *variant = run->challenger ?: run->variant;
    uint64_t length = run->first_slice;
    if (atomic_load_explicit(&run->may_lose, memory_order_relaxed) > 0)
        first = try_challenger(run, first, end);
    while (first < end && !variant_is_final(variant)) {
        uint64_t stop = first + min_u64(length, end - first), elapsed = time_slice(run, variant, first, stop);
        tuning_add_heat(grid->kernel, variant, grid->launch, elapsed);
        variant = variants_select(grid->kernel, grid->launch);
        length *= elapsed < SLICE_TIME ? 2 : 1;
        first = stop;
    }
    if (first < end)
        run_slice(run, variant, first, end);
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
    double items = all_items(grid->launch);
    return launch_cost(&grid->kernel->launches, items)
               ?: (uint64_t)(items < SECOND ? items : SECOND) * FIRST_ITEM_COST;
}

/* What ranges should be a multiple of: whole rows if the code wants them, and at least a few vectors. */
static uint64_t choose_grain(const struct launch *launch, const struct code_info *code, unsigned cpus)
{
    if (code->can_wait)
        return 1; /* groups that each wait for the one before overlap only if they are taken singly */
    uint64_t largest = launch_group_count(launch) / MIN_CHUNKS_PER_CPU / cpus;
    uint64_t rows = launch->group_count[0] * divide_up(code->rows, launch->local_size[1]);
    uint64_t vectors = divide_up(MIN_CHUNK_ITEMS, group_items(launch));
    if (rows && rows <= largest)
        return rows;
    /* One lane takes as long as a whole vector, so a few large work-items are shared out once. */
    uint64_t one_vector = max_u64(divide_up(code->vector_extent[0], launch->local_size[0]), code->box_groups);
    return vectors <= largest ? vectors : max_u64(1, min_u64(one_vector, launch_group_count(launch) / cpus));
}

static void run_on_pool(void *data)
{
    struct run *run = data;
    struct compiled_kernel *kernel = run->grid->kernel;
    const struct launch *launch = run->grid->launch;
    const struct code_info *code = &run->variant->code.info;
    if (code->can_wait && !reserve_workspaces(run)) {
        run->has_failed = true;
        return;
    }
    bool is_final = variant_is_final(run->variant), has_challenger = run->variant->challenger;
    const struct launch_facts facts = {
        .groups = launch_group_count(launch),
        .items = all_items(launch),
        .most_instructions = all_items(launch) * code->most_instructions,
        .cpus = run->cpus.count,
        .can_wait = code->can_wait,
        .is_compiling = tuning_is_running(kernel),
        .is_settled = is_final && !has_challenger,
    };
    const struct cpu_plan plan = launch_cpus_decide(&kernel->launches, &facts);
    struct range range = {run_groups, run, facts.groups, choose_grain(launch, code, facts.cpus)};
    run->grain = run->first_slice = range.grain;
    run->threads = plan.threads;

    bool is_timed = plan.cost >= LEAST_CHALLENGER_COST;
    bool takes_slices = is_timed && range.count / range.grain / facts.cpus >= LEAST_CHALLENGER_STEPS;
    bool takes_turns = is_timed && !takes_slices && !code->can_wait;
    struct whole_turn turn = {0};
    if (takes_turns)
        turn = tuning_begin_turn(kernel, run->variant, (uint64_t)facts.items);
    run->challenger = turn.challenger;
    if (takes_slices && has_challenger) {
        atomic_init(&run->may_lose, (int64_t)(plan.cost / LOSS_FRACTION));
        range.grain *= 2;
    }
    if (plan.cost && (!is_final || takes_slices)) {
        double groups = (double)facts.groups * (double)min_u64(SLICE_TIME, plan.cost) / (double)plan.cost;
        run->first_slice = round_up((uint64_t)(groups < INT32_MAX ? groups : INT32_MAX) + 1, run->grain);
    }
    struct range_times times = pool_run(run->cpus, &range, &plan);
    if (code->can_wait)
        workspace_release(&run->reserve);
    if (!turn.challenger)
        launch_cpus_learn(&kernel->launches, &facts, &plan, times);
    if (takes_turns)
        tuning_end_turn(kernel, run->variant, turn, times.elapsed);
    if (takes_slices || takes_turns)
        tuning_seek_challenger(kernel, run->variant, times.busy);
}

static struct variant *settled_variant(const struct grid *grid)
{
    struct variant *variant = atomic_load_explicit(&grid->settled, memory_order_acquire);
    return variant && !variant->has_lost ? variant : NULL;
}

/* Choosing compares the record with every variant, which is much of the cost of a small launch. */
static bool settle(struct grid *grid)
{
    if (settled_variant(grid))
        return true;
    struct variant *best = variants_select(grid->kernel, grid->launch);
    if (!variant_is_final(best))
        return false;
    atomic_store_explicit(&grid->settled, best, memory_order_release);
    return true;
}

void grid_open_libraries(struct grid *grid)
{
    if (!settle(grid))
        variants_open_libraries(grid->kernel, grid->launch);
}

cl_int grid_prepare(struct grid *grid, cl_context context)
{
    char *log = NULL;
    if (settle(grid) || !launch_group_count(grid->launch) ||
        variants_prepare(grid->kernel, grid->launch, &log))
        return CL_SUCCESS;
    cl_int status = FAIL(context, CL_OUT_OF_RESOURCES, "kernel %s could not be compiled: %s",
                         grid->kernel->name, log ? log : "the host is out of memory");
    free(log);
    return status;
}

static struct checked_launch *begin_checks(const struct run *run, cl_context context)
{
    const struct grid *grid = run->grid, *root = grid->root ?: grid;
    return checked_launch_create((struct bound_kernel){grid->kernel, grid->launch},
                                 (struct bound_kernel){root->kernel, root->launch},
                                 run->variant->code.info.needs, grid->local_bytes, context);
}

cl_int grid_run(const struct grid *grid, struct cpu_share cpus, cl_context context)
{
    struct run run = {.grid = grid,
                      .variant = settled_variant(grid) ?: variants_select(grid->kernel, grid->launch),
                      .first_slice = 1,
                      .cpus = cpus,
                      .clears_local_memory = grid->local_bytes && context && context->clears_local_memory};
    uint64_t groups = launch_group_count(grid->launch);
    if (groups && kernel_checks() && !(run.checked = begin_checks(&run, context)))
        return FAIL(context, CL_OUT_OF_HOST_MEMORY, "there is no room for the checks of kernel %s",
                    grid->kernel->name);
    if (groups <= 1)
        run_groups(&run, 0, groups);
    else if (workspace_runs_here(run.variant->code.info.stack_bytes))
        run_on_pool(&run);
    else if (!spare_call(run_on_pool, &run)) /* once, rather than for each chunk */
        run.has_failed = true;
    if (run.checked && !checked_launch_end(run.checked))
        run.has_failed = true;
    if (!run.has_failed)
        return CL_SUCCESS;
    return FAIL(context, CL_OUT_OF_RESOURCES,
                "there is no room for the private and local memory of kernel %s", grid->kernel->name);
}
