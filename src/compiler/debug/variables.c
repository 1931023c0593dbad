/* Describes a steppable kernel's variables, and its ids, by way of the directory that the entry's slot names.
 *
 *     __weft_line(directory, 12)  ->  slot = directory, on no line; and again, on line 12
 *
 * Needs: the entry, with its subprogram.
 * Leaves: no CALL_LINE. A line's lowest address in a block, where gdb breaks, is one where the slot is set.
 */
#include "compiler/bridge/analysis.h"
#include "compiler/debug/directory.h"
#include "compiler/debug/passes.h"
#include "compiler/program/module.h"
#include "compiler/support/emit.h"
#include <string.h>

enum { DW_OP_DEREF = 0x06, DW_OP_PLUS_UCONST = 0x23, DW_ATE_UNSIGNED = 0x08 };

struct declarer {
    struct unit *unit;
    LLVMDIBuilderRef builder;
    LLVMValueRef slot, place; /* records go before `place` */
    LLVMMetadataRef id_type;
    struct map done; /* the scopes, each with its place of inlining, as a location on line 0 */
};

static void declare(struct declarer *declarer, LLVMMetadataRef description, LLVMMetadataRef location,
                    uint64_t *operations, unsigned count)
{
    LLVMDIBuilderInsertDeclareRecordBefore(
        declarer->builder, declarer->slot, description,
        LLVMDIBuilderCreateExpression(declarer->builder, operations, count), location, declarer->place);
}

static void declare_variable(struct declarer *declarer, const struct variable *variable,
                             LLVMMetadataRef location)
{
    const uint64_t start[] = {DW_OP_DEREF, DW_OP_PLUS_UCONST, variable->word * sizeof(uint64_t), DW_OP_DEREF};
    unsigned count = COUNT_OF(start) + variable->operation_count;
    uint64_t *operations = ARENA_NEW(declarer->unit->arena, uint64_t, count);
    for (unsigned i = 0; i < count; i++)
        operations[i] = i < COUNT_OF(start) ? start[i] : variable->operations[i - COUNT_OF(start)];
    declare(declarer, bridge_copy_variable(variable->description, LLVMDILocationGetScope(location)), location,
            operations, count);
}

/* It has the name of a builtin, which no variable of the program's is likely to hide. */
static void declare_id(struct declarer *declarer, enum id_kind kind, LLVMMetadataRef location)
{
    static const char *const names[ID_KINDS] = {"get_global_id", "get_local_id", "get_group_id"};
    LLVMMetadataRef id = LLVMDIBuilderCreateAutoVariable(declarer->builder, LLVMDILocationGetScope(location),
                                                         names[kind], strlen(names[kind]), NULL, 0,
                                                         declarer->id_type, false, LLVMDIFlagZero, 0);
    declare(declarer, id, location, (uint64_t[]){DW_OP_DEREF, DW_OP_PLUS_UCONST, kind * sizeof(uint64_t[3])},
            3);
}

static void declare_scope(struct declarer *declarer, LLVMMetadataRef scope, LLVMMetadataRef call)
{
    const struct directory *directory = declarer->unit->directory;
    LLVMMetadataRef location = LLVMDIBuilderCreateDebugLocation(declarer->unit->context, 0, 0, scope, call);
    if (!map_add(&declarer->done, location))
        return;
    LLVMMetadataRef original = map_get(&directory->originals, scope), parent = bridge_enclosing_scope(scope);
    const struct list *variables = map_get(&directory->scope_variables, original ? original : scope);
    for (unsigned i = 0; variables && i < variables->count; i++)
        declare_variable(declarer, variables->items[i], location);
    if (!parent) { /* gdb looks no further than the innermost function */
        declare_id(declarer, GLOBAL_ID, location);
        declare_id(declarer, LOCAL_ID, location);
    }
    if (call ? !parent : parent && !original) /* a region's block would vanish if it held no variable */
        declare_id(declarer, GROUP_ID, location);
    if (parent)
        declare_scope(declarer, parent, call);
    else if (call)
        declare_scope(declarer, LLVMDILocationGetScope(call), LLVMDILocationGetInlinedAt(call));
}

static void build_setting(struct declarer *declarer, LLVMValueRef marker, LLVMMetadataRef location)
{
    LLVMBuilderRef builder = declarer->unit->builder;
    LLVMPositionBuilderBefore(builder, marker);
    LLVMSetCurrentDebugLocation2(builder, location);
    LLVMSetVolatile(LLVMBuildStore(builder, LLVMGetOperand(marker, 0), declarer->slot), true);
}

static void lower_line(struct declarer *declarer, LLVMValueRef marker)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(marker);
    unsigned line = ir_constant_operand(marker, 1);
    build_setting(declarer, marker, NULL);
    if (location && line) {
        LLVMMetadataRef scope = LLVMDILocationGetScope(location), call = LLVMDILocationGetInlinedAt(location);
        build_setting(declarer, marker,
                      LLVMDIBuilderCreateDebugLocation(declarer->unit->context, line, 0, scope, call));
    }
    LLVMInstructionEraseFromParent(marker);
}

/* Each block comes after those that dominate it. */
static void order_blocks(struct unit *unit)
{
    struct block_facts *order =
        ARENA_NEW(unit->arena, struct block_facts, LLVMCountBasicBlocks(unit->kernel));
    for (unsigned i = 1, count = bridge_describe_blocks(unit->kernel, order); i < count; i++)
        LLVMMoveBasicBlockAfter(order[i].block, order[i - 1].block);
}

/* A breakpoint on the kernel's name belongs at each work-item's first line. LLVM ends the prologue much
 * earlier, at the first instruction that does anything, but gdb disregards that on line 0, and goes from the
 * setting of the frame pointer on to the next line. The parameters go to memory by hand, as a spill would
 * have no line. */
static void extend_prologue(struct unit *unit)
{
    LLVMBuilderRef builder = unit->builder;
    function_set_text(unit->kernel, "frame-pointer", "all");
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++) {
        LLVMValueRef parameter = LLVMGetParam(unit->kernel, i);
        LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(unit->kernel)));
        LLVMValueRef place = LLVMBuildAlloca(builder, LLVMTypeOf(parameter), "");
        LLVMValueRef store = LLVMBuildStore(builder, LLVMConstNull(LLVMTypeOf(parameter)), place);
        LLVMReplaceAllUsesWith(parameter, ir_read_variable(builder, place));
        LLVMSetOperand(store, 0, parameter);
        LLVMInstructionSetDebugLoc(store, LLVMDIBuilderCreateDebugLocation(
                                              unit->context, 0, 0, LLVMGetSubprogram(unit->kernel), NULL));
    }
}

static LLVMMetadataRef make_id_type(LLVMDIBuilderRef builder)
{
    LLVMMetadataRef word = LLVMDIBuilderCreateBasicType(builder, "size_t", strlen("size_t"), 64,
                                                        DW_ATE_UNSIGNED, LLVMDIFlagZero);
    LLVMMetadataRef range = LLVMDIBuilderGetOrCreateSubrange(builder, 0, 3);
    return LLVMDIBuilderCreateArrayType(builder, (uint64_t)3 * 64, 0, word, &range, 1);
}

bool declare_variables(struct unit *unit)
{
    if (!unit->directory)
        return true;
    order_blocks(unit);
    struct declarer declarer = {unit, LLVMCreateDIBuilder(unit->module), .done.arena = unit->arena};
    declarer.place = LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(unit->kernel));
    declarer.id_type = make_id_type(declarer.builder);
    LLVMPositionBuilderBefore(unit->builder, declarer.place);
    declarer.slot = ir_build_variable(unit->builder, LLVMPointerTypeInContext(unit->context, SPACE_PRIVATE));
    struct list instructions = ir_instructions(unit->arena, unit->kernel);
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
        if (location)
            declare_scope(&declarer, LLVMDILocationGetScope(location), LLVMDILocationGetInlinedAt(location));
        if (ir_calls(instruction, CALL_LINE))
            lower_line(&declarer, instruction);
        else if (!source_line(instruction))
            LLVMInstructionSetDebugLoc(instruction, NULL); /* or a function would seem to start here */
    }
    if (LLVMGetSubprogram(unit->kernel))
        extend_prologue(unit);
    LLVMDisposeDIBuilder(declarer.builder);
    return true;
}
