/* GPU code often computes with a variable that only some work-items have set, and discards the result. LLVM
 * would take the way on which it is not set for unreachable, and drop the guard around the store.
 *
 * So all private memory starts at zero, which costs nothing once it is in registers. A variable is cleared
 * wherever it is declared. So is an array, but if that stays in memory, only once for each work-item.
 *
 * Needs: `clear-variables` runs before any variable is promoted, and `clear-arrays` after.
 * Leaves: no read of private memory before a write. After each `define-` row, no operand is undef or
 * poison. */
#include "compiler/bridge/analysis.h"
#include "compiler/lower/passes.h"
#include "compiler/program/module.h"
#include "compiler/support/emit.h"

static LLVMValueRef mark_start(const struct unit *unit, LLVMValueRef write)
{
    return unit->request->checks ? ir_mark(write, MARK_START) : write;
}

static void build_clearing(struct unit *unit, LLVMValueRef variable, bool is_provisional)
{
    LLVMValueRef fill = LLVMBuildMemSet(
        unit->builder, variable, LLVMConstNull(LLVMInt8TypeInContext(unit->context)),
        ir_int64(unit->context, ir_variable_size(unit->layout, variable)), LLVMGetAlignment(variable));
    mark_start(unit, fill);
    if (is_provisional)
        ir_mark(fill, MARK_CLEARING);
}

static bool is_structure(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

static bool holds_array(LLVMTypeRef type)
{
    if (!is_structure(type))
        return LLVMGetTypeKind(type) == LLVMArrayTypeKind;
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
        if (holds_array(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return false;
}

/* A union's other members may lie in it, and a vector of 3 may be read as one of 4. */
static bool may_have_padding(const struct unit *unit, LLVMTypeRef type)
{
    return is_structure(type) ||
           LLVMStoreSizeOfType(unit->layout, type) < LLVMABISizeOfType(unit->layout, type);
}

/* The variable whose life an instruction starts, or NULL. */
static LLVMValueRef started_variable(LLVMValueRef instruction)
{
    return LLVMIsAAllocaInst(
        ir_calls_prefix(instruction, "llvm.lifetime.start") ? LLVMGetOperand(instruction, 0) : instruction);
}

/* Allocas stay together, so their stores follow the last of a run. */
static void clear_in_block(struct unit *unit, LLVMBasicBlockRef block)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef place = NULL;
    for (LLVMValueRef instruction = LLVMGetLastInstruction(block); instruction;
         instruction = LLVMGetPreviousInstruction(instruction)) {
        LLVMValueRef variable = started_variable(instruction);
        if (variable)
            LLVMPositionBuilderBefore(builder, place);
        if (variable &&
            (ir_constant_operand(variable, 0) != 1 || holds_array(LLVMGetAllocatedType(variable))))
            build_clearing(unit, variable, true);
        else if (variable && may_have_padding(unit, LLVMGetAllocatedType(variable)))
            build_clearing(unit, variable, false);
        else if (variable)
            LLVMSetAlignment(
                mark_start(unit,
                           LLVMBuildStore(builder, LLVMConstNull(LLVMGetAllocatedType(variable)), variable)),
                LLVMGetAlignment(variable));
        if (!LLVMIsAAllocaInst(instruction))
            place = instruction;
    }
}

/* Clang may keep the variable that a function returns in the caller's memory. A single byte may be an empty
 * class, which can lie on top of another member. */
static void clear_result(struct unit *unit, LLVMValueRef function)
{
    LLVMAttributeRef result = LLVMIsDeclaration(function) ? NULL : parameter_attribute(function, 0, "sret");
    LLVMTypeRef type = result ? LLVMGetTypeAttributeValue(result) : NULL;
    if (!type || holds_array(type) || LLVMABISizeOfType(unit->layout, type) == 1)
        return;
    LLVMValueRef place = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(place))
        place = LLVMGetNextInstruction(place);
    LLVMPositionBuilderBefore(unit->builder, place);
    mark_start(unit, LLVMBuildMemSet(unit->builder, LLVMGetParam(function, 0),
                                     LLVMConstNull(LLVMInt8TypeInContext(unit->context)),
                                     ir_int64(unit->context, LLVMABISizeOfType(unit->layout, type)),
                                     LLVMABIAlignmentOfType(unit->layout, type)));
}

LLVMValueRef without_gaps(struct unit *unit, LLVMValueRef constant)
{
    if (LLVMIsUndef(constant))
        return LLVMConstNull(LLVMTypeOf(constant));
    if (!LLVMIsAConstantStruct(constant) && !LLVMIsAConstantArray(constant) &&
        !LLVMIsAConstantVector(constant))
        return constant;
    unsigned count = LLVMGetNumOperands(constant);
    LLVMValueRef *members = ARENA_NEW(unit->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        members[i] = without_gaps(unit, LLVMGetOperand(constant, i));
    if (LLVMIsAConstantStruct(constant))
        return LLVMConstNamedStruct(LLVMTypeOf(constant), members, count);
    return LLVMIsAConstantArray(constant) ? LLVMConstArray2(LLVMTypeOf(members[0]), members, count)
                                          : LLVMConstVector(members, count);
}

bool clear_variables(struct unit *unit)
{
    /* C++ leaves the padding in a constant undefined, and the rest of a union. */
    FOR_EACH_GLOBAL(variable, unit->module)
        if (LLVMIsGlobalConstant(variable) && LLVMGetFirstUse(variable) && !LLVMIsDeclaration(variable))
            LLVMSetInitializer(variable, without_gaps(unit, LLVMGetInitializer(variable)));
    FOR_EACH_FUNCTION(function, unit->module) {
        clear_result(unit, function);
        FOR_EACH_BLOCK(block, function)
            clear_in_block(unit, block);
    }
    return true;
}

static bool writes_whole(const struct unit *unit, LLVMValueRef instruction, LLVMValueRef variable)
{
    return LLVMIsAMemIntrinsic(instruction) && LLVMGetOperand(instruction, 0) == variable &&
           LLVMGetOperand(instruction, 1) != variable &&
           LLVMGetOperand(instruction, 2) ==
               ir_int64(unit->context, ir_variable_size(unit->layout, variable));
}

static bool is_dominated(const struct map *dominators, LLVMBasicBlockRef block, LLVMBasicBlockRef by)
{
    while (block && block != by)
        block = map_get(dominators, block);
    return block;
}

/* Those that have an initializer, which every other use follows. LLVM can leave a constant one where it is.
 */
static struct map find_initialized(struct unit *unit)
{
    struct block_facts *order =
        ARENA_NEW(unit->arena, struct block_facts, LLVMCountBasicBlocks(unit->kernel));
    struct map dominators = {.arena = unit->arena}, seen = dominators, initialized = dominators;
    for (unsigned i = 0, count = bridge_describe_blocks(unit->kernel, order); i < count; i++) {
        map_put(&dominators, order[i].block, order[i].dominator);
        FOR_EACH_INSTRUCTION(instruction, order[i].block)
            for (int k = 0; k < LLVMGetNumOperands(instruction); k++) {
                LLVMValueRef variable = LLVMIsAAllocaInst(LLVMGetOperand(instruction, k));
                if (variable && map_add(&seen, variable) && writes_whole(unit, instruction, variable))
                    map_put(&initialized, variable, order[i].block);
                else if (variable && map_get(&initialized, variable) &&
                         !is_dominated(&dominators, order[i].block, map_get(&initialized, variable)))
                    map_put(&initialized, variable, NULL);
            }
    }
    return initialized;
}

/* With no lifetime, an array that is declared again keeps its elements, and LLVM can take none for undefined.
 */
bool clear_arrays(struct unit *unit)
{
    FOR_EACH_BLOCK(block, unit->kernel)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (ir_calls_prefix(instruction, "llvm.lifetime.") || ir_metadata(instruction, MARK_CLEARING))
                LLVMInstructionEraseFromParent(instruction);
    struct map initialized = find_initialized(unit);
    FOR_EACH_INSTRUCTION(variable, LLVMGetEntryBasicBlock(unit->kernel)) {
        if (!LLVMIsAAllocaInst(variable) || map_get(&initialized, variable))
            continue;
        LLVMPositionBuilderBefore(unit->builder, LLVMGetNextInstruction(variable));
        build_clearing(unit, variable, false);
    }
    return true;
}

bool define_unset_values(struct unit *unit)
{
    ir_zero_undefined_operands(unit->kernel);
    return true;
}
