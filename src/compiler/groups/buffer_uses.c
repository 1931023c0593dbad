#include "compiler/groups/buffer_uses.h"

static bool synchronizes(LLVMValueRef instruction)
{
    if (LLVMIsAFenceInst(instruction) || ir_calls(instruction, "__weft_worker"))
        return true;
    LLVMValueRef pointer = ir_access_pointer(instruction);
    if (!pointer || !LLVMIsAtomic(instruction) || ir_pointer_space(pointer) == SPACE_LOCAL)
        return false;
    LLVMAtomicOrdering ordering = LLVMIsAAtomicCmpXchgInst(instruction)
                                      ? LLVMGetCmpXchgSuccessOrdering(instruction)
                                      : LLVMGetOrdering(instruction);
    return ordering > LLVMAtomicOrderingMonotonic;
}

/* False if the pointer is put to any use but accesses and address arithmetic. */
static bool collect(struct list *accesses, LLVMValueRef buffer)
{
    struct list pending = {.arena = accesses->arena};
    for (LLVMValueRef pointer = buffer; pointer; pointer = list_pop(&pending)) {
        FOR_EACH_USE(use, pointer) {
            LLVMValueRef user = LLVMGetUser(use);
            if (LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user))
                list_push(&pending, user);
            else if (ir_access_pointer(user) == pointer && !ir_is_pointer(ir_access_type(user)))
                list_push(accesses, user);
            else if (!ir_calls_prefix(user, "llvm.prefetch"))
                return false;
        }
    }
    return true;
}

/* A pointer that was loaded or made from an integer may lead into any buffer. */
static bool makes_pointer(LLVMValueRef instruction)
{
    return LLVMIsAIntToPtrInst(instruction) ||
           (ir_access_pointer(instruction) && ir_is_pointer(ir_access_type(instruction)) &&
            !ir_metadata(instruction, "invariant.load"));
}

struct buffer_uses buffer_uses_find(struct unit *unit)
{
    struct list instructions = ir_instructions(unit->arena, unit->kernel);
    struct buffer_uses uses = {0};
    uint64_t followed = unit->plan->has_waits ? 0 : unit->plan->facts.distinct_arguments;
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        unsigned argument = ir_calls_prefix(instruction, "__weft_buffer")
                                ? ir_constant_operand(instruction, 0)
                                : MAX_TRACKED_ARGUMENTS;
        if (synchronizes(instruction) || makes_pointer(instruction))
            followed = 0;
        if (argument >= MAX_TRACKED_ARGUMENTS)
            continue;
        uses.accesses[argument].arena = unit->arena;
        if (!collect(&uses.accesses[argument], instruction))
            followed &= ~((uint64_t)1 << argument);
    }
    for (unsigned argument = 0; argument < MAX_TRACKED_ARGUMENTS; argument++)
        if (!(followed >> argument & 1))
            uses.accesses[argument].count = 0;
    return uses;
}
