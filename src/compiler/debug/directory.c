/* Fills the directories of a steppable kernel, and marks its lines.
 *
 *     #dbg_declare(%x)    ->  directory[word of x] = %x
 *     a new line, 12      ->  __weft_line(directory, 12)
 *
 * That keeps each variable in memory, where a debugger can also change it. But which products are fused, and
 * what else fast maths rewrites, depends on who uses a value, and groups/foresight.c cannot see into memory.
 * So a program that needs either is left alone until its meaning is settled, and a variable that has been
 * promoted by then gets a copy in memory.
 *
 * Needs: for `debug-info`, the program as it was loaded. For `directory`, settled meaning.
 * Leaves: no debug record. After `directory`, the directory is one more private array. */
#include "compiler/debug/directory.h"
#include "compiler/debug/passes.h"
#include "compiler/program/module.h"
#include "compiler/support/emit.h"
#include <string.h>

static LLVMValueRef build_directory(struct unit *unit)
{
    return ir_build_pure_call(unit->builder, CALL_DIRECTORY,
                              LLVMPointerTypeInContext(unit->context, SPACE_PRIVATE), NULL, 0);
}

static void build_entry_store(struct unit *unit, unsigned word, LLVMValueRef value)
{
    LLVMValueRef offset = ir_int64(unit->context, word * sizeof(uint64_t));
    LLVMBuildStore(unit->builder, value, ir_build_offset(unit->builder, build_directory(unit), offset));
}

/* What is built here belongs to no line. */
static void position_before(struct unit *unit, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(unit->builder, instruction);
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
}

static void position_at_start(struct unit *unit, LLVMValueRef function)
{
    LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(first))
        first = LLVMGetNextInstruction(first);
    position_before(unit, first);
}

static void show_in_scope(struct unit *unit, LLVMMetadataRef scope, struct variable *variable)
{
    struct list *shown = map_get(&unit->directory->scope_variables, scope);
    if (!shown) {
        shown = ARENA_NEW(unit->arena, struct list, 1);
        shown->arena = unit->arena;
        map_put(&unit->directory->scope_variables, scope, shown);
    }
    list_push(shown, variable);
}

static struct variable *add_variable(struct unit *unit, LLVMMetadataRef description)
{
    struct variable *variable = ARENA_NEW(unit->arena, struct variable, 1);
    *variable = (struct variable){.description = description, .word = unit->directory->word_count++};
    map_put(&unit->directory->variables, description, variable);
    return variable;
}

/* Where a promoted variable can be seen from here on. Null if the compiler has dropped its value. */
static LLVMValueRef build_copy(struct unit *unit, struct variable *variable,
                               const struct variable_record *record)
{
    uint64_t size = bridge_variable_bytes(record->variable);
    if (!record->value ||
        record->offset + LLVMStoreSizeOfType(unit->layout, LLVMTypeOf(record->value)) > size)
        return LLVMConstNull(LLVMPointerTypeInContext(unit->context, SPACE_PRIVATE));
    if (!variable->copy)
        variable->copy =
            ir_build_variable(unit->builder, LLVMArrayType2(LLVMInt8TypeInContext(unit->context), size));
    LLVMValueRef part =
        ir_build_offset(unit->builder, variable->copy, ir_int64(unit->context, record->offset));
    LLVMSetAlignment(LLVMBuildStore(unit->builder, record->value, part), 1);
    return variable->copy;
}

static void enter_variable(void *data, const struct variable_record *record)
{
    struct unit *unit = data;
    struct variable *variable = map_get(&unit->directory->variables, record->variable);
    if (!variable) {
        variable = add_variable(unit, record->variable);
        show_in_scope(unit, LLVMDIVariableGetScope(record->variable), variable);
    }
    position_before(unit, record->before);
    if (!record->is_address || !record->value) {
        build_entry_store(unit, variable->word, build_copy(unit, variable, record));
        return;
    }
    /* A variable is in scope before its declaration is reached. */
    if (!unit->directory->is_late && LLVMIsAAllocaInst(record->value))
        position_at_start(unit, LLVMGetBasicBlockParent(LLVMGetInstructionParent(record->before)));
    variable->operations = record->operations;
    variable->operation_count = record->operation_count;
    build_entry_store(unit, variable->word, record->value);
}

struct global_finder {
    struct unit *unit;
    LLVMMetadataRef subprogram, kernel_subprogram;
    struct map seen;
};

/* Variables in local memory and at program scope lie where the launch says, so DWARF cannot have them as
 * globals. They are shown in the functions that name them, and in the kernel. */
static void enter_global(void *data, LLVMValueRef global)
{
    struct global_finder *finder = data;
    struct unit *unit = finder->unit;
    LLVMMetadataRef description = bridge_global_description(global);
    if (!description || !map_add(&finder->seen, global))
        return;
    struct variable *variable = map_get(&unit->directory->variables, description);
    if (!variable) {
        variable = add_variable(unit, description);
        position_at_start(unit, unit->kernel);
        build_entry_store(unit, variable->word, global);
        if (finder->kernel_subprogram)
            show_in_scope(unit, finder->kernel_subprogram, variable);
    }
    if (finder->subprogram != finder->kernel_subprogram)
        show_in_scope(unit, finder->subprogram, variable);
}

static void enter_globals(struct unit *unit, LLVMValueRef function, LLVMMetadataRef kernel_subprogram)
{
    struct global_finder finder = {
        unit, LLVMGetSubprogram(function), kernel_subprogram, {.arena = unit->arena}};
    struct list instructions = ir_instructions(unit->arena, function);
    for (unsigned i = 0; i < instructions.count; i++)
        for (int k = 0; k < LLVMGetNumOperands(instructions.items[i]); k++)
            visit_globals(LLVMGetOperand(instructions.items[i], k), enter_global, &finder);
}

/* The call itself has line 0, since so does the loop that runs it lane by lane. */
static void build_line(struct unit *unit, LLVMValueRef before, LLVMMetadataRef location, unsigned line)
{
    position_before(unit, before);
    LLVMValueRef arguments[] = {build_directory(unit), ir_int32(unit->context, line)};
    LLVMValueRef call = ir_build_call(unit->builder, CALL_LINE, LLVMVoidTypeInContext(unit->context),
                                      arguments, COUNT_OF(arguments));
    ir_add_attribute(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, "nounwind", 0);
    if (location)
        LLVMInstructionSetDebugLoc(
            call, LLVMDIBuilderCreateDebugLocation(unit->context, 0, 0, LLVMDILocationGetScope(location),
                                                   LLVMDILocationGetInlinedAt(location)));
}

static void mark_lines(struct unit *unit, LLVMValueRef function)
{
    FOR_EACH_BLOCK(block, function) {
        unsigned marked = 0;
        FOR_EACH_INSTRUCTION(instruction, block) {
            unsigned line = source_line(instruction);
            if (!line || line == marked || LLVMIsAPHINode(instruction) || LLVMIsAAllocaInst(instruction) ||
                ir_calls_prefix(instruction, "llvm.lifetime."))
                continue;
            build_line(unit, instruction, LLVMInstructionGetDebugLoc(instruction), line);
            marked = line;
        }
    }
}

static bool has_fast_math(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION(function, module)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(instruction, block)
                if (LLVMCanValueUseFastMathFlags(instruction) && LLVMGetFastMathFlags(instruction))
                    return true;
    return false;
}

/* A backtrace is to show the source's names, and the kernel once. Returns its subprogram, if it has one. */
static LLVMMetadataRef name_frames(struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module) {
        LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
        if (subprogram) /* gdb cannot demangle address spaces */
            bridge_forget_linkage_name(subprogram);
        if (subprogram && has_prefix(ir_name(function), BODY_PREFIX))
            bridge_rename_subprogram(subprogram, ir_name(function) + strlen(BODY_PREFIX));
    }
    const char *name = info_at(unit->request->program, unit->info->name);
    LLVMValueRef body = LLVMGetNamedFunction(unit->module, job_format(unit->job, BODY_PREFIX "%s", name));
    if (body)
        bridge_strip_debug_info(unit->kernel);
    return LLVMGetSubprogram(body ? body : unit->kernel);
}

static void expose_function(struct unit *unit, LLVMValueRef function)
{
    bridge_take_records(function, enter_variable, unit);
    mark_lines(unit, function);
}

static bool may_wait_for_lanes(const struct unit *unit)
{
    FOR_EACH_FUNCTION(function, unit->module)
        if (LLVMIsDeclaration(function) && strstr(ir_name(function), "sub_group_"))
            return unit->info->flags & KERNEL_WATCHES;
    return false;
}

bool prepare_debug_info(struct unit *unit)
{
    if (!unit_has_debug_info(unit))
        return true;
    LLVMMetadataRef kernel_subprogram = name_frames(unit);
    bridge_forget_variables(unit->module);
    if (kernel_is_steppable(unit->info)) {
        const struct map empty = {.arena = unit->arena};
        unit->directory = ARENA_NEW(unit->arena, struct directory, 1);
        *unit->directory = (struct directory){ID_WORDS, empty, empty, empty,
                                              has_fast_math(unit->module) || may_wait_for_lanes(unit)};
    }
    FOR_EACH_FUNCTION(function, unit->module) {
        if (LLVMIsDeclaration(function) || !LLVMGetSubprogram(function))
            continue;
        if (!unit->directory) {
            bridge_take_records(function, NULL, NULL);
            continue;
        }
        bridge_drop_address_classes(function);
        bridge_mend_captures(function);
        enter_globals(unit, function, kernel_subprogram);
        if (!unit->directory->is_late)
            expose_function(unit, function);
    }
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    return true;
}

bool finish_directory(struct unit *unit)
{
    static const char *const ids[ID_KINDS] = {CALL_GLOBAL_ID, CALL_LOCAL_ID, CALL_GROUP_ID};
    if (!unit->directory)
        return true;
    if (unit->directory->is_late)
        expose_function(unit, unit->kernel);
    /* Another work-item has run since. */
    struct list instructions = ir_instructions(unit->arena, unit->kernel);
    for (unsigned i = 0; i < instructions.count; i++)
        if (ir_calls(instructions.items[i], CALL_BARRIER))
            build_line(unit, LLVMGetNextInstruction(instructions.items[i]), NULL, 0);

    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context);
    position_before(unit, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(unit->kernel)));
    LLVMValueRef directory =
        ir_build_variable(unit->builder, LLVMArrayType2(word, unit->directory->word_count));
    LLVMBuildMemSet(unit->builder, directory, LLVMConstNull(LLVMInt8TypeInContext(unit->context)),
                    ir_int64(unit->context, ir_variable_size(unit->layout, directory)), sizeof(uint64_t));
    for (unsigned i = 0; i < ID_WORDS; i++)
        build_entry_store(unit, i,
                          ir_build_pure_call(unit->builder, ids[i / 3], word,
                                             &(LLVMValueRef){ir_int32(unit->context, i % 3)}, 1));
    LLVMValueRef stand_in = LLVMGetNamedFunction(unit->module, CALL_DIRECTORY);
    while (LLVMGetFirstUse(stand_in))
        ir_replace(LLVMGetUser(LLVMGetFirstUse(stand_in)), directory);
    return true;
}
