/* Chooses a target from its features alone, and turns the module into a position-independent object.
 *
 * Needs: none of Weft's own intrinsics.
 * Leaves: the linked image in unit->result, and code.stack_bytes. */
#include "compiler/codegen/emit.h"
#include "compiler/bridge/back_end.h"
#include "compiler/codegen/image.h"
#include "compiler/codegen/polynomials.h"
#include "compiler/program/module.h"
#include <llvm-c/Support.h>
#include <pthread.h>
#include <string.h>

/* For the red zone, a realigned frame, and the C and maths libraries. */
enum { STACK_MARGIN_BYTES = 16 << 10 };
enum { STACK_ALIGNMENT = 16 };
enum { MAX_BLOCKS_FOR_COSTLY_PASSES = 1000 };

static void register_targets(void)
{
    static const char *const options[] = {
        "weft",
        "-disable-lsr",                  /* see codegen/strength.c */
        "-hints-allow-reordering=false", /* or a loop's pragma would let a sum be regrouped */
        "-slp-copyable-elements=false",  /* or a copy may become a product by 1, which changes a NaN */
        "-indvars-widen-indvars=false",  /* a 64-bit counter takes two registers where a 32-bit one takes one
                                          */
    };
    LLVMParseCommandLineOptions(COUNT_OF(options), options, "");
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
}

LLVMTargetMachineRef create_target_machine(const struct unit *unit)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_targets);
    const struct isa *isa = unit_isa(unit);
    LLVMCodeGenOptLevel level = unit->request->tuned ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelLess;
    LLVMTargetRef target = NULL;
    LLVMGetTargetFromTriple(isa->triple, &target, NULL);
    return LLVMCreateTargetMachine(target, isa->triple, isa->cpu ?: "", isa->features ?: "",
                                   kernel_is_steppable(unit->info) || unit->is_hurried ? LLVMCodeGenLevelNone
                                                                                       : level,
                                   LLVMRelocPIC, LLVMCodeModelSmall);
}

static void prepare_function(struct unit *unit, LLVMValueRef function)
{
    function_set_text(function, "warn-stack-size", "0"); /* which adds it to job->frame_bytes */
    ir_add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    LLVMSetLinkage(function, function == unit->kernel ? LLVMExternalLinkage : LLVMInternalLinkage);
}

/* Only with a frame pointer are spilled vectors aligned. Else they may straddle cache lines, as the thread's
 * stack happens to lie. That is worth a general register where vectors spill often. */
static bool needs_aligned_spills(const struct unit *unit)
{
    const struct isa *isa = unit_isa(unit);
    return unit->request->tuned && unit->code.lanes > 1 && isa->register_bytes > STACK_ALIGNMENT &&
           isa->spare_registers <= FEW_REGISTERS;
}

static bool is_wanted(void *data, const char *pass)
{
    /* These find next to nothing in vectorized code, and the first takes quadratic time. */
    static const char *const never[] = {
        "machine-combiner",      "consthoist", "mergeicmps", "expand-memcmp", "partially-inline-libcalls",
        "early-tailduplication", NULL};
    /* These repay their time only in hot code, and that time grows faster than the number of loops. */
    static const char *const costly[] = {"loop-reduce", "canon-freeze", "machine-sink", NULL};
    struct unit *unit = data;
    /* The vectorizer interleaves the chains of its vectors. To save registers, this would string them out
     * further apart than a core looks ahead. */
    if (strcmp(pass, "machine-scheduler") == 0)
        return !is_crowded_by_polynomials(unit);
    bool affords_costly =
        unit->request->tuned && LLVMCountBasicBlocks(unit->kernel) <= MAX_BLOCKS_FOR_COSTLY_PASSES;
    return !has_name(never, pass) && (affords_costly || !has_name(costly, pass));
}

static LLVMMemoryBufferRef run_back_end(struct unit *unit, LLVMModuleRef module, LLVMCodeGenFileType type)
{
    return bridge_run_back_end(unit->machine, module, type, is_wanted, unit);
}

static void log_assembly(struct unit *unit)
{
    LLVMMemoryBufferRef text = run_back_end(unit, LLVMCloneModule(unit->module), LLVMAssemblyFile);
    job_log(unit->job, "%.*s", (int)LLVMGetBufferSize(text), LLVMGetBufferStart(text));
    LLVMDisposeMemoryBuffer(text);
}

bool emit_object(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module)
        if (!LLVMIsDeclaration(function))
            prepare_function(unit, function);
    if (needs_aligned_spills(unit))
        function_set_text(unit->kernel, "frame-pointer", "all");
    if (unit->request->trace.assembly)
        log_assembly(unit);
    unit->job->frame_bytes = 0;
    LLVMMemoryBufferRef object = run_back_end(unit, unit->module, LLVMObjectFile);
    unit->code.stack_bytes = unit->job->frame_bytes + STACK_MARGIN_BYTES;
    bool succeeded =
        !unit->job->has_errors && link_image(unit, LLVMGetBufferStart(object), LLVMGetBufferSize(object));
    LLVMDisposeMemoryBuffer(object);
    return succeeded;
}
