/* Reads the wanted kernel and the functions that it calls, and no other function's body.
 *
 * Leaves: the kernel as the only external definition. Where a function's address was taken, a block's
 * kernel has become its index among the program's kernels, and any other function null. */
#include "compiler/bridge/module.h"
#include "compiler/lower/passes.h"
#include "compiler/program/limits.h"
#include "compiler/program/module.h"
#include "compiler/support/emit.h"
#include <ctype.h>
#include <llvm-c/Comdat.h>
#include <string.h>

static bool read_call_graph(struct unit *unit, struct map *reached)
{
    struct list pending = {.arena = unit->arena};
    map_add(reached, unit->kernel);
    for (LLVMValueRef function = unit->kernel; function; function = list_pop(&pending)) {
        if (!bridge_materialize(function))
            return false;
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(instruction, block)
                if (*ir_callee_name(instruction) && map_add(reached, LLVMGetCalledValue(instruction)))
                    list_push(&pending, LLVMGetCalledValue(instruction));
    }
    return true;
}

/* Replaces each use of `function` but as the callee of a call. */
static void replace_address(struct unit *unit, LLVMValueRef function, uint64_t number)
{
    struct list calls = {.arena = unit->arena};
    FOR_EACH_USE(use, function)
        if (LLVMIsACallInst(LLVMGetUser(use)) && LLVMGetCalledValue(LLVMGetUser(use)) == function)
            list_push(&calls, LLVMGetUser(use));
    LLVMValueRef integer = ir_int64(unit->context, number);
    LLVMReplaceAllUsesWith(function, LLVMConstIntToPtr(integer, LLVMTypeOf(function)));
    for (LLVMValueRef call = list_pop(&calls); call; call = list_pop(&calls))
        LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, function);
}

static void make_internal(LLVMValueRef global)
{
    LLVMSetComdat(global, NULL);
    LLVMSetSection(global, "");
    LLVMSetVisibility(global, LLVMDefaultVisibility);
    if (!LLVMIsDeclaration(global) && LLVMGetLinkage(global) != LLVMPrivateLinkage)
        LLVMSetLinkage(global, LLVMInternalLinkage);
}

/* What `const` and `pure` promise. This is the last moment to tell the program's functions from the
 * library's, which keep their word. */
static void drop_promises(LLVMValueRef function)
{
    static const char *const promises[] = {"memory", "willreturn"};
    for (size_t i = 0; i < COUNT_OF(promises); i++) {
        unsigned kind = ir_attribute_kind(promises[i]);
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
        FOR_EACH_USE(use, function)
            if (LLVMIsACallInst(LLVMGetUser(use)))
                LLVMRemoveCallSiteEnumAttribute(LLVMGetUser(use), LLVMAttributeFunctionIndex, kind);
    }
}

/* Through attributes such as `target`, a program could instruct the back end. */
static void drop_settings(struct unit *unit, LLVMValueRef function)
{
    unsigned count = LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex);
    LLVMAttributeRef *attributes = ARENA_NEW(unit->arena, LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(function, LLVMAttributeFunctionIndex, attributes);
    for (unsigned i = 0, length; i < count; i++) {
        if (!LLVMIsStringAttribute(attributes[i]))
            continue;
        const char *key = LLVMGetStringAttributeKind(attributes[i], &length);
        if (!has_prefix(key, "weft") && strcmp(key, "no-builtins") != 0)
            LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, length);
    }
}

static void drop_the_rest(struct unit *unit, const struct map *reached, const struct list *kernels)
{
    for (unsigned id = 0; id < kernels->count; id++)
        replace_address(unit, kernels->items[id], id);
    FOR_EACH_GLOBAL(variable, unit->module)
        if (has_prefix(ir_name(variable), "llvm."))
            LLVMDeleteGlobal(variable);
        else
            make_internal(variable);
    FOR_EACH_FUNCTION(function, unit->module) {
        if (!LLVMIsDeclaration(function) || !map_get(reached, function))
            replace_address(unit, function, 0);
        if (!LLVMIsDeclaration(function))
            drop_promises(function);
        drop_settings(unit, function);
        LLVMSetAlignment(function, 0);
        if (!map_get(reached, function))
            LLVMDeleteFunction(function);
        else
            make_internal(function);
    }
    LLVMSetLinkage(unit->kernel, LLVMExternalLinkage);
}

/* No name in the library or the C runtime has a dot, so the kernel cannot be taken for one. Nor may it look
 * like an intrinsic, or mean something to the assembler, as one of SPIR-V's can. */
static void name_symbol(struct unit *unit)
{
    char *stem = job_format(unit->job, "%s", ir_name(unit->kernel));
    for (char *letter = stem; *letter; letter++)
        if (isascii(*letter) && !isalnum((unsigned char)*letter))
            *letter = '_';
    const char *name = job_format(unit->job, "%s.kernel", strcmp(stem, "llvm") == 0 ? "source.llvm" : stem);
    LLVMSetValueName2(unit->kernel, name, strlen(name));
}

/* The first release built these, though it could not run them. The other kernels of its binary still work. */
static bool check_runnable(struct unit *unit)
{
    if (unit->info->private_bytes >> MAX_OBJECT_SIZE_BITS)
        return unit_fail(unit, "the kernel's private memory is larger than the limit");
    FOR_EACH_FUNCTION(function, unit->module)
        FOR_EACH_BLOCK(block, function)
            if (LLVMIsACallBrInst(LLVMGetBasicBlockTerminator(block)))
                return unit_fail(unit, "the device does not support asm goto");
    return true;
}

bool load_kernel(struct unit *unit)
{
    unit->module = module_read_lazily(unit->job, unit->request->ir);
    if (!unit->module)
        return false;
    avoid_reserved_names(unit->job, unit->module);
    struct list kernels = {.arena = unit->arena};
    FOR_EACH_FUNCTION(function, unit->module)
        if (is_kernel(function))
            list_push(&kernels, function);
    if (unit->request->kernel >= kernels.count)
        return unit_fail(unit, "the program has no such kernel");
    unit->kernel = kernels.items[unit->request->kernel];

    struct map reached = {.arena = unit->arena};
    bool is_read = read_call_graph(unit, &reached);
    FOR_EACH_FUNCTION(function, unit->module)
        if (!map_get(&reached, function))
            bridge_delete_body(function);
    if (!is_read || !bridge_materialize_all(unit->module))
        return unit_fail(unit, "the program's IR is damaged");
    if (!check_runnable(unit))
        return false;
    drop_the_rest(unit, &reached, &kernels);
    name_symbol(unit);
    return true;
}
