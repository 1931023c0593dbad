/* The list of passes, and the wrapper that runs, times, verifies and prints each. */
#include "compiler/pipeline.h"
#include "compiler/analysis/synchronization.h"
#include "compiler/codegen/emit.h"
#include "compiler/codegen/passes.h"
#include "compiler/groups/passes.h"
#include "compiler/lower/passes.h"
#include "compiler/optimize/passes.h"
#include <llvm-c/Analysis.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct pass {
    const char *name;
    bool (*run)(struct unit *unit);
    /* If there is no `run`, LLVM's passes: for the module, or else for the kernel. */
    const char *on_module, *on_kernel;
    const char *if_tuned; /* if not NULL, these instead in a tuned variant */
};

#define SCALARIZE "scalarizer<load-store;variable-insert-extract>"
#define COMBINE "instcombine<no-verify-fixpoint>"
#define CLEAN_UP "sroa,early-cse,adce," COMBINE ",simplifycfg,loop-mssa(licm)"

static const struct pass pipeline[] = {
    /* From a program to what one work-item runs. */
    {"load", .run = load_kernel},
    {"program-data", .run = place_program_data},
    {"intrinsics", .run = lower_intrinsics},
    {"local-initializers", .run = initialize_local_variables},
    {"relax-math", .run = relax_math},
    {"link-builtins", .run = link_builtins},
    {"fold-target", .run = fold_target_queries},
    {"retarget", .run = retarget},
    {"services", .run = lower_services},
    {"poison", .run = remove_poison},
    {"components", .run = separate_components},
    {"clear-variables", .run = clear_variables},
    {"promote", .on_module = "function(lower-expect,sroa)"},
    {"guard-division", .run = guard_division},
    {"inline", .run = inline_calls},
    {"bind", .run = bind_arguments},
    {"dead-ends", .run = return_at_dead_ends},
    {"simplify", .on_module = "globaldce,function(sroa,early-cse)"},
    {"define-unset", .run = define_unset_values},
    {"clear-arrays", .run = clear_arrays},
    {"sign-extensions", .run = restore_sign_extensions},
    {"settle-math", .run = settle_math},
    {"short-copies", .run = expand_short_copies},
    {"scalarize", .on_kernel = "sccp," SCALARIZE ",instsimplify"},
    {"define-components", .run = define_unset_values},
    {"switches", .on_kernel = "lower-switch"}, /* later, a launch's constants would make it drop edges */

    /* The meaning is settled, and variants fork. From one work-item to a range of groups. */
    {"specialize", .run = specialize_launch},
    {"separate", .run = separate_objects},
    {"synchronization", .run = classify_synchronization},
    {"optimize", .on_kernel = "simplifycfg,early-cse," COMBINE ",simplifycfg",
     .if_tuned = "simplifycfg,early-cse," COMBINE ",simplifycfg,correlated-propagation,"
                 "loop-mssa(loop-instsimplify,loop-simplifycfg,licm<no-allowspeculation>,loop-rotate,licm),"
                 "loop(indvars)," COMBINE ",simplifycfg"},
    {"conversions", .run = expand_conversions},
    {"unroll", .run = unroll_loops},
    {"forward", .if_tuned = "sroa,gvn<no-pre>"},
    {"define-forwarded", .run = define_unset_values},
    {"detours", .run = shorten_detours},
    {"reoptimize", .on_kernel = SCALARIZE,
     .if_tuned = "sccp," COMBINE ",correlated-propagation,loop-mssa(licm),dse,"
                 "simplifycfg<hoist-common-insts>,mldst-motion,simplifycfg," SCALARIZE},
    {"copies", .run = expand_copies},
    {"relax-alignment", .run = relax_alignment},
    {"separate-again", .run = separate_objects},
    {"item-work", .run = bound_item_work},
    {"retries", .run = outline_retries},
    {"addresses", .run = narrow_addresses},
    {"place", .run = place_items},
    {"best-elements", .run = keep_best_elements},
    {"fission", .run = split_crowded_loops},
    {"row-walks", .run = unroll_row_walks},
    {"vector", .run = choose_vector},
    {"memory-hints", .run = hint_memory_use},
    {"private-arrays", .run = interleave_private_arrays},
    {"regions", .run = split_regions},
    {"vectorize", .run = vectorize_regions},
    {"entry", .run = build_entry},
    {"local-atomics", .run = unlock_local_atomics},
    {"deferred-atomics", .run = defer_atomics},
    {"outline", .run = outline_regions},

    /* To machine code. */
    {"lower-lanewise", .run = lower_lanewise},
    {"clean-up", .on_module = "function(" CLEAN_UP ")",
     .if_tuned = "function(" CLEAN_UP ",early-cse<memssa>," COMBINE ",dse,simplifycfg)"},
    {"wide-masks", .run = widen_masks},
    {"strength", .run = reduce_strength},
    {"large-code", .run = tame_large_code},
    {"masked-accesses", .run = fence_masked_accesses},
    {"emit", .run = emit_object},
};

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

static bool apply(struct unit *unit, const struct pass *pass)
{
    if (pass->run)
        return pass->run(unit);
    const char *passes = pass->on_module ? pass->on_module : pass->on_kernel;
    if (unit->request->tuned && pass->if_tuned)
        passes = pass->if_tuned;
    return !passes || unit_run_function_passes(unit, pass->on_module ? NULL : unit->kernel, passes);
}

static bool run_pass(struct unit *unit, const struct pass *pass)
{
    const struct trace_options *trace = &unit->request->trace;
    double start = trace->time ? milliseconds_now() : 0;
    if (!apply(unit, pass) || unit->job->has_errors || unit->job->is_short)
        return false;
    if (trace->time)
        job_log(unit->job, "%9.2f ms  %s\n", milliseconds_now() - start, pass->name);
    if (trace->print_after && (!strcmp(trace->print_after, pass->name) || !strcmp(trace->print_after, "all")))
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
    unit->machine = create_target_machine(request);
    unit->layout = LLVMCreateTargetDataLayout(unit->machine);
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
