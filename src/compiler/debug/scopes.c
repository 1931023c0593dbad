/* Fits the source's scopes to the functions that are emitted. Until then, no function that a pass makes has a
 * subprogram, so instructions may move between them with their locations.
 *
 * Leaves: after `own-scopes`, each version of a steppable kernel's region in a lexical block of its own. gdb
 * puts a line's breakpoint only once into a block, and several regions may have a copy of the line. After
 * `subprograms`, each function with locations has a subprogram, which they all lie in. */
#include "compiler/debug/directory.h"
#include "compiler/debug/passes.h"
#include "compiler/unit/plan.h"

struct mover {
    struct unit *unit;
    LLVMMetadataRef subprogram, replacement;
    struct map copies; /* of lexical blocks, and of places of inlining */
};

static LLVMMetadataRef move_scope(struct mover *mover, LLVMMetadataRef scope)
{
    LLVMMetadataRef copy = scope == mover->subprogram ? mover->replacement : map_get(&mover->copies, scope);
    if (copy)
        return copy;
    copy = bridge_copy_scope(scope, move_scope(mover, bridge_enclosing_scope(scope)));
    map_put(&mover->copies, scope, copy);
    if (mover->unit->directory)
        map_put(&mover->unit->directory->originals, copy, scope);
    return copy;
}

static LLVMMetadataRef move_location(struct mover *mover, LLVMMetadataRef location, bool is_call)
{
    LLVMMetadataRef copy = is_call ? map_get(&mover->copies, location) : NULL;
    if (copy)
        return copy;
    LLVMMetadataRef scope = LLVMDILocationGetScope(location), call = LLVMDILocationGetInlinedAt(location);
    if (call)
        call = move_location(mover, call, true);
    else
        scope = move_scope(mover, scope);
    if (!is_call)
        return LLVMDIBuilderCreateDebugLocation(mover->unit->context, LLVMDILocationGetLine(location),
                                                LLVMDILocationGetColumn(location), scope, call);
    copy = bridge_copy_location(location, scope, call);
    map_put(&mover->copies, location, copy);
    return copy;
}

/* A location in another subprogram is one that a builder has carried along, and is dropped. */
static void move_locations(struct unit *unit, LLVMValueRef function, LLVMMetadataRef subprogram,
                           LLVMMetadataRef replacement)
{
    struct mover mover = {unit, subprogram, replacement, {.arena = unit->arena}};
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block) {
            LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
            if (location && bridge_outermost_subprogram(location) != subprogram)
                LLVMInstructionSetDebugLoc(instruction, NULL);
            else if (location && replacement != subprogram)
                LLVMInstructionSetDebugLoc(instruction, move_location(&mover, location, false));
        }
}

/* The one that most of a function's locations lie in, by Boyer and Moore's vote, or NULL. */
static LLVMMetadataRef find_subprogram(LLVMValueRef function)
{
    LLVMMetadataRef leader = NULL;
    size_t lead = 0;
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block) {
            LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
            if (!location)
                continue;
            if (!lead)
                leader = bridge_outermost_subprogram(location);
            lead += leader == bridge_outermost_subprogram(location) ? 1 : -1;
        }
    return leader;
}

static void move_to_own_block(struct unit *unit, LLVMValueRef function)
{
    LLVMMetadataRef subprogram = function ? find_subprogram(function) : NULL;
    if (!subprogram)
        return;
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(unit->module);
    LLVMMetadataRef block = LLVMDIBuilderCreateLexicalBlock(
        builder, subprogram, LLVMDIScopeGetFile(subprogram), LLVMDISubprogramGetLine(subprogram), 0);
    LLVMDisposeDIBuilder(builder);
    move_locations(unit, function, subprogram, block);
}

bool give_own_scopes(struct unit *unit, struct region *region)
{
    if (unit->directory) {
        move_to_own_block(unit, region->tile_function);
        move_to_own_block(unit, region->edge_function);
    }
    return true;
}

/* LLVM wants a location on each call between functions that have subprograms. */
static void locate_calls(struct unit *unit, LLVMValueRef function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (*ir_callee_name(instruction) && !LLVMIsDeclaration(LLVMGetCalledValue(instruction)) &&
                !LLVMInstructionGetDebugLoc(instruction))
                LLVMInstructionSetDebugLoc(
                    instruction,
                    LLVMDIBuilderCreateDebugLocation(unit->context, 0, 0, LLVMGetSubprogram(function), NULL));
}

bool attach_subprograms(struct unit *unit)
{
    if (!unit_has_debug_info(unit))
        return true;
    struct map taken = {.arena = unit->arena};
    FOR_EACH_FUNCTION(function, unit->module) {
        LLVMMetadataRef subprogram = LLVMIsDeclaration(function) ? NULL : find_subprogram(function);
        if (!subprogram && !LLVMIsDeclaration(function))
            LLVMSetSubprogram(function, NULL);
        if (!subprogram)
            continue;
        /* A function may have been compiled at several widths. */
        LLVMSetSubprogram(function,
                          map_add(&taken, subprogram) ? subprogram : bridge_copy_scope(subprogram, NULL));
        move_locations(unit, function, subprogram, LLVMGetSubprogram(function));
        locate_calls(unit, function);
    }
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    return true;
}
