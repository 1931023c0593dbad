/* Gives each variable a record with its name and size, and hides its address from LLVM, which would delete an
 * access that it can see to lie outside.
 *
 *     %p = getelementptr %array, 9     becomes     %marked = __weft_check_object(%array, @record, size,
 * space) %p = getelementptr %marked, 9
 *
 * A private variable needs that only until all its accesses are known to lie inside it. Then it can be
 * promoted, and the pointers that it holds keep their objects.
 *
 * Needs: `check-objects` runs before variables are placed, and `check-promote` once all is inlined.
 * Leaves: no access of the program to a variable but through its mark, or one that is sure to be in bounds.
 */
#include "compiler/check/objects.h"
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/module.h"
#include "compiler/check/passes.h"
#include "compiler/check/report.h"
#include "compiler/program/module.h"
#include "compiler/program/variables.h"
#include <stdio.h>
#include <string.h>

enum { MAX_ROUNDS = 8 }; /* each follows one more pointer through memory */

LLVMValueRef add_object_record(struct unit *unit, const struct check_object *object)
{
    return check_add_record(
        unit, LLVMConstStringInContext2(unit->context, (const char *)object, sizeof *object, true), "object");
}

static bool fits(int64_t offset, uint64_t bytes, uint64_t size)
{
    return (uint64_t)offset <= size && bytes <= size - offset;
}

/* Whether every use of `pointer`, which lies at `offset` in `size` bytes, is an aligned access inside them.
 */
static bool is_safe(const struct unit *unit, LLVMValueRef pointer, int64_t offset, uint64_t size)
{
    FOR_EACH_USE(use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_safe_use = ir_calls_prefix(user, "llvm.lifetime.");
        if (LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer)) {
            is_safe_use = fits(offset, LLVMStoreSizeOfType(unit->layout, ir_access_type(user)), size) &&
                          offset % LLVMGetAlignment(user) == 0;
        } else if (LLVMIsAMemIntrinsic(user) && LLVMIsAConstantInt(LLVMGetOperand(user, 2))) {
            is_safe_use = fits(offset, LLVMConstIntGetZExtValue(LLVMGetOperand(user, 2)), size);
        } else if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user)) {
            LLVMValueRef indices[LLVMGetNumOperands(user)];
            int64_t scales[LLVMGetNumOperands(user)];
            unsigned count = 0;
            uint64_t step =
                LLVMIsAGetElementPtrInst(user) ? bridge_split_offset(user, indices, scales, &count) : 0;
            is_safe_use = !count && is_safe(unit, user, (int64_t)(offset + step), size);
        }
        if (!is_safe_use)
            return false;
    }
    return true;
}

/* Clang names a kernel's variable KERNEL.NAME and a parameter's copy NAME.addr, and numbers equal names. */
static const char *source_name(struct unit *unit, LLVMValueRef variable)
{
    const char *name = ir_name(variable);
    if (has_prefix(name, "_Z")) {
        char *demangled = bridge_demangle(name);
        name = job_format(unit->job, "%s", strrchr(demangled, ':') ? strrchr(demangled, ':') + 1 : demangled);
        LLVMDisposeMessage(demangled);
    }
    if (has_prefix(name, "__const."))
        name += strlen("__const.");
    const char *dot = strchr(name, '.');
    if (LLVMIsAGlobalVariable(variable) && dot && (dot[1] < '0' || dot[1] > '9'))
        name = dot + 1;
    return job_format(unit->job, "%.*s", (int)strcspn(name, "."), name);
}

static struct check_object describe_variable(struct unit *unit, LLVMValueRef variable, uint64_t size,
                                             uint64_t origin)
{
    static const char *const spaces[] = {"private", "global", "constant", "local"};
    unsigned space = ir_pointer_space(variable) % COUNT_OF(spaces);
    struct check_object object = {.size = size, .origin = origin, .space = space, .is_variable = true};
    const char *name = source_name(unit, variable);
    if (*name)
        (void)snprintf(object.name, sizeof object.name, "%s variable '%.64s'", spaces[space], name);
    else
        (void)snprintf(object.name, sizeof object.name, "a %s variable", spaces[space]);
    return object;
}

LLVMValueRef add_variable_record(struct unit *unit, LLVMValueRef variable, uint64_t size, uint64_t origin)
{
    struct check_object object = describe_variable(unit, variable, size, origin);
    return add_object_record(unit, &object);
}

static LLVMValueRef build_mark(struct unit *unit, LLVMValueRef variable, LLVMValueRef record, uint64_t size)
{
    unsigned space = ir_pointer_space(variable);
    LLVMValueRef arguments[] = {variable, record, ir_int64(unit->context, size)};
    return ir_build_pure_call(unit->builder, job_format(unit->job, CALL_CHECK_OBJECT "p%u", space),
                              LLVMTypeOf(variable), arguments, COUNT_OF(arguments));
}

static void position_after_allocas(struct unit *unit, LLVMValueRef instruction)
{
    while (LLVMIsAAllocaInst(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    check_position(unit, instruction);
}

static LLVMValueRef first_instruction(LLVMValueRef function)
{
    return LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
}

static struct list list_users(struct unit *unit, LLVMValueRef variable)
{
    struct list users = {.arena = unit->arena};
    FOR_EACH_USE(use, variable)
        if (LLVMIsAInstruction(LLVMGetUser(use)) && !ir_calls_prefix(LLVMGetUser(use), "llvm.lifetime."))
            list_push(&users, LLVMGetUser(use));
    return users;
}

static void replace_operand(LLVMValueRef user, LLVMValueRef old, LLVMValueRef replacement)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (LLVMGetOperand(user, i) == old)
            LLVMSetOperand(user, i, replacement);
}

static void mark_global(struct unit *unit, LLVMValueRef variable, const struct placed_variable *placed)
{
    bridge_expand_constant_users(variable);
    struct list users = list_users(unit, variable);
    if (!users.count)
        return;
    uint64_t size = variable_size(variable);
    LLVMValueRef record = add_variable_record(unit, variable, size, placed ? placed->offset : 0);
    struct map marks = {.arena = unit->arena};
    for (LLVMValueRef user = list_pop(&users); user; user = list_pop(&users)) {
        LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
        if (!map_get(&marks, function)) {
            position_after_allocas(unit, first_instruction(function));
            map_put(&marks, function, build_mark(unit, variable, record, size));
        }
        replace_operand(user, variable, map_get(&marks, function));
    }
}

static void mark_private(struct unit *unit, LLVMValueRef variable, uint64_t size, LLVMValueRef start)
{
    if (is_safe(unit, variable, 0, size))
        return;
    struct list users = list_users(unit, variable);
    position_after_allocas(unit, start);
    LLVMValueRef mark = build_mark(unit, variable, add_variable_record(unit, variable, size, 0), size);
    for (LLVMValueRef user = list_pop(&users); user; user = list_pop(&users))
        replace_operand(user, variable, mark);
}

static void mark_privates(struct unit *unit, LLVMValueRef function)
{
    struct list instructions = ir_instructions(unit->arena, function);
    for (LLVMValueRef variable = list_pop(&instructions); variable; variable = list_pop(&instructions))
        if (LLVMIsAAllocaInst(variable) && LLVMIsAConstantInt(LLVMGetOperand(variable, 0)))
            mark_private(unit, variable, ir_variable_size(unit->layout, variable), variable);
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMAttributeRef copied = parameter_attribute(function, i, "byval");
        if (copied)
            mark_private(unit, LLVMGetParam(function, i),
                         LLVMABISizeOfType(unit->layout, LLVMGetTypeAttributeValue(copied)),
                         first_instruction(function));
    }
}

static void list_pointers(LLVMValueRef value, struct list *pointers)
{
    if (ir_is_pointer(LLVMTypeOf(value)))
        list_push(pointers, value);
    else if (LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value) || LLVMIsAConstantExpr(value))
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            list_pointers(LLVMGetOperand(value, i), pointers);
}

/* No kernel stores the pointers that initializers hold, so the driver hears of them first. */
static void note_initial_pointers(struct unit *unit, const struct variable_layout *layout)
{
    struct list pointers = {.arena = unit->arena};
    for (unsigned i = 0; i < layout->places.count; i++) {
        const struct placed_variable *placed = layout->places.items[i];
        list_pointers(LLVMGetInitializer(placed->variable), &pointers);
    }
    struct initial_pointer *table = ARENA_NEW(unit->arena, struct initial_pointer, pointers.count);
    unsigned count = 0;
    for (LLVMValueRef pointer = list_pop(&pointers); pointer; pointer = list_pop(&pointers)) {
        int64_t offset = 0;
        LLVMValueRef variable = bridge_strip_offsets(unit->module, pointer, &offset);
        const struct placed_variable *placed = map_get(&layout->place_of, variable);
        if (placed)
            table[count++] = (struct initial_pointer){
                offset, describe_variable(unit, variable, variable_size(variable), placed->offset)};
    }
    if (!count)
        return;
    LLVMValueRef bytes =
        LLVMConstStringInContext2(unit->context, (const char *)table, count * sizeof *table, true);
    position_after_allocas(unit, first_instruction(unit->kernel));
    CHECK_CALL(unit, "__weft_check_initial_pointers", NULL, check_add_record(unit, bytes, "pointers"),
               ir_int32(unit->context, count));
}

bool mark_objects(struct unit *unit)
{
    struct variable_layout layout = lay_out_program_data(unit->arena, unit->module);
    struct list variables = {.arena = unit->arena};
    FOR_EACH_GLOBAL(variable, unit->module)
        if (!LLVMIsDeclaration(variable))
            list_push(&variables, variable);
    for (unsigned i = 0; i < variables.count; i++)
        mark_global(unit, variables.items[i], map_get(&layout.place_of, variables.items[i]));
    FOR_EACH_FUNCTION(function, unit->module)
        if (!LLVMIsDeclaration(function))
            mark_privates(unit, function);
    note_initial_pointers(unit, &layout);
    return true;
}

static bool drop_needless_marks(struct unit *unit)
{
    bool has_dropped = false;
    FOR_EACH_BLOCK(block, unit->kernel)
        FOR_EACH_INSTRUCTION(mark, block)
            if (ir_calls(mark, CALL_CHECK_OBJECT "p0") &&
                is_safe(unit, mark, 0, LLVMConstIntGetZExtValue(LLVMGetOperand(mark, 2)))) {
                ir_replace(mark, LLVMGetOperand(mark, 0));
                has_dropped = true;
            }
    return has_dropped;
}

bool promote_safe_variables(struct unit *unit)
{
    drop_needless_marks(unit);
    unsigned round = 0;
    do {
        if (!unit_run_function_passes(unit, unit->kernel, "unreachableblockelim,sroa<preserve-cfg>"))
            return false;
    } while (++round < MAX_ROUNDS && drop_needless_marks(unit));
    return true;
}
