/* Links the library functions that the kernel calls, and those that they call.
 *
 * Leaves: FACT_OWN and FACT_NOINLINE, no `noinline` but the library's, and pointers for images, samplers and
 * the other handles. */
#include "builtins/archive/lookup.h"
#include "compiler/bridge/module.h"
#include "compiler/lower/passes.h"
#include "compiler/program/module.h"
#include "compiler/unit/kept.h"
#include <llvm-c/Linker.h>
#include <string.h>

/* Clang adds `noinline` to whatever has `optnone`. */
static void note_own_function(LLVMValueRef function)
{
    set_fact(function, FACT_OWN, !LLVMIsDeclaration(function));
    set_fact(function, FACT_NOINLINE,
             ir_has_attribute(function, "noinline") && !ir_has_attribute(function, "optnone"));
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind("noinline"));
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind("optnone"));
}

/* The modules that define what `module` only declares. */
static struct list find_needed(struct unit *unit, LLVMModuleRef module)
{
    struct list needed = {.arena = unit->arena};
    struct map seen = {.arena = unit->arena};
    FOR_EACH_FUNCTION(function, module) {
        if (!LLVMIsDeclaration(function) || LLVMGetIntrinsicID(function))
            continue;
        struct builtin_module found = builtin_module_find(ir_name(function));
        if (found.bitcode && map_add(&seen, (void *)found.bitcode)) {
            struct blob *bitcode = ARENA_NEW(unit->arena, struct blob, 1);
            *bitcode = (struct blob){(void *)found.bitcode, found.size};
            list_push(&needed, bitcode);
        }
    }
    return needed;
}

static bool link_needed(struct unit *unit, LLVMModuleRef library)
{
    for (struct list needed = find_needed(unit, library); needed.count; needed = find_needed(unit, library))
        for (struct blob *bitcode = list_pop(&needed); bitcode; bitcode = list_pop(&needed)) {
            LLVMModuleRef part = module_read_lazily(unit->job, *bitcode);
            if (!part || LLVMLinkModules2(library, part))
                return false;
        }
    return true;
}

/* Each link scans its destination, so the parts are first gathered in a module without the kernel. */
static LLVMModuleRef copy_declarations(struct unit *unit)
{
    LLVMModuleRef library = LLVMModuleCreateWithNameInContext("library", unit->context);
    FOR_EACH_FUNCTION(function, unit->module)
        if (LLVMIsDeclaration(function) && builtin_module_find(ir_name(function)).bitcode)
            LLVMAddFunction(library, ir_name(function), LLVMGlobalGetValueType(function));
    return library;
}

/* Sub-groups of one work-item make no vector, so the vectorizer never sees the primitives behind them. */
static void run_on_one_lane(struct unit *unit, LLVMValueRef function)
{
    const char *name = ir_name(function);
    while (has_prefix(name, CALL_CROSS_LANE) && LLVMGetFirstUse(function)) {
        LLVMValueRef call = LLVMGetUser(LLVMGetFirstUse(function));
        LLVMPositionBuilderBefore(unit->builder, call);
        if (!LLVMCountParams(function))
            LLVMInstructionEraseFromParent(call);
        else if (strstr(name, "_ballot"))
            ir_replace(call, LLVMBuildZExt(unit->builder, LLVMGetOperand(call, 0), LLVMTypeOf(call), ""));
        else
            ir_replace(call, LLVMGetOperand(call, strstr(name, "_scan_") ? 1 : 0));
    }
}

static LLVMModuleRef gather_library(struct unit *unit)
{
    LLVMModuleRef library = copy_declarations(unit);
    if (!link_needed(unit, library))
        return NULL;
    bridge_replace_handle_types(library);
    return library;
}

static bool link_library(struct unit *unit, LLVMModuleRef library)
{
    if (LLVMLinkModules2(unit->module, library))
        return false;
    if (kernel_sub_group_size(unit->info, unit->request->target) == 1)
        FOR_EACH_FUNCTION(function, unit->module)
            run_on_one_lane(unit, function);
    return true;
}

bool link_builtins(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module)
        note_own_function(function);
    LLVMModuleRef library = gather_library(unit);
    return library && link_library(unit, library);
}

bool link_more_builtins(struct unit *unit)
{
    struct unit part = *unit;
    part.module = gather_library(unit);
    if (!part.module || !remove_poison(&part))
        return false;
    LLVMSetTarget(part.module, LLVMGetTarget(unit->module));
    LLVMSetModuleDataLayout(part.module, unit->layout);
    return link_library(unit, part.module);
}
