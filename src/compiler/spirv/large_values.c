/* LLVM takes an array or struct value apart member by member, in time that grows with the square of their
 * number. So each large value gets a private variable, and its loads, stores and changes become copies.
 * It is a value again only where it is passed or returned. */
#include "compiler/program/limits.h"
#include "compiler/program/module.h"
#include "compiler/spirv/translate.h"
#include "util/common.h"
#include <llvm-c/Target.h>

enum { MAX_SMALL_SCALARS = 64 };

static uint64_t size_of(struct reader *reader, LLVMTypeRef type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(reader->module), type);
}

/* At least 1. It stops counting once the limit is passed. */
static uint64_t count_scalars(LLVMTypeRef type)
{
    uint64_t count = 0;
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind == LLVMVectorTypeKind)
        count = LLVMGetVectorSize(type);
    else if (kind == LLVMArrayTypeKind)
        count = min_u64(LLVMGetArrayLength2(type), MAX_VALUE_SCALARS + 1) *
                count_scalars(LLVMGetElementType(type));
    else if (kind == LLVMStructTypeKind)
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type) && count <= MAX_VALUE_SCALARS; i++)
            count += count_scalars(LLVMStructGetTypeAtIndex(type, i));
    return min_u64(max_u64(count, 1), MAX_VALUE_SCALARS + 1);
}

bool is_large(LLVMTypeRef type)
{
    return LLVMTypeIsSized(type) && count_scalars(type) > MAX_SMALL_SCALARS;
}

void check_whole_value(struct reader *reader, LLVMTypeRef type)
{
    if (count_scalars(type) > MAX_VALUE_SCALARS)
        reject(
            reader,
            "a value of more than %d scalars can only be loaded, stored, built and taken apart in a function",
            MAX_VALUE_SCALARS);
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

static void note_local(void *has_local, LLVMValueRef global)
{
    *(bool *)has_local |= ir_pointer_space(global) == SPACE_LOCAL;
}

/* Such a constant differs from one work-group to the next, so constant memory cannot hold it. */
static bool holds_local_address(LLVMValueRef value)
{
    bool has_local = false;
    if (LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value))
        visit_globals(value, note_local, &has_local);
    return has_local;
}

static LLVMValueRef member_address(struct reader *reader, LLVMTypeRef type, LLVMValueRef whole,
                                   unsigned member)
{
    unsigned bits = LLVMGetTypeKind(type) == LLVMArrayTypeKind ? 64 : 32;
    LLVMValueRef indices[] = {integer(reader, 32, 0), integer(reader, bits, member)};
    return LLVMBuildGEP2(reader->builder, type, whole, indices, 2, "");
}

static void put(struct reader *reader, struct map *homes, LLVMValueRef to, LLVMValueRef value,
                bool is_volatile)
{
    if (!is_large(LLVMTypeOf(value)))
        LLVMSetAlignment(LLVMBuildStore(reader->builder, value, to), 1);
    else if (LLVMIsNull(value) || LLVMIsUndef(value))
        copy(reader, to, NULL, LLVMTypeOf(value), is_volatile);
    else if (holds_local_address(value))
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            put(reader, homes, member_address(reader, LLVMTypeOf(value), to, i), LLVMGetOperand(value, i),
                is_volatile);
    else if (home_of(reader, homes, value) != to)
        copy(reader, to, home_of(reader, homes, value), LLVMTypeOf(value), is_volatile);
}

/* The part that an extractvalue or insertvalue names, in the home of `whole`. */
static LLVMValueRef part_address(struct reader *reader, struct map *homes, LLVMValueRef whole,
                                 LLVMValueRef user)
{
    return member_address(reader, LLVMTypeOf(whole), home_of(reader, homes, whole), *LLVMGetIndices(user));
}

/* The builder is where the value has just become known. */
static void store_whole(struct reader *reader, struct map *homes, LLVMValueRef value)
{
    check_whole_value(reader, LLVMTypeOf(value));
    LLVMBuildStore(reader->builder, value, home_of(reader, homes, value));
}

/* Loads the instruction's large operands from their homes, and stores a large result in its own. */
static void keep_whole(struct reader *reader, struct map *homes, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        check_whole_value(reader, LLVMTypeOf(operand));
        if (!is_large(LLVMTypeOf(operand)) || !LLVMIsAInstruction(operand))
            continue;
        LLVMSetOperand(
            instruction, i,
            LLVMBuildLoad2(reader->builder, LLVMTypeOf(operand), home_of(reader, homes, operand), ""));
    }
    if (!is_large(LLVMTypeOf(instruction)))
        return;
    LLVMPositionBuilderBefore(reader->builder, LLVMGetNextInstruction(instruction));
    store_whole(reader, homes, instruction);
}

static LLVMValueRef copy_of(struct reader *reader, struct map *homes, LLVMValueRef value)
{
    LLVMValueRef variable = ir_build_variable(reader->builder, LLVMTypeOf(value));
    put(reader, homes, variable, value, false);
    return variable;
}

/* The value arrives in a variable of its own, since another phi may still need the one in its home. */
static void rewrite_phi(struct reader *reader, struct map *homes, LLVMValueRef phi)
{
    LLVMValueRef arriving = ir_build_variable(reader->builder, LLVMTypeOf(phi)), next = phi;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMPositionBuilderBefore(reader->builder, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i)));
        put(reader, homes, arriving, LLVMGetIncomingValue(phi, i), false);
    }
    while (LLVMIsAPHINode(next))
        next = LLVMGetNextInstruction(next);
    LLVMPositionBuilderBefore(reader->builder, next);
    copy(reader, home_of(reader, homes, phi), arriving, LLVMTypeOf(phi), false);
}

/* False if the instruction is still needed. */
static bool rewrite(struct reader *reader, struct map *homes, LLVMValueRef instruction)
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
    case LLVMPHI:
        rewrite_phi(reader, homes, instruction);
        break;
    case LLVMSelect: {
        LLVMValueRef yes = copy_of(reader, homes, LLVMGetOperand(instruction, 1));
        LLVMValueRef no = copy_of(reader, homes, LLVMGetOperand(instruction, 2));
        copy(reader, home, LLVMBuildSelect(reader->builder, first, yes, no, ""), type, false);
        break;
    }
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
        keep_whole(reader, homes, instruction);
        return false;
    }
    return true;
}

/* A run of insertions needs one variable, not one each. */
static bool can_change_in_place(LLVMValueRef instruction)
{
    LLVMValueRef whole = LLVMIsAInsertValueInst(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
    return whole && LLVMIsAInstruction(whole) && ir_only_user(whole) &&
           LLVMGetInstructionParent(whole) == LLVMGetInstructionParent(instruction);
}

static bool handles_large_value(LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (is_large(LLVMTypeOf(LLVMGetOperand(instruction, i))))
            return true;
    return is_large(LLVMTypeOf(instruction));
}

void keep_large_values_in_memory(struct reader *reader)
{
    struct map homes = {.arena = reader->job->arena};
    struct list found = {.arena = reader->job->arena};
    FOR_EACH_BLOCK(block, reader->function)
        for (LLVMValueRef next = LLVMGetFirstInstruction(block); next; next = LLVMGetNextInstruction(next)) {
            if (!handles_large_value(next))
                continue;
            list_push(&found, next);
            LLVMPositionBuilderBefore(reader->builder, next);
            if (is_large(LLVMTypeOf(next)))
                map_put(&homes, next,
                        home_of(reader, &homes, can_change_in_place(next) ? LLVMGetOperand(next, 0) : next));
        }
    LLVMPositionBuilderBefore(reader->builder,
                              LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(reader->function)));
    for (LLVMValueRef next = LLVMGetFirstParam(reader->function); next; next = LLVMGetNextParam(next))
        if (is_large(LLVMTypeOf(next)))
            store_whole(reader, &homes, next);
    struct list replaced = {.arena = reader->job->arena};
    for (unsigned i = 0; i < found.count; i++)
        if (rewrite(reader, &homes, found.items[i]))
            list_push(&replaced, found.items[i]);
    for (LLVMValueRef old; (old = list_pop(&replaced));) {
        if (LLVMGetFirstUse(old))
            LLVMReplaceAllUsesWith(old, LLVMGetPoison(LLVMTypeOf(old)));
        LLVMInstructionEraseFromParent(old);
    }
    LLVMClearInsertionPosition(reader->builder);
}
