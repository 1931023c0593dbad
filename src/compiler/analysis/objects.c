/* Follows offsets, casts and choices back to the roots, and nothing else: LLVM's own search also passes
 * through masks and calls, after which a pointer is no longer its root plus an offset. */
#include "compiler/analysis/objects.h"
#include "abi/image.h"
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/module.h"
#include "compiler/unit/kept.h"
#include <sys/param.h>

static const struct object UNKNOWN = {
    .kind = OBJECT_UNKNOWN, .bound = UINT64_MAX, .may_overlap = true, .is_watched = true};

static bool has_bit(uint64_t bits, unsigned index)
{
    return index < 64 && bits >> index & 1;
}

static struct object argument_object(const struct unit *unit, enum object_kind kind, LLVMValueRef root,
                                     unsigned index)
{
    const struct launch_facts *facts = &unit->plan->facts;
    bool is_image = kind == OBJECT_PIXELS;
    return (struct object){
        .kind = kind,
        .root = root,
        .id = index,
        .bound = MIN(facts->is_narrow ? NARROW_LAUNCH_LIMIT : UINT64_MAX,
                     is_image ? UINT64_MAX : small_buffer_bytes(facts->small_buffers, index)),
        .is_padded = facts->is_padded,
        .may_overlap = is_image || !has_bit(facts->distinct_arguments, index),
        .is_watched = !is_image && !has_bit(facts->unwatched_arguments, index),
        .is_read_only = ir_pointer_space(root) == SPACE_CONSTANT,
    };
}

/* For a pointer that is loaded: only the driver's own are known. Those in the application's structs are not.
 */
static struct object loaded_object(const struct unit *unit, LLVMValueRef load)
{
    int64_t offset;
    if (!ir_calls(bridge_strip_offsets(unit->module, LLVMGetOperand(load, 0), &offset), CALL_LAUNCH))
        return UNKNOWN;
    if (offset == offsetof(struct launch, program_data))
        return (struct object){OBJECT_PROGRAM_DATA, load, .bound = unit->request->program->data_size,
                               .may_overlap = true};
    const struct argument_info *arguments = info_at(unit->request->program, unit->info->arguments);
    for (unsigned i = 0; i < unit->info->argument_count; i++)
        if (arguments[i].kind == ARGUMENT_IMAGE &&
            arguments[i].offset + offsetof(struct image_descriptor, data) == (size_t)offset)
            return argument_object(unit, OBJECT_PIXELS, load, i);
    return UNKNOWN;
}

struct object object_at(const struct unit *unit, LLVMValueRef pointer)
{
    if (ir_calls_prefix(pointer, CALL_BUFFER))
        return argument_object(unit, OBJECT_BUFFER, pointer, ir_constant_operand(pointer, 0));
    if (ir_calls(pointer, CALL_LOCAL_MEMORY))
        return (struct object){OBJECT_LOCAL, pointer, ir_constant_operand(pointer, 0), NARROW_LAUNCH_LIMIT,
                               .is_padded = true};
    if (ir_calls(pointer, CALL_GROUP_SCRATCH))
        return (struct object){OBJECT_SCRATCH, pointer, .bound = NARROW_LAUNCH_LIMIT};
    if (ir_calls(pointer, CALL_LAUNCH))
        return (struct object){OBJECT_RECORD, pointer, .bound = unit->info->record_size,
                               .is_read_only = true};
    if (LLVMIsAGlobalVariable(pointer) && LLVMIsGlobalConstant(pointer) && !LLVMIsDeclaration(pointer))
        return (struct object){OBJECT_TABLE, pointer,
                               .bound = LLVMABISizeOfType(unit->layout, LLVMGlobalGetValueType(pointer)),
                               .is_read_only = true};
    if (LLVMIsAAllocaInst(pointer))
        return (struct object){OBJECT_PRIVATE, pointer, .bound = ir_variable_size(unit->layout, pointer)};
    if (LLVMIsAArgument(pointer) && has_fact(pointer, FACT_PRIVATE))
        return (struct object){OBJECT_PRIVATE, pointer, .bound = UINT64_MAX,
                               .may_overlap = !has_fact(pointer, FACT_DISTINCT)};
    return LLVMIsALoadInst(pointer) ? loaded_object(unit, pointer) : UNKNOWN;
}

static LLVMValueRef strip_steps(const struct unit *unit, LLVMValueRef pointer, bool *has_offset)
{
    for (; LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer);
         pointer = LLVMGetOperand(pointer, 0))
        *has_offset |= LLVMIsAGetElementPtrInst(pointer) != NULL;
    int64_t offset = 0;
    if (LLVMIsAConstantExpr(pointer))
        pointer = bridge_strip_offsets(unit->module, pointer, &offset);
    *has_offset |= offset != 0;
    return pointer;
}

static bool is_choice(LLVMValueRef pointer)
{
    return LLVMIsAPHINode(pointer) || LLVMIsASelectInst(pointer);
}

static struct list find_roots(const struct unit *unit, LLVMValueRef pointer, bool *has_offset)
{
    struct list roots = {.arena = unit->arena};
    struct list pending = roots;
    struct map seen = {.arena = unit->arena};
    for (; pointer; pointer = list_pop(&pending)) {
        pointer = strip_steps(unit, pointer, has_offset);
        if (!map_add(&seen, pointer))
            continue;
        if (!is_choice(pointer))
            list_push(&roots, pointer);
        for (int i = LLVMIsASelectInst(pointer) ? 1 : 0;
             is_choice(pointer) && i < LLVMGetNumOperands(pointer); i++)
            list_push(&pending, LLVMGetOperand(pointer, i));
    }
    return roots;
}

static void push_object(struct list *objects, struct object object)
{
    struct object *copy = ARENA_NEW(objects->arena, struct object, 1);
    *copy = object;
    list_push(objects, copy);
}

struct list objects_of(const struct unit *unit, LLVMValueRef pointer, bool *has_offset)
{
    struct list roots = find_roots(unit, pointer, has_offset ? has_offset : &(bool){false});
    struct list objects = {.arena = unit->arena};
    for (unsigned i = 0; i < roots.count; i++)
        push_object(&objects, object_at(unit, roots.items[i]));
    return objects;
}

struct object object_of(const struct unit *unit, LLVMValueRef pointer)
{
    bool has_offset = false;
    if (!pointer)
        return UNKNOWN;
    pointer = strip_steps(unit, pointer, &has_offset);
    if (!is_choice(pointer))
        return object_at(unit, pointer);
    struct list roots = find_roots(unit, pointer, &has_offset);
    return roots.count == 1 ? object_at(unit, roots.items[0]) : UNKNOWN;
}

/* A callee's parameters and variables are left out: its caller accounts for the one, and cannot see the
 * other. */
static void add_roots(const struct unit *unit, struct list *objects, LLVMValueRef pointer, bool is_in_callee)
{
    struct list roots = find_roots(unit, pointer, &(bool){false});
    for (unsigned i = 0; i < roots.count; i++)
        if (!is_in_callee || !(LLVMIsAArgument(roots.items[i]) || LLVMIsAAllocaInst(roots.items[i])))
            push_object(objects, object_at(unit, roots.items[i]));
}

static void add_reached(const struct unit *unit, struct list *objects, LLVMValueRef instruction,
                        bool is_in_callee)
{
    if (ir_access_pointer(instruction))
        add_roots(unit, objects, ir_access_pointer(instruction), is_in_callee);
    if (!LLVMIsACallInst(instruction) || ir_calls_prefix(instruction, "llvm.prefetch") ||
        !(bridge_reads_memory(instruction) || bridge_has_side_effects(instruction)))
        return;
    for (unsigned i = 0; i < LLVMGetNumArgOperands(instruction); i++)
        if (ir_is_pointer(LLVMTypeOf(LLVMGetOperand(instruction, i))))
            add_roots(unit, objects, LLVMGetOperand(instruction, i), is_in_callee);
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
    if (!callee || is_kept(callee)) {
        if (!callee || !has_fact(callee, FACT_CONTAINED))
            push_object(objects, UNKNOWN);
        return;
    }
    FOR_EACH_BLOCK(block, callee)
        FOR_EACH_INSTRUCTION(inner, block)
            add_reached(unit, objects, inner, true);
}

struct list objects_reached(const struct unit *unit, LLVMValueRef instruction)
{
    struct list objects = {.arena = unit->arena};
    add_reached(unit, &objects, instruction, false);
    return objects;
}

bool objects_may_overlap(const struct object *a, const struct object *b)
{
    if (a->kind == OBJECT_UNKNOWN || b->kind == OBJECT_UNKNOWN || (a->may_overlap && b->may_overlap))
        return true;
    bool is_named_by_root = a->kind == OBJECT_PRIVATE || a->kind == OBJECT_TABLE;
    return a->kind == b->kind && (is_named_by_root ? a->root == b->root : a->id == b->id);
}

bool overlaps_any(const struct object *object, const struct list *others)
{
    for (unsigned i = 0; i < others->count; i++)
        if (objects_may_overlap(object, others->items[i]))
            return true;
    return false;
}
