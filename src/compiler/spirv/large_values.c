/* LLVM takes an array or struct value apart member by member, in time that grows with the square of their
 * number. So each large value gets a private variable, and its loads, stores and changes become copies. */
#include "compiler/program/limits.h"
#include "compiler/spirv/translate.h"
#include <llvm-c/Target.h>

static uint64_t size_of(struct reader *reader, LLVMTypeRef type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(reader->module), type);
}

bool is_large(struct reader *reader, LLVMTypeRef type)
{
    return LLVMTypeIsSized(type) && size_of(reader, type) > MAX_VALUE_BYTES;
}

void refuse_large_value(struct reader *reader)
{
    reject(reader,
           "a value of more than %d bytes can only be loaded, stored, built and taken apart in a function",
           MAX_VALUE_BYTES);
}

/* `homes` leads from each large value to the variable that holds it. */
static LLVMValueRef home_of(struct reader *reader, struct map *homes, LLVMValueRef value)
{
    LLVMValueRef home = map_get(homes, value);
    if (home)
        return home;
    if (LLVMIsAConstant(value)) {
        home = LLVMAddGlobalInAddressSpace(reader->module, LLVMTypeOf(value), "value", SPACE_CONSTANT);
        LLVMSetInitializer(home, value);
        LLVMSetGlobalConstant(home, true);
        LLVMSetLinkage(home, LLVMInternalLinkage);
    } else {
        home = ir_build_variable(reader->builder, LLVMTypeOf(value));
    }
    map_put(homes, value, home);
    return home;
}

static void copy(struct reader *reader, LLVMValueRef to, LLVMValueRef from, LLVMTypeRef type,
                 bool is_volatile)
{
    enum { IS_VOLATILE = 3 };
    LLVMValueRef size = integer(reader, 64, size_of(reader, type));
    LLVMValueRef call = from ? LLVMBuildMemCpy(reader->builder, to, 1, from, 1, size)
                             : LLVMBuildMemSet(reader->builder, to, integer(reader, 8, 0), size, 1);
    LLVMSetOperand(call, IS_VOLATILE, integer(reader, 1, is_volatile));
}

static void put(struct reader *reader, struct map *homes, LLVMValueRef to, LLVMValueRef value,
                bool is_volatile)
{
    if (!is_large(reader, LLVMTypeOf(value)))
        LLVMSetAlignment(LLVMBuildStore(reader->builder, value, to), 1);
    else if (LLVMIsNull(value) || LLVMIsUndef(value))
        copy(reader, to, NULL, LLVMTypeOf(value), is_volatile);
    else if (home_of(reader, homes, value) != to)
        copy(reader, to, home_of(reader, homes, value), LLVMTypeOf(value), is_volatile);
}

/* The part that an extractvalue or insertvalue names, in the home of `whole`. */
static LLVMValueRef part_address(struct reader *reader, struct map *homes, LLVMValueRef whole,
                                 LLVMValueRef user)
{
    LLVMValueRef indices[] = {integer(reader, 32, 0), integer(reader, 32, *LLVMGetIndices(user))};
    if (LLVMGetTypeKind(LLVMTypeOf(whole)) == LLVMArrayTypeKind)
        indices[1] = integer(reader, 64, *LLVMGetIndices(user));
    return LLVMBuildGEP2(reader->builder, LLVMTypeOf(whole), home_of(reader, homes, whole), indices, 2, "");
}

static void rewrite(struct reader *reader, struct map *homes, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(reader->builder, instruction);
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMValueRef home = map_get(homes, instruction);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        copy(reader, home, first, type, LLVMGetVolatile(instruction));
        break;
    case LLVMStore:
        put(reader, homes, LLVMGetOperand(instruction, 1), first, LLVMGetVolatile(instruction));
        break;
    case LLVMFreeze:
        put(reader, homes, home, first, false);
        break;
    case LLVMInsertValue:
        put(reader, homes, home, first, false);
        put(reader, homes, part_address(reader, homes, instruction, instruction),
            LLVMGetOperand(instruction, 1), false);
        break;
    case LLVMExtractValue: {
        LLVMValueRef part = part_address(reader, homes, first, instruction);
        if (home) {
            copy(reader, home, part, type, false);
            break;
        }
        LLVMValueRef load = LLVMBuildLoad2(reader->builder, type, part, "");
        LLVMSetAlignment(load, 1);
        LLVMReplaceAllUsesWith(instruction, load);
        break;
    }
    default:
        refuse_large_value(reader);
    }
}

/* A run of insertions needs one variable, not one each. */
static bool can_change_in_place(LLVMValueRef instruction)
{
    LLVMValueRef whole = LLVMIsAInsertValueInst(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
    return whole && LLVMIsAInstruction(whole) && !LLVMGetNextUse(LLVMGetFirstUse(whole)) &&
           LLVMGetInstructionParent(whole) == LLVMGetInstructionParent(instruction);
}

static bool handles_large_value(struct reader *reader, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (is_large(reader, LLVMTypeOf(LLVMGetOperand(instruction, i))))
            return true;
    return is_large(reader, LLVMTypeOf(instruction));
}

void keep_large_values_in_memory(struct reader *reader)
{
    struct map homes = {.arena = reader->job->arena};
    struct list found = {.arena = reader->job->arena};
    FOR_EACH_BLOCK(block, reader->function)
        for (LLVMValueRef next = LLVMGetFirstInstruction(block); next; next = LLVMGetNextInstruction(next)) {
            if (!handles_large_value(reader, next))
                continue;
            list_push(&found, next);
            LLVMPositionBuilderBefore(reader->builder, next);
            if (is_large(reader, LLVMTypeOf(next)))
                map_put(&homes, next,
                        home_of(reader, &homes, can_change_in_place(next) ? LLVMGetOperand(next, 0) : next));
        }
    for (unsigned i = 0; i < found.count; i++)
        rewrite(reader, &homes, found.items[i]);
    for (LLVMValueRef old; (old = list_pop(&found));) {
        if (LLVMGetFirstUse(old))
            LLVMReplaceAllUsesWith(old, LLVMGetPoison(LLVMTypeOf(old)));
        LLVMInstructionEraseFromParent(old);
    }
    LLVMClearInsertionPosition(reader->builder);
}
