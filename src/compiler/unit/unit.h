/* One variant of one kernel on its way to machine code. Every pass takes a unit. */
#pragma once
#include "compiler/compiler.h"
#include "compiler/support/containers.h"
#include "compiler/support/ir.h"
#include "compiler/support/job.h"
#include "compiler/unit/intrinsics.h"
#include <llvm-c/TargetMachine.h>

struct plan; /* plan.h: how the kernel's work-items are laid over lanes and loops */

struct unit {
    const struct generate_request *request;
    const struct kernel_info *info;
    struct arena *arena;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTargetMachineRef machine;
    LLVMTargetDataRef layout;
    LLVMValueRef kernel; /* what one work-item runs, until it becomes the kernel_entry */
    struct list remarks; /* those made in the report so far */
    struct plan *plan;
    struct directory *directory; /* of a steppable kernel: see debug/passes.h */
    struct blob sources;         /* as in the code blob */
    bool is_hurried;             /* its checks make it so large that it is compiled in the quickest way */
    struct checker *checker;     /* check/checker.h */
    struct code_info code;
    struct blob result; /* the code blob, from the emitter */
    struct job *job;
};

static inline const struct isa *unit_isa(const struct unit *unit)
{
    return unit->request->target.isa;
}

static inline bool unit_has_debug_info(const struct unit *unit)
{
    return LLVMGetNamedMetadataNumOperands(unit->module, "llvm.dbg.cu");
}

/* Logs why the kernel cannot be compiled. Returns false, which a pass passes on. */
__attribute__((format(printf, 2, 3))) bool unit_fail(struct unit *unit, const char *format, ...);

/* Adds a line to the vectorization report, if one was asked for. `where` is NULL, or an instruction; one that
 * is not from the source is passed over. */
__attribute__((format(printf, 3, 4))) void unit_report(struct unit *unit, LLVMValueRef where,
                                                       const char *format, ...);

/* Runs LLVM's passes, named as for `opt`, on the whole module or on one function. */
bool unit_run_passes(struct unit *unit, const char *passes);
bool unit_run_function_passes(struct unit *unit, LLVMValueRef function, const char *passes);
