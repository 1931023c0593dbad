/* Turns llvm.global_ctors, llvm.global_dtors and the calls to __cxa_atexit into hidden kernels. */
#include "compiler/frontend/lifetimes.h"
#include "compiler/bridge/module.h"
#include "compiler/program/module.h"
#include "compiler/support/emit.h"
#include <llvm-c/Comdat.h>
#include <stdlib.h>

static const struct table {
    const char *name, *mark;
    bool is_reversed;
} tables[] = {{"llvm.global_ctors", MARK_CONSTRUCTOR, false}, {"llvm.global_dtors", MARK_DESTRUCTOR, true}};

static void note_function(void *data, LLVMValueRef global)
{
    if (LLVMIsAFunction(global))
        list_push(data, global);
}

static void make_hidden_kernel(LLVMValueRef function, const char *mark)
{
    LLVMSetFunctionCallConv(function, LLVMSPIRKERNELCallConv);
    function_set_text(function, mark, "");
}

static LLVMValueRef function_in(struct job *job, LLVMValueRef constant)
{
    struct list found = {.arena = job->arena};
    visit_globals(constant, note_function, &found);
    return list_pop(&found);
}

static LLVMValueRef add_counter(LLVMModuleRef module)
{
    LLVMTypeRef type = LLVMInt32TypeInContext(LLVMGetModuleContext(module));
    LLVMValueRef counter = LLVMAddGlobalInAddressSpace(module, type, "constructed.count", SPACE_GLOBAL);
    LLVMSetInitializer(counter, LLVMConstNull(type));
    LLVMSetLinkage(counter, LLVMInternalLinkage);
    return counter;
}

/* Replaces a registration by code that notes its turn, counted from 1, in the variable that is returned. */
static LLVMValueRef note_turn(LLVMValueRef registration, LLVMValueRef count)
{
    LLVMValueRef turn = add_counter(LLVMGetGlobalParent(count));
    LLVMValueRef one = ir_integer(LLVMGlobalGetValueType(count), 1);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(count)));
    LLVMPositionBuilderBefore(builder, registration);
    LLVMValueRef earlier =
        LLVMBuildAtomicRMW(builder, LLVMAtomicRMWBinOpAdd, count, one, LLVMAtomicOrderingMonotonic, false);
    LLVMBuildStore(builder, LLVMBuildAdd(builder, earlier, one, ""), turn);
    LLVMDisposeBuilder(builder);
    return turn;
}

static void destroy_in_turn(struct job *job, LLVMBuilderRef builder, LLVMValueRef registration,
                            LLVMValueRef count, LLVMValueRef current)
{
    LLVMValueRef destructor = function_in(job, LLVMGetOperand(registration, 0));
    LLVMValueRef object = LLVMGetOperand(registration, 1);
    if (!destructor || !LLVMIsAConstant(object) || LLVMCountParams(destructor) != 1)
        return;
    LLVMValueRef turn = LLVMBuildLoad2(builder, LLVMTypeOf(current), note_turn(registration, count), "");
    LLVMBasicBlockRef due = ir_add_block(builder), next = ir_add_block(builder);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, turn, current, ""), due, next);
    LLVMPositionBuilderAtEnd(builder, due);
    object = LLVMConstPointerCast(object, LLVMTypeOf(LLVMGetParam(destructor, 0)));
    LLVMValueRef call =
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(destructor), destructor, &object, 1, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(destructor));
    LLVMBuildBr(builder, next);
    LLVMPositionBuilderAtEnd(builder, next);
}

/* A function's static object is constructed late or never, so only the run shows what to destroy, and when.
 */
static void make_destructor(struct job *job, LLVMModuleRef module)
{
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(job->context), NULL, 0, false);
    LLVMValueRef kernel = LLVMAddFunction(module, "destructors", type);
    LLVMSetLinkage(kernel, LLVMInternalLinkage);
    make_hidden_kernel(kernel, MARK_DESTRUCTOR);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(job->context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(job->context, kernel, ""));
    LLVMValueRef count = add_counter(module);
    LLVMValueRef total = LLVMBuildLoad2(builder, LLVMGlobalGetValueType(count), count, "");
    LLVMBasicBlockRef some = ir_add_block(builder), end = ir_add_block(builder);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, total, ""), end, some);
    LLVMPositionBuilderAtEnd(builder, some);
    struct counted_loop loop = ir_begin_loop(builder, ir_int32(job->context, 0));
    LLVMValueRef current = LLVMBuildSub(builder, total, loop.index, "");
    FOR_EACH_FUNCTION(function, module)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(instruction, block)
                if (ir_calls(instruction, "__cxa_atexit")) {
                    destroy_in_turn(job, builder, instruction, count, current);
                    ir_replace(instruction, LLVMConstNull(LLVMTypeOf(instruction)));
                }
    ir_end_loop(builder, &loop, ir_int32(job->context, 1), total);
    LLVMBuildBr(builder, end);
    LLVMPositionBuilderAtEnd(builder, end);
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);

    /* The linker drops an internal function that nothing names. */
    LLVMValueRef list = LLVMConstArray2(LLVMTypeOf(kernel), &kernel, 1);
    LLVMValueRef keeper = LLVMAddGlobal(module, LLVMTypeOf(list), "llvm.weft.destructors");
    LLVMSetInitializer(keeper, list);
    LLVMSetLinkage(keeper, LLVMAppendingLinkage);
}

struct entry {
    unsigned priority, position;
    LLVMValueRef function;
};

static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    if (a->priority != b->priority)
        return a->priority < b->priority ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

/* An entry's third member names the variable that it sets, and Clang gives that the wrong type. The variable
 * has a guard, so the function can do without it and run once for each unit. */
static void settle_table(struct job *job, LLVMValueRef table, const struct table *kind)
{
    LLVMValueRef old = LLVMGetInitializer(table);
    unsigned count = LLVMGetNumOperands(old);
    LLVMTypeRef type = LLVMGetElementType(LLVMTypeOf(old));
    struct entry *entries = ARENA_NEW(job->arena, struct entry, count);
    LLVMValueRef *rows = ARENA_NEW(job->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef row = LLVMGetOperand(old, i);
        LLVMValueRef members[] = {LLVMGetAggregateElement(row, 0), LLVMGetAggregateElement(row, 1),
                                  LLVMConstNull(LLVMStructGetTypeAtIndex(type, 2))};
        rows[i] = LLVMConstNamedStruct(type, members, COUNT_OF(members));
        entries[i] = (struct entry){LLVMConstIntGetZExtValue(members[0]), i, function_in(job, members[1])};
    }
    LLVMSetInitializer(table, LLVMConstArray2(type, rows, count));
    qsort(entries, count, sizeof *entries, compare_entries);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef function = entries[kind->is_reversed ? count - 1 - i : i].function;
        if (!function)
            continue;
        LLVMSetComdat(function, NULL);
        make_hidden_kernel(function, kind->mark);
        bridge_move_to_end(function);
    }
}

void order_lifetime_kernels(struct job *job, LLVMModuleRef module)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        LLVMValueRef table = LLVMGetNamedGlobal(module, tables[i].name);
        if (table && LLVMGetLinkage(table) == LLVMAppendingLinkage)
            settle_table(job, table, &tables[i]);
    }
}

void make_lifetime_kernels(struct job *job, LLVMModuleRef module)
{
    order_lifetime_kernels(job, module);
    if (LLVMGetNamedFunction(module, "__cxa_atexit"))
        make_destructor(job, module);
}
