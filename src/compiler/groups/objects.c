/* What is known about the objects that a kernel's pointers point into: which cannot overlap, and which
 * are small enough for 32-bit offsets. Unlike `noalias`, these facts hold across barriers. */
#include "compiler/bridge/analysis.h"
#include "compiler/groups/passes.h"
#include "compiler/unit/plan.h"
#include "compiler/vectorize/addresses.h"
#include "compiler/vectorize/flow.h"
#include <stdio.h>
#include <sys/param.h>

/* Objects of different classes never overlap. */
enum {
    CLASS_OVERLAPPING, /* buffers that may overlap each other */
    CLASS_CONSTANT,
    CLASS_SCRATCH,
    FIRST_PRIVATE_CLASS,
    PRIVATE_CLASSES = 16,
    FIRST_LOCAL_CLASS = FIRST_PRIVATE_CLASS + PRIVATE_CLASSES,
    LOCAL_CLASSES = 16,
    FIRST_BUFFER_CLASS = FIRST_LOCAL_CLASS + LOCAL_CLASSES,
    CLASS_COUNT = FIRST_BUFFER_CLASS + 64,
    NO_CLASS = CLASS_COUNT,
};

static bool is_buffer(LLVMValueRef object)
{
    return ir_calls_prefix(object, "__weft_buffer");
}

/* The argument whose place in the launch record `object` was loaded from, if it is an image's pixels. */
static bool find_image(const struct unit *unit, LLVMValueRef object, unsigned *index)
{
    const struct argument_info *arguments = info_at(unit->request->program, unit->info->arguments);
    int64_t offset;
    if (!LLVMIsALoadInst(object) ||
        !ir_calls(address_split(LLVMGetOperand(object, 0), &offset), "__weft_launch"))
        return false;
    for (*index = 0; *index < unit->info->argument_count; ++*index)
        if (arguments[*index].kind == ARGUMENT_IMAGE && arguments[*index].offset == offset)
            return true;
    return false;
}

static unsigned argument_class(const struct unit *unit, unsigned index)
{
    return index < 64 && unit->plan->facts.distinct_arguments >> index & 1 ? FIRST_BUFFER_CLASS + index
                                                                           : CLASS_OVERLAPPING;
}

static unsigned class_of(const struct unit *unit, LLVMValueRef pointer, struct list *arrays)
{
    LLVMValueRef object;
    unsigned index = 0;
    if (!pointer || bridge_underlying_objects(pointer, &object, 1) != 1)
        return NO_CLASS;
    if (is_buffer(object))
        return argument_class(unit, ir_constant_operand(object, 0));
    if (find_image(unit, object, &index)) {
        ir_set_metadata(object, MARK_PIXELS, LLVMMDNodeInContext(unit->context, NULL, 0));
        return CLASS_OVERLAPPING;
    }
    if (ir_calls(object, "__weft_local_memory"))
        return FIRST_LOCAL_CLASS + ir_constant_operand(object, 0) % LOCAL_CLASSES;
    if (ir_calls(object, "__weft_group_scratch"))
        return CLASS_SCRATCH;
    if (ir_calls(object, "__weft_launch") || (LLVMIsAGlobalVariable(object) && LLVMIsGlobalConstant(object)))
        return CLASS_CONSTANT;
    if (!LLVMIsAAllocaInst(object))
        return NO_CLASS;
    for (index = 0; index < arrays->count && arrays->items[index] != object; index++) {
    }
    if (index == arrays->count && index < PRIVATE_CLASSES)
        list_push(arrays, object);
    return FIRST_PRIVATE_CLASS + MIN(index, PRIVATE_CLASSES - 1);
}

static LLVMMetadataRef named_node(LLVMContextRef context, unsigned name, LLVMMetadataRef domain)
{
    char text[32];
    LLVMMetadataRef operands[] = {
        LLVMMDStringInContext2(context, text, snprintf(text, sizeof text, "class %u", name)), domain};
    return LLVMMDNodeInContext2(context, operands, domain ? 2 : 1);
}

static LLVMValueRef scope_list(LLVMContextRef context, const struct list *members, unsigned class,
                               bool is_complement)
{
    LLVMMetadataRef scopes[CLASS_COUNT];
    unsigned count = 0;
    for (unsigned other = 0; other < CLASS_COUNT; other++)
        if (members[other].count && (other != class) == is_complement)
            scopes[count++] = named_node(context, other, named_node(context, NO_CLASS, NULL));
    return LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, scopes, count));
}

bool separate_objects(struct unit *unit)
{
    struct list instructions = ir_instructions(unit->arena, unit->kernel);
    struct list arrays = {.arena = unit->arena};
    struct list members[CLASS_COUNT + 1] = {0};
    for (unsigned i = 0; i < instructions.count; i++) {
        struct list *class = &members[class_of(unit, ir_access_pointer(instructions.items[i]), &arrays)];
        class->arena = unit->arena;
        list_push(class, instructions.items[i]);
    }
    for (unsigned class = 0; class < CLASS_COUNT; class++) {
        if (!members[class].count)
            continue;
        LLVMValueRef own = scope_list(unit->context, members, class, false);
        LLVMValueRef others = scope_list(unit->context, members, class, true);
        for (unsigned i = 0; i < members[class].count; i++) {
            ir_set_metadata(members[class].items[i], "alias.scope", own);
            ir_set_metadata(members[class].items[i], "noalias", others);
        }
    }
    return true;
}

static bool is_small(const struct unit *unit, LLVMValueRef object)
{
    unsigned index;
    if (is_buffer(object) || find_image(unit, object, &index))
        return unit->plan->facts.is_narrow;
    return LLVMIsAAllocaInst(object) || LLVMIsAGlobalVariable(object) ||
           ir_calls(object, "__weft_local_memory") || ir_calls(object, "__weft_group_scratch") ||
           ir_calls(object, "__weft_launch");
}

/* Hints that hold for one work-item say nothing of a vector. Nor do types tell accesses apart any longer: one
 * access may move several fields of a struct, and no barrier will part the uses of reused local memory. */
static void drop_hint(LLVMValueRef instruction)
{
    ir_set_metadata(instruction, "tbaa", NULL);
    static const char *const hints[] = {"llvm.lifetime.", "llvm.assume", "llvm.experimental.noalias.",
                                        "llvm.invariant.", "llvm.prefetch"};
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (ir_calls_prefix(instruction, hints[i]) && !LLVMGetFirstUse(instruction)) {
            LLVMInstructionEraseFromParent(instruction);
            return;
        }
}

bool narrow_addresses(struct unit *unit)
{
    FOR_EACH_BLOCK(block, unit->kernel)
        FOR_EACH_INSTRUCTION(instruction, block)
            drop_hint(instruction);
    if (!flow_prepare(unit, unit->kernel))
        return false;
    addresses_rewrite(unit, unit->kernel, is_small);
    return unit_run_function_passes(unit, unit->kernel, "adce");
}
