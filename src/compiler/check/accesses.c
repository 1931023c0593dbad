/* Lists the kernel's accesses, and computes the provenance of their pointers.
 *
 * Needs: all inlined, and variables promoted as far as is safe.
 * Leaves: unit->checker. The driver hears of each pointer that is stored, so that it can be looked up. */
#include "compiler/check/checker.h"
#include "compiler/check/passes.h"
#include "compiler/check/report.h"

enum { MAX_COMPONENTS = 16, MAX_SWIZZLES = 8 };

static uint32_t used_components(LLVMValueRef vector, unsigned depth);

static uint32_t used_by_shuffle(LLVMValueRef vector, LLVMValueRef shuffle, unsigned depth)
{
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(vector));
    uint32_t wanted = used_components(shuffle, depth + 1), used = 0;
    for (unsigned i = 0; i < LLVMGetNumMaskElements(shuffle); i++) {
        unsigned source = LLVMGetMaskValue(shuffle, i);
        if (wanted >> i % 32 & 1 && source < 2 * count && LLVMGetOperand(shuffle, source / count) == vector)
            used |= 1U << source % count;
    }
    return used;
}

/* To read `v[i].x`, compilers load all of v[i], of which other work-items may own the rest. */
static uint32_t used_components(LLVMValueRef vector, unsigned depth)
{
    if (LLVMGetVectorSize(LLVMTypeOf(vector)) > MAX_COMPONENTS || depth == MAX_SWIZZLES)
        return UINT32_MAX;
    uint32_t used = 0, all = (1U << LLVMGetVectorSize(LLVMTypeOf(vector))) - 1;
    FOR_EACH_USE(use, vector) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAExtractElementInst(user) && LLVMIsAConstantInt(LLVMGetOperand(user, 1)))
            used |= 1U << ir_constant_operand(user, 1) % MAX_COMPONENTS;
        else if (LLVMIsAInsertElementInst(user) && LLVMIsAConstantInt(LLVMGetOperand(user, 2)))
            used |= used_components(user, depth + 1) & ~(1U << ir_constant_operand(user, 2) % MAX_COMPONENTS);
        else if (LLVMIsAInsertElementInst(user) || LLVMIsASelectInst(user))
            used |= used_components(user, depth + 1);
        else
            used |= LLVMIsAShuffleVectorInst(user) ? used_by_shuffle(vector, user, depth) : all;
    }
    return used & all;
}

static void add_access(struct unit *unit, struct tracer *tracer, struct access access)
{
    access.origin = pointer_origin(tracer, access.pointer);
    if (access.origin->is_checked)
        access.provenance = provenance_of(tracer, access.pointer);
    struct access *copy = ARENA_NEW(unit->arena, struct access, 1);
    *copy = access;
    list_push(&unit->checker->accesses, copy);
}

static void add_copy_or_fill(struct unit *unit, struct tracer *tracer, LLVMValueRef call)
{
    check_position(unit, call);
    LLVMValueRef bytes = LLVMBuildZExtOrBitCast(unit->builder, LLVMGetOperand(call, 2),
                                                LLVMInt64TypeInContext(unit->context), "");
    for (int side = LLVMIsAMemSetInst(call) ? 0 : 1; side >= 0; side--) {
        LLVMAttributeRef stated = LLVMGetCallSiteEnumAttribute(call, side + 1, ir_attribute_kind("align"));
        add_access(unit, tracer,
                   (struct access){call, LLVMGetOperand(call, side), bytes,
                                   stated ? LLVMGetEnumAttributeValue(stated) : 1, .writes = side == 0});
    }
}

static void add_plain(struct unit *unit, struct tracer *tracer, LLVMValueRef instruction)
{
    LLVMTypeRef type = ir_access_type(instruction);
    uint64_t bytes = LLVMStoreSizeOfType(unit->layout, type);
    uint32_t components = 0;
    if (LLVMIsALoadInst(instruction) && ir_is_vector(type) && LLVMGetVectorSize(type) <= MAX_COMPONENTS &&
        bytes % LLVMGetVectorSize(type) == 0) {
        components = used_components(instruction, 0);
        if (!components) { /* all that is left of an update of some components */
            LLVMSetVolatile(instruction, false);
            return;
        }
        bytes = bytes / LLVMGetVectorSize(type) * (32 - __builtin_clz(components));
    }
    add_access(unit, tracer,
               (struct access){instruction, ir_access_pointer(instruction), ir_int64(unit->context, bytes),
                               LLVMGetAlignment(instruction), components,
                               .writes = !LLVMIsALoadInst(instruction)});
}

static void note_stored_pointer(struct unit *unit, struct tracer *tracer, LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0);
    LLVMValueRef pointer = ir_is_pointer(LLVMTypeOf(value)) ? value : pointer_behind(tracer, value);
    if (!pointer || LLVMIsAConstant(pointer) || !pointer_origin(tracer, pointer)->is_checked)
        return;
    struct provenance provenance =
        pointer == value ? provenance_of(tracer, pointer) : provenance_of_integer(tracer, value);
    check_position(unit, store);
    LLVMValueRef address =
        pointer != value ? value : LLVMBuildPtrToInt(unit->builder, value, LLVMTypeOf(provenance.offset), "");
    CHECK_CALL(unit, "__weft_check_store_pointer", NULL, address, provenance.object, provenance.offset);
}

bool list_accesses(struct unit *unit)
{
    struct checker *checker = unit->checker = ARENA_NEW(unit->arena, struct checker, 1);
    *checker = (struct checker){.instructions = ir_instructions(unit->arena, unit->kernel),
                                .accesses.arena = unit->arena,
                                .guarded.arena = unit->arena};
    struct tracer *tracer = tracer_create(unit);
    for (unsigned i = 0; i < checker->instructions.count; i++) {
        LLVMValueRef instruction = checker->instructions.items[i];
        if (LLVMIsAMemIntrinsic(instruction))
            add_copy_or_fill(unit, tracer, instruction);
        else if (ir_access_pointer(instruction))
            add_plain(unit, tracer, instruction);
        if (LLVMIsAStoreInst(instruction))
            note_stored_pointer(unit, tracer, instruction);
    }
    return true;
}
