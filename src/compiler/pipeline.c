/* The list of passes, and the wrapper that skips, runs, times, verifies and prints each. */
#include "compiler/pipeline.h"
#include "abi/check.h"
#include "compiler/analysis/flow.h"
#include "compiler/analysis/synchronization.h"
#include "compiler/check/passes.h"
#include "compiler/codegen/emit.h"
#include "compiler/codegen/passes.h"
#include "compiler/debug/passes.h"
#include "compiler/groups/passes.h"
#include "compiler/lower/passes.h"
#include "compiler/optimize/passes.h"
#include "compiler/unit/kept.h"
#include "util/words.h"
#include <llvm-c/Analysis.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* What a row works on. */
enum form {
    MODULE, /* every function */
    KERNEL, /* unit->kernel: what one work-item runs, and from `entry` on, the entry function */
    FLOW,   /* the same, as `flow_prepare` leaves it and the kept functions */
    REGION, /* each region in turn */
    /* As KERNEL and FLOW, after each kept function has had its turn as unit->kernel. */
    EACH,
    FLOWS,
};

/* A row runs a function or LLVM's passes, or allows a technique. Rows of one name are skipped together. */
struct pass {
    const char *name;
    enum pass_kind kind;
    enum form form;
    bool (*run)(struct unit *unit);
    bool (*run_on_region)(struct unit *unit, struct region *region);
    const char *llvm;         /* LLVM's own passes */
    enum technique technique; /* lets the required passes after it use this */
    unsigned checks;          /* if not 0, the row runs only when one of these is asked for */
};

enum { CHECKS_OF_MEMORY = CHECK_BOUNDS | CHECK_RACES | CHECK_UNINITIALIZED };

#define SCALARIZE "scalarizer<load-store;variable-insert-extract>"
#define COMBINE "instcombine<no-verify-fixpoint>"

/* clang-format off */
static const struct pass pipeline[] = {
    /* From a program to what one work-item runs. */
    {"load",               REQUIRED, MODULE, .run = load_kernel},
    {"flush-mode",         REQUIRED, MODULE, .run = choose_flush_mode},
    {"debug-info",         REQUIRED, MODULE, .run = prepare_debug_info},
    {"check-lines",        REQUIRED, MODULE, .run = number_lines, .checks = CHECKS_IN_KERNELS},
    {"check-strings",      REQUIRED, MODULE, .run = check_strings, .checks = CHECK_BOUNDS},
    {"check-objects",      REQUIRED, MODULE, .run = mark_objects, .checks = CHECKS_OF_MEMORY},
    {"program-data",       REQUIRED, MODULE, .run = place_program_data},
    {"intrinsics",         REQUIRED, MODULE, .run = lower_intrinsics},
    {"check-decisions",    REQUIRED, MODULE, .run = mark_decisions, .checks = CHECK_UNINITIALIZED},
    {"check-arithmetic",   REQUIRED, MODULE, .run = check_arithmetic, .checks = CHECK_ARITHMETIC},
    {"local-initializers", REQUIRED, MODULE, .run = initialize_local_variables},
    {"check-collectives",  REQUIRED, MODULE, .run = mark_collectives, .checks = CHECK_RACES | CHECK_BARRIERS},
    {"relax-math",         REQUIRED, MODULE, .run = relax_math},
    {"check-calls",        REQUIRED, MODULE, .run = mark_builtin_calls, .checks = CHECK_UNINITIALIZED},
    {"link-builtins",      REQUIRED, MODULE, .run = link_builtins},
    {"check-pixels",       REQUIRED, MODULE, .run = check_pixels, .checks = CHECK_BOUNDS},
    {"check-open-copies",  REQUIRED, MODULE, .run = open_group_copies, .checks = CHECKS_OF_MEMORY},
    {"fold-target",        REQUIRED, MODULE, .run = fold_target_queries},
    {"retarget",           REQUIRED, MODULE, .run = retarget},
    {"services",           REQUIRED, MODULE, .run = lower_services},
    {"poison",             REQUIRED, MODULE, .run = remove_poison},
    {"components",         REQUIRED, MODULE, .run = separate_components},
    {"clear-variables",    REQUIRED, MODULE, .run = clear_variables},
    {"check-variables",    REQUIRED, MODULE, .run = mark_variables, .checks = CHECK_UNINITIALIZED},
    {"check-copies",       REQUIRED, MODULE, .run = mark_group_copies, .checks = CHECK_RACES},
    {"promote",            REQUIRED, MODULE, .llvm = "function(lower-expect,sroa)"},
    {"guard-division",     REQUIRED, MODULE, .run = guard_division},
    {"scope-exits",        REQUIRED, MODULE, .run = drop_idle_scope_exits},
    {"keep-calls",         REQUIRED, MODULE, .run = keep_calls},
    {"inline",             REQUIRED, MODULE, .run = inline_calls},
    {"bind",               REQUIRED, MODULE, .run = bind_arguments},
    {"dead-ends",          REQUIRED, EACH,   .run = return_at_dead_ends},
    {"check-promote",      REQUIRED, KERNEL, .run = promote_safe_variables, .checks = CHECKS_OF_MEMORY},
    {"check-accesses",     REQUIRED, KERNEL, .run = list_accesses, .checks = CHECKS_OF_MEMORY},
    {"check-shadows",      REQUIRED, KERNEL, .run = prepare_shadows, .checks = CHECK_UNINITIALIZED},
    {"check-bounds",       REQUIRED, KERNEL, .run = check_bounds, .checks = CHECKS_OF_MEMORY},
    {"check-unset",        REQUIRED, KERNEL, .run = check_unset_values, .checks = CHECK_UNINITIALIZED},
    {"check-races",        REQUIRED, KERNEL, .run = check_races, .checks = CHECK_RACES},
    {"check-barriers",     REQUIRED, KERNEL, .run = check_barriers, .checks = CHECK_BARRIERS},
    {"check-unmark",       REQUIRED, KERNEL, .run = remove_unset_marks, .checks = CHECK_UNINITIALIZED},
    {"check-finish",       REQUIRED, MODULE, .run = finish_checks, .checks = CHECKS_IN_KERNELS},
    {"simplify",           REQUIRED, MODULE, .llvm = "globaldce,function(sroa,early-cse)"},
    {"define-unset",       REQUIRED, EACH,   .run = define_unset_values},
    {"clear-arrays",       REQUIRED, EACH,   .run = clear_arrays},
    {"sign-extensions",    OPTIONAL, EACH,   .run = restore_sign_extensions},
    {"settle-math",        REQUIRED, KERNEL, .run = settle_math},
    {"directory",          REQUIRED, KERNEL, .run = finish_directory},
    {"short-copies",       REQUIRED, EACH,   .run = expand_short_copies},
    {"scalarize",          REQUIRED, EACH,   .llvm = "sccp," SCALARIZE ",instsimplify"},
    {"define-components",  REQUIRED, EACH,   .run = define_unset_values},
    {"guard-flushes",      REQUIRED, MODULE, .run = guard_flushes},
    /* Later, a launch's constants would make this drop edges. */
    {"switches",           REQUIRED, EACH,   .llvm = "lower-switch"},

    /* The meaning is settled, and variants fork. One work-item's code is optimized. */
    {"inline-more",        TUNING,   MODULE, .run = inline_more},
    {"split",              OPTIONAL, EACH,   .run = split_long_function},
    {"shared-arguments",   OPTIONAL, MODULE, .run = share_arguments},
    {"specialize",         REQUIRED, KERNEL, .run = specialize_launch},
    {"trace-pointers",     OPTIONAL, MODULE, .run = trace_pointers},
    {"describe-calls",     OPTIONAL, MODULE, .run = describe_calls},
    {"separate",           OPTIONAL, KERNEL, .run = separate_objects},
    {"lockstep",           REQUIRED, KERNEL, .run = keep_sub_groups_in_step},
    {"synchronization",    REQUIRED, KERNEL, .run = classify_synchronization},
    {"optimize",           OPTIONAL, EACH,   .llvm = "simplifycfg,early-cse," COMBINE ",simplifycfg"},
    {"optimize-loops",     TUNING,   EACH,   .llvm = "correlated-propagation,loop-mssa(loop-instsimplify,"
                                                     "loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,"
                                                     "licm),loop(indvars)," COMBINE ",simplifycfg"},
    {"conversions",        REQUIRED, EACH,   .run = expand_conversions},
    {"unroll",             TUNING,   FLOWS,  .run = unroll_loops},
    {"forward",            TUNING,   EACH,   .llvm = "sroa,gvn<no-pre>"},
    {"define-forwarded",   REQUIRED, EACH,   .run = define_unset_values},
    {"detours",            TUNING,   EACH,   .run = shorten_detours},
    {"reoptimize",         TUNING,   EACH,   .llvm = "sccp," COMBINE ",correlated-propagation,loop-mssa(licm),"
                                                     "dse,simplifycfg<hoist-common-insts>,mldst-motion,"
                                                     "simplifycfg"},
    {"rescalarize",        REQUIRED, EACH,   .llvm = SCALARIZE},
    {"copies",             OPTIONAL, EACH,   .run = expand_copies},
    {"relax-alignment",    REQUIRED, KERNEL, .run = relax_alignment},
    {"separate",           OPTIONAL, KERNEL, .run = separate_objects},
    {"describe-calls",     OPTIONAL, MODULE, .run = describe_calls},
    {"item-work",          OPTIONAL, KERNEL, .run = bound_item_work},
    {"retries",            OPTIONAL, KERNEL, .run = outline_retries},

    /* What the passes below may use, and the cost model may count on. */
    {"spanning-boxes",     OPTIONAL, KERNEL, .technique = TECHNIQUE_SPANNING_BOXES},
    {"joined-groups",      TUNING,   KERNEL, .technique = TECHNIQUE_JOINED_GROUPS},
    {"interleaving",       OPTIONAL, KERNEL, .technique = TECHNIQUE_INTERLEAVING},
    {"shared-code",        OPTIONAL, KERNEL, .technique = TECHNIQUE_SHARED_CODE},
    {"bundles",            OPTIONAL, KERNEL, .technique = TECHNIQUE_BUNDLES},
    {"blended-stores",     OPTIONAL, KERNEL, .technique = TECHNIQUE_BLENDED_STORES},
    {"shared-indices",     TUNING,   KERNEL, .technique = TECHNIQUE_SHARED_INDICES},
    {"side-by-side",       TUNING,   KERNEL, .technique = TECHNIQUE_SIDE_BY_SIDE},
    {"look-ups",           TUNING,   KERNEL, .technique = TECHNIQUE_LOOK_UPS},
    {"within-item",        TUNING,   KERNEL, .technique = TECHNIQUE_WITHIN_ITEM},

    /* From one work-item to a range of groups. */
    {"drop-hints",         REQUIRED, EACH,   .run = drop_hints},
    {"addresses",          REQUIRED, FLOWS,  .run = narrow_addresses},
    {"boxes",              REQUIRED, KERNEL, .run = choose_box},
    {"place",              REQUIRED, KERNEL, .run = place_items},
    {"row-walks",          TUNING,   FLOW,   .run = unroll_row_walks},
    {"vector",             REQUIRED, FLOW,   .run = choose_vector},
    {"deferred-atomics",   TUNING,   KERNEL, .run = mark_deferred_atomics},
    {"streaming-stores",   TUNING,   FLOW,   .run = stream_outputs},
    {"prefetch",           TUNING,   FLOW,   .run = prefetch_ahead},
    {"private-arrays",     REQUIRED, KERNEL, .run = place_private_arrays},
    {"regions",            REQUIRED, FLOW,   .run = split_regions},
    {"merge-in-regions",   OPTIONAL, REGION, .llvm = "early-cse"},
    {"hoist-in-regions",   TUNING,   REGION, .llvm = "early-cse<memssa>,loop-mssa(licm)"},
    {"sink-in-regions",    OPTIONAL, REGION, .run_on_region = sink_into_branches},
    {"tiles",              REQUIRED, REGION, .run_on_region = choose_tiles},
    {"within-item",        TUNING,   REGION, .run_on_region = vectorize_within_item},
    {"assumptions",        TUNING,   REGION, .run_on_region = assume_regular_tiles},
    {"packs",              TUNING,   REGION, .run_on_region = keep_packs_in_rows},
    {"vectorize",          REQUIRED, REGION, .run_on_region = vectorize_region},
    {"versions",           REQUIRED, MODULE, .run = build_versions},
    {"within-callees",     TUNING,   MODULE, .run = vectorize_within_callees},
    {"context",            REQUIRED, MODULE, .run = pass_context},
    {"turns",              REQUIRED, REGION, .run_on_region = make_resumable},
    {"own-scopes",         REQUIRED, REGION, .run_on_region = give_own_scopes},
    {"entry",              REQUIRED, MODULE, .run = build_entry},
    {"local-atomics",      OPTIONAL, MODULE, .run = unlock_local_atomics},
    {"deferred-atomics",   TUNING,   KERNEL, .run = defer_atomics},
    {"subprograms",        REQUIRED, MODULE, .run = attach_subprograms},
    {"outline",            OPTIONAL, KERNEL, .run = outline_regions},

    /* To machine code. */
    {"check-scalar",       REQUIRED, MODULE, .run = resolve_all_inside, .checks = CHECK_BOUNDS},
    {"lower-lanewise",     REQUIRED, MODULE, .run = lower_lanewise},
    {"clean-up",           OPTIONAL, MODULE, .llvm = "function(sroa,early-cse,adce," COMBINE ",simplifycfg,"
                                                     "loop-mssa(licm))"},
    {"polish",             TUNING,   MODULE, .llvm = "function(early-cse<memssa>," COMBINE ",dse,simplifycfg)"},
    {"in-words",           TUNING,   MODULE, .run = compute_in_words},
    {"wide-masks",         OPTIONAL, MODULE, .run = widen_masks},
    {"strength",           TUNING,   EACH,   .run = reduce_strength},
    {"large-code",         OPTIONAL, MODULE, .run = tame_large_code},
    {"masked-accesses",    REQUIRED, MODULE, .run = fence_masked_accesses},
    {"lower-flushes",      REQUIRED, MODULE, .run = lower_flushes},
    {"subprograms",        REQUIRED, MODULE, .run = attach_subprograms},
    {"variables",          REQUIRED, KERNEL, .run = declare_variables},
    {"sources",            REQUIRED, MODULE, .run = collect_sources},
    {"emit",               REQUIRED, MODULE, .run = emit_object},
};
/* clang-format on */

bool describe_pass(size_t index, struct pass_info *info)
{
    if (index >= COUNT_OF(pipeline))
        return false;
    *info = (struct pass_info){pipeline[index].name, pipeline[index].kind};
    return true;
}

static bool is_listed(const char *list, const char *name)
{
    return list && (list_has_word(list, name) || list_has_word(list, "all"));
}

static bool is_wanted(const struct unit *unit, const struct pass *pass)
{
    const struct generate_request *request = unit->request;
    if (pass->checks)
        return pass->checks & request->checks;
    if (pass->kind == REQUIRED || kernel_is_steppable(unit->info) || unit->is_hurried)
        return pass->kind == REQUIRED;
    return (pass->kind == OPTIONAL || request->tuned) && !is_listed(request->skip, pass->name) &&
           (!request->only || is_listed(request->only, pass->name));
}

static double milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void print_module(struct unit *unit, const struct pass *pass)
{
    char *text = LLVMPrintModuleToString(unit->module);
    job_log(unit->job, "; After %s\n%s\n", pass->name, text);
    LLVMDisposeMessage(text);
}

static bool verify_module(struct unit *unit, const struct pass *pass)
{
    char *message = NULL;
    bool is_valid = !LLVMVerifyModule(unit->module, LLVMReturnStatusAction, &message) ||
                    unit_fail(unit, "the IR is broken after %s: %s", pass->name, message);
    LLVMDisposeMessage(message);
    return is_valid;
}

static bool apply_to_regions(struct unit *unit, const struct pass *pass)
{
    for (unsigned i = 0; i < unit->plan->regions.count; i++) {
        struct region *region = unit->plan->regions.items[i];
        if (!(pass->llvm ? unit_run_function_passes(unit, region->function, pass->llvm)
                         : pass->run_on_region(unit, region)))
            return false;
    }
    return true;
}

static bool apply_once(struct unit *unit, const struct pass *pass)
{
    if ((pass->form == FLOW || pass->form == FLOWS) && !flow_prepare(unit, unit->kernel))
        return false;
    return pass->llvm ? unit_run_function_passes(unit, pass->form == MODULE ? NULL : unit->kernel, pass->llvm)
                      : pass->run(unit);
}

static bool apply_to_kept(struct unit *unit, const struct pass *pass)
{
    struct list functions = kept_functions(unit);
    LLVMValueRef kernel = unit->kernel;
    bool succeeded = true;
    for (unsigned i = 0; succeeded && i < functions.count; i++) {
        unit->kernel = functions.items[i];
        succeeded = pass->form == FLOW ? flow_prepare(unit, unit->kernel) : apply_once(unit, pass);
    }
    unit->kernel = kernel;
    return succeeded;
}

static bool apply(struct unit *unit, const struct pass *pass)
{
    if (pass->technique) {
        unit->plan->techniques |= pass->technique;
        return true;
    }
    if (pass->form == REGION)
        return apply_to_regions(unit, pass);
    return (pass->form == MODULE || pass->form == KERNEL || apply_to_kept(unit, pass)) &&
           apply_once(unit, pass);
}

/* A row that is skipped still prints, so that a test can show what it would have changed. */
static bool run_pass(struct unit *unit, const struct pass *pass)
{
    const struct trace_options *trace = &unit->request->trace;
    if (is_wanted(unit, pass)) {
        double start = trace->time ? milliseconds_now() : 0;
        if (!apply(unit, pass) || unit->job->has_errors || unit->job->is_short)
            return false;
        if (trace->time)
            job_log(unit->job, "%9.2f ms  %s\n", milliseconds_now() - start, pass->name);
    }
    if (is_listed(trace->print_after, pass->name))
        print_module(unit, pass);
    return !trace->verify || verify_module(unit, pass);
}

static bool run_pipeline(struct unit *unit)
{
    for (size_t i = 0; i < COUNT_OF(pipeline); i++)
        if (!run_pass(unit, &pipeline[i]))
            return false;
    return true;
}

static enum build_status generate(struct job *job, void *data)
{
    struct unit *unit = data;
    const struct generate_request *request = unit->request;
    unit->info =
        (const struct kernel_info *)info_at(request->program, request->program->kernels) + request->kernel;
    unit->job = job;
    unit->arena = job->arena;
    unit->context = job->context;
    unit->builder = LLVMCreateBuilderInContext(job->context);
    unit->machine = create_target_machine(unit);
    unit->layout = create_data_layout(unit);
    bool succeeded = run_pipeline(unit);
    LLVMDisposeBuilder(unit->builder);
    LLVMDisposeTargetData(unit->layout);
    LLVMDisposeTargetMachine(unit->machine);
    return succeeded ? BUILD_OK : BUILD_FAILED;
}

enum build_status generate_code(const struct generate_request *request, struct blob *code, char **log)
{
    struct unit unit = {.request = request, .code.lanes = 1};
    enum build_status status = job_run(generate, &unit, log);
    if (status != BUILD_OK)
        free(unit.result.data);
    *code = status == BUILD_OK ? unit.result : (struct blob){0};
    return status;
}
