/* Tells LLVM and the vectorizer which accesses cannot overlap, and which read what never changes. Unlike
 * `noalias`, these facts hold across barriers.
 *
 * Leaves: `alias.scope` and `noalias` on each access to a known object, and `invariant.load`.
 * Precondition: an access stays inside its object, and buffers are told apart only if the launch says that
 * they do not overlap. What is invariant is read-only, and no other pointer may write it. */
#include "compiler/analysis/objects.h"
#include "compiler/optimize/passes.h"
#include "compiler/unit/kept.h"
#include <stdio.h>
#include <sys/param.h>

/* Objects of different classes never overlap. */
enum {
    CLASS_OVERLAPPING,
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

static unsigned private_class(LLVMValueRef variable, struct list *variables)
{
    unsigned index = 0;
    while (index < variables->count && variables->items[index] != variable)
        index++;
    if (index == variables->count && index < PRIVATE_CLASSES)
        list_push(variables, variable);
    return FIRST_PRIVATE_CLASS + MIN(index, PRIVATE_CLASSES - 1);
}

static unsigned class_of(const struct object *object, struct list *variables)
{
    switch (object->kind) {
    case OBJECT_UNKNOWN:
        return NO_CLASS;
    case OBJECT_RECORD:
    case OBJECT_TABLE:
        return CLASS_CONSTANT;
    case OBJECT_LOCAL:
        return FIRST_LOCAL_CLASS + object->id % LOCAL_CLASSES;
    case OBJECT_SCRATCH:
        return CLASS_SCRATCH;
    case OBJECT_PRIVATE:
        return object->may_overlap ? CLASS_OVERLAPPING : private_class(object->root, variables);
    default:
        return object->may_overlap ? CLASS_OVERLAPPING : FIRST_BUFFER_CLASS + object->id;
    }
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

/* What the kernel may only read through one argument, it may still write through another, or through a
 * pointer of unknown origin. */
static void mark_unchanging(struct unit *unit, const struct list *accesses, bool has_unknown_writes)
{
    for (unsigned i = 0; i < accesses->count; i++) {
        LLVMValueRef load = LLVMIsALoadInst(accesses->items[i]);
        struct object object = object_of(unit, ir_access_pointer(accesses->items[i]));
        if (load && object.is_read_only && !object.may_overlap &&
            !(object.kind == OBJECT_BUFFER && has_unknown_writes))
            ir_mark_invariant(load);
    }
}

static bool may_write_anywhere(const struct unit *unit, LLVMValueRef instruction)
{
    LLVMValueRef pointer =
        LLVMIsAMemIntrinsic(instruction) ? LLVMGetOperand(instruction, 0) : ir_access_pointer(instruction);
    return pointer && !LLVMIsALoadInst(instruction) && ir_pointer_space(pointer) != SPACE_LOCAL &&
           object_of(unit, pointer).kind == OBJECT_UNKNOWN;
}

static void separate_in(struct unit *unit, LLVMValueRef function, bool has_unknown_writes)
{
    struct list instructions = ir_instructions(unit->arena, function);
    struct list variables = {.arena = unit->arena};
    struct list members[CLASS_COUNT + 1] = {0};
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef access = instructions.items[i];
        if (!ir_access_pointer(access))
            continue;
        struct object object = object_of(unit, ir_access_pointer(access));
        struct list *class = &members[class_of(&object, &variables)];
        class->arena = unit->arena;
        list_push(class, access);
    }
    for (unsigned class = 0; class <= NO_CLASS; class++) {
        bool has_scope = class != NO_CLASS && members[class].count;
        LLVMValueRef own = has_scope ? scope_list(unit->context, members, class, false) : NULL;
        LLVMValueRef others = has_scope ? scope_list(unit->context, members, class, true) : NULL;
        for (unsigned i = 0; i < members[class].count; i++) {
            ir_set_metadata(members[class].items[i], "alias.scope", own);
            ir_set_metadata(members[class].items[i], "noalias", others);
        }
        mark_unchanging(unit, &members[class], has_unknown_writes);
    }
}

/* Classes are compared only within a function, and nothing is inlined from here on. */
bool separate_objects(struct unit *unit)
{
    struct list instructions = kept_and_kernel_instructions(unit),
                functions = kept_functions_and_kernel(unit);
    bool has_unknown_writes = false;
    for (unsigned i = 0; i < instructions.count; i++)
        has_unknown_writes |= may_write_anywhere(unit, instructions.items[i]);
    for (unsigned i = 0; i < functions.count; i++)
        separate_in(unit, functions.items[i], has_unknown_writes);
    return true;
}
