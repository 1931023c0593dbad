#include "compiler/groups/frame.h"
#include "compiler/bridge/edit.h"
#include "compiler/bridge/module.h"
#include <sys/param.h>

enum {
    MAX_STACK_STORAGE = 64 << 10,
    GROUP_SCRATCH_PER_ITEM = 16,
    GROUP_SCRATCH_EXTRA = 256,
    STORAGE_ALIGNMENT = 128,
};

static LLVMValueRef build_array(struct unit *unit, LLVMTypeRef element, uint64_t count)
{
    LLVMValueRef array = ir_build_variable(unit->builder, LLVMArrayType2(element, count));
    LLVMSetAlignment(array, STORAGE_ALIGNMENT);
    return array;
}

static LLVMValueRef build_pointer_field(struct unit *unit, LLVMValueRef record, size_t offset,
                                        LLVMTypeRef type)
{
    LLVMValueRef field = ir_build_offset(unit->builder, record, ir_int64(unit->context, offset));
    return ir_mark_invariant(LLVMBuildLoad2(unit->builder, type, field, ""));
}

static LLVMValueRef build_worker_field(struct unit *unit, size_t offset, enum address_space space)
{
    return build_pointer_field(unit, LLVMGetParam(unit->kernel, 1), offset,
                               LLVMPointerTypeInContext(unit->context, space));
}

static bool fits_stack(const struct unit *unit, const struct storage *storage, uint64_t slots)
{
    return storage->is_per_item && slots && storage->alignment <= STORAGE_ALIGNMENT &&
           LLVMABISizeOfType(unit->layout, storage->type) * slots <= MAX_STACK_STORAGE;
}

/* With a variable for each, LLVM would keep a pointer into each as it goes from tile to tile. */
static void place_scalars_together(struct unit *unit, struct frame *frame, uint64_t slots)
{
    const struct list *storages = &unit->plan->storages;
    uint64_t *offsets = ARENA_NEW(unit->arena, uint64_t, storages->count + 1);
    for (unsigned i = 0; i < storages->count; i++) {
        const struct storage *storage = storages->items[i];
        bool joins = fits_stack(unit, storage, slots) && ir_is_scalar(storage->type);
        uint64_t size = joins ? LLVMABISizeOfType(unit->layout, storage->type) * slots : 0;
        offsets[i + 1] = offsets[i] + roundup(size, CACHE_LINE);
    }
    if (!offsets[storages->count])
        return;
    LLVMValueRef block = build_array(unit, LLVMInt8TypeInContext(unit->context), offsets[storages->count]);
    for (unsigned i = 0; i < storages->count; i++)
        if (offsets[i + 1] > offsets[i])
            frame->storage[i] = ir_build_offset(unit->builder, block, ir_int64(unit->context, offsets[i]));
}

/* On the stack, LLVM can keep a small group's values in registers. The worker's memory takes the rest,
 * the most aligned first. */
static void place_item_storage(struct unit *unit, struct frame *frame)
{
    LLVMBuilderRef builder = unit->builder;
    const struct list *storages = &unit->plan->storages;
    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef slots = LLVMBuildZExt(builder, plan_build_slot_count(unit), word, "");
    LLVMValueRef memory = build_worker_field(unit, offsetof(struct worker, item_memory), SPACE_PRIVATE);
    uint64_t known_slots = LLVMIsAConstantInt(slots) ? LLVMConstIntGetZExtValue(slots) : 0;
    place_scalars_together(unit, frame, known_slots);
    for (unsigned i = 0; i < storages->count; i++) {
        const struct storage *storage = storages->items[i];
        uint64_t size = LLVMABISizeOfType(unit->layout, storage->type);
        if (frame->storage[i])
            continue;
        if (fits_stack(unit, storage, known_slots)) {
            frame->storage[i] = build_array(unit, storage->type, known_slots);
            continue;
        }
        unit->code.item_bytes = roundup(unit->code.item_bytes, storage->alignment);
        frame->storage[i] = ir_build_offset(
            builder, memory, LLVMBuildMul(builder, slots, ir_integer(word, unit->code.item_bytes), ""));
        unit->code.item_bytes += size;
    }
}

struct frame frame_create(struct unit *unit)
{
    LLVMBuilderRef builder = unit->builder;
    const struct list *storages = &unit->plan->storages;
    const uint64_t *local_size = unit->plan->facts.local_size;
    uint64_t items = local_size[0] * local_size[1] * local_size[2];
    struct frame frame = {
        .storage = ARENA_NEW(unit->arena, LLVMValueRef, storages->count),
        .shared = ARENA_NEW(unit->arena, LLVMValueRef, storages->count),
        .group_scratch =
            build_array(unit, LLVMInt8TypeInContext(unit->context),
                        (items ? items : MAX_GROUP_ITEMS) * GROUP_SCRATCH_PER_ITEM + GROUP_SCRATCH_EXTRA),
    };
    for (unsigned d = 0; d < 3; d++) {
        frame.first_group[d] = ir_build_variable(builder, LLVMInt64TypeInContext(unit->context));
        frame.extent[d] = ir_build_variable(builder, LLVMInt32TypeInContext(unit->context));
        frame.position[d] = ir_build_variable(builder, LLVMInt32TypeInContext(unit->context));
    }
    for (unsigned i = 0; i < storages->count; i++) {
        const struct storage *storage = storages->items[i];
        if (!storage->is_per_item) {
            frame.storage[i] = ir_build_variable(builder, storage->type);
            frame.shared[i] = ir_build_variable(builder, storage->type);
        }
    }
    place_item_storage(unit, &frame);
    return frame;
}

static LLVMValueRef resolve_pointer(struct unit *unit, const struct frame *frame, LLVMValueRef call)
{
    const struct argument_info *arguments = info_at(unit->request->program, unit->info->arguments);
    LLVMValueRef launch = LLVMGetParam(unit->kernel, 0);
    if (ir_calls(call, CALL_LAUNCH))
        return launch;
    if (ir_calls(call, CALL_WORKER))
        return LLVMGetParam(unit->kernel, 1);
    if (ir_calls_prefix(call, CALL_BUFFER))
        return build_pointer_field(unit, launch, arguments[ir_constant_operand(call, 0)].offset,
                                   LLVMTypeOf(call));
    if (ir_calls(call, CALL_LOCAL_MEMORY))
        return ir_build_offset(unit->builder,
                               build_worker_field(unit, offsetof(struct worker, local_memory), SPACE_LOCAL),
                               LLVMGetOperand(call, 1));
    if (ir_calls(call, CALL_GROUP_SCRATCH))
        return LLVMBuildPointerCast(unit->builder, frame->group_scratch, LLVMTypeOf(call), "");
    return ir_calls(call, CALL_STORAGE) ? frame->storage[ir_constant_operand(call, 0)] : NULL;
}

static LLVMValueRef resolve(struct unit *unit, const struct frame *frame, LLVMValueRef call)
{
    if (ir_calls(call, CALL_ITEM) || ir_calls(call, CALL_ITEM_COUNT))
        return ir_integer(LLVMTypeOf(call), ir_calls(call, CALL_ITEM_COUNT));
    const LLVMValueRef *variables = ir_calls(call, CALL_POSITION)        ? frame->position
                                    : ir_calls(call, CALL_EXTENT)        ? frame->extent
                                    : ir_calls(call, CALL_FIRST_GROUP)   ? frame->first_group
                                    : ir_calls_prefix(call, CALL_SHARED) ? frame->shared
                                                                         : NULL;
    return variables ? ir_read_variable(unit->builder, variables[ir_constant_operand(call, 0)])
                     : resolve_pointer(unit, frame, call);
}

static void ignore_call(void *data, LLVMValueRef call)
{
    (void)data, (void)call;
}

static void inline_version(LLVMValueRef function)
{
    if (function) {
        bridge_inline(LLVMGetUser(LLVMGetFirstUse(function)), ignore_call, NULL);
        LLVMDeleteFunction(function);
    }
}

void frame_resolve(struct unit *unit, const struct frame *frame)
{
    for (unsigned i = unit->plan->regions.count; i-- > 0;) {
        const struct region *region = unit->plan->regions.items[i];
        inline_version(region->edge_function);
        inline_version(region->tile_function);
    }
    struct list instructions = ir_instructions(unit->arena, unit->kernel);
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        LLVMPositionBuilderBefore(unit->builder, instruction);
        LLVMValueRef value =
            ir_calls_prefix(instruction, INTRINSIC_PREFIX) ? resolve(unit, frame, instruction) : NULL;
        if (value)
            ir_replace(instruction, value);
    }
}
