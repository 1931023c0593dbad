#include "compiler/analysis/addresses.h"
#include "compiler/analysis/flow.h"
#include "compiler/analysis/objects.h"
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/edit.h"
#include "compiler/bridge/module.h"
#include <stdlib.h>
#include <sys/param.h>

enum { MAX_DEPTH = 6, MAX_CHAIN = 8, LARGEST_UNIT = 8 };

struct term {
    LLVMValueRef value;
    uint32_t factor;
    uintptr_t rank;
};

/* root + unit * (terms + constant) + bytes */
struct address {
    LLVMValueRef root;
    struct list terms;
    unsigned unit;
    uint32_t constant;
    int64_t bytes;
};

struct rewriter {
    struct unit *unit;
    LLVMTypeRef index_type;
    struct map ranks;       /* instruction -> its place in the flow, so outer loops' terms come first */
    struct map offsets;     /* pointer into one object -> its offset in bytes */
    struct list unfinished; /* those whose offsets still lack operands */
};

LLVMValueRef address_split(LLVMValueRef pointer, int64_t *offset)
{
    for (*offset = 0; LLVMIsAGetElementPtrInst(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        unsigned count = LLVMGetNumOperands(pointer);
        LLVMValueRef indices[count];
        int64_t scales[count];
        int64_t constant = bridge_split_offset(pointer, indices, scales, &count);
        if (count || constant < -ADDRESS_SLACK || constant > ADDRESS_SLACK)
            break;
        *offset += constant;
    }
    return pointer;
}

static void add_leaf(const struct rewriter *rewriter, struct address *address, LLVMValueRef value,
                     uint32_t factor)
{
    struct term *term = ARENA_NEW(rewriter->unit->arena, struct term, 1);
    *term = (struct term){value, factor, (uintptr_t)map_get(&rewriter->ranks, value)};
    list_push(&address->terms, term);
}

static void add_term(const struct rewriter *rewriter, struct address *address, LLVMValueRef value,
                     uint32_t factor, unsigned depth)
{
    LLVMOpcode opcode =
        depth < MAX_DEPTH && ir_is_word(LLVMTypeOf(value)) ? LLVMGetInstructionOpcode(value) : 0;
    bool is_resize = opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMTrunc;
    LLVMValueRef right = opcode && LLVMIsABinaryOperator(value) ? LLVMGetOperand(value, 1) : NULL;
    uint64_t constant = LLVMIsAConstantInt(right) ? LLVMConstIntGetZExtValue(right) : 0;
    if (LLVMIsAConstantInt(value)) {
        address->constant += factor * (uint32_t)LLVMConstIntGetSExtValue(value);
    } else if (is_resize && ir_is_word(LLVMTypeOf(LLVMGetOperand(value, 0)))) {
        add_term(rewriter, address, LLVMGetOperand(value, 0), factor, depth);
    } else if (opcode == LLVMAdd || opcode == LLVMSub || (opcode == LLVMOr && LLVMGetIsDisjoint(value))) {
        add_term(rewriter, address, LLVMGetOperand(value, 0), factor, depth + 1);
        add_term(rewriter, address, right, opcode == LLVMSub ? -factor : factor, depth + 1);
    } else if (constant && (opcode == LLVMMul || (opcode == LLVMShl && constant < 32))) {
        factor = opcode == LLVMMul ? factor * (uint32_t)constant : factor << constant;
        add_term(rewriter, address, LLVMGetOperand(value, 0), factor, depth + 1);
    } else {
        add_leaf(rewriter, address, value, factor);
    }
}

/* Makes the unit small enough to divide `scale`. */
static void refine_unit(struct address *address, int64_t scale)
{
    for (; scale % address->unit; address->unit /= 2) {
        address->constant *= 2;
        for (unsigned i = 0; i < address->terms.count; i++)
            ((struct term *)address->terms.items[i])->factor *= 2;
    }
}

static void add_indices(const struct rewriter *rewriter, struct address *address,
                        LLVMValueRef element_pointer)
{
    unsigned count = LLVMGetNumOperands(element_pointer);
    LLVMValueRef indices[count];
    int64_t scales[count];
    address->bytes += bridge_split_offset(element_pointer, indices, scales, &count);
    for (unsigned i = 0; i < count; i++) {
        refine_unit(address, scales[i]);
        add_term(rewriter, address, indices[i], (uint32_t)(scales[i] / address->unit), 0);
    }
}

/* The offset of a pointer that `trace` does not look through. Its operands follow in `finish_offset`,
 * since a phi may depend on itself. */
static LLVMValueRef offset_of(struct rewriter *rewriter, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = rewriter->unit->builder;
    LLVMValueRef offset = map_get(&rewriter->offsets, pointer);
    if (offset)
        return offset;
    LLVMPositionBuilderBefore(builder, pointer);
    if (LLVMIsAPHINode(pointer)) {
        offset = LLVMBuildPhi(builder, rewriter->index_type, "");
    } else if (LLVMIsASelectInst(pointer)) {
        offset = LLVMInstructionClone(pointer);
        bridge_set_type(offset, rewriter->index_type);
        LLVMInsertIntoBuilder(builder, offset);
    } else {
        offset = LLVMBuildFreeze(builder, LLVMGetPoison(rewriter->index_type), "");
    }
    map_put(&rewriter->offsets, pointer, offset);
    map_put(&rewriter->ranks, offset, map_get(&rewriter->ranks, pointer));
    list_push(&rewriter->unfinished, pointer);
    return offset;
}

static bool is_step(LLVMValueRef pointer)
{
    return LLVMIsAGetElementPtrInst(pointer) || LLVMIsAAddrSpaceCastInst(pointer);
}

/* Long chains are followed in pieces, or each access would repeat the whole sum. */
static struct address trace(struct rewriter *rewriter, LLVMValueRef pointer)
{
    struct address address = {pointer, {.arena = rewriter->unit->arena}, LARGEST_UNIT, 0, 0};
    for (unsigned steps = 0; is_step(address.root) && steps < MAX_CHAIN; steps++) {
        if (LLVMIsAGetElementPtrInst(address.root))
            add_indices(rewriter, &address, address.root);
        address.root = LLVMGetOperand(address.root, 0);
    }
    int64_t constant = 0;
    if (LLVMIsAConstantExpr(address.root))
        address.root = bridge_strip_offsets(rewriter->unit->module, address.root, &constant);
    address.bytes += constant;
    LLVMValueRef root = object_of(rewriter->unit, address.root).root;
    if (root && root != address.root) {
        refine_unit(&address, 1);
        add_leaf(rewriter, &address, offset_of(rewriter, address.root), 1);
        address.root = root;
    }
    return address;
}

static int by_rank(const void *a, const void *b)
{
    const struct term *first = *(const struct term *const *)a;
    const struct term *second = *(const struct term *const *)b;
    return (first->rank > second->rank) - (first->rank < second->rank);
}

static LLVMValueRef build_term(const struct rewriter *rewriter, const struct term *term)
{
    LLVMBuilderRef builder = rewriter->unit->builder;
    LLVMValueRef value = term->value;
    bool is_extension = LLVMIsAZExtInst(value) || LLVMIsASExtInst(value);
    value = LLVMBuildIntCast2(builder, is_extension ? LLVMGetOperand(value, 0) : value, rewriter->index_type,
                              !LLVMIsAZExtInst(value), "");
    return term->factor == 1
               ? value
               : LLVMBuildMul(builder, value, ir_integer(rewriter->index_type, term->factor), "");
}

static LLVMValueRef build_index(const struct rewriter *rewriter, const struct address *address)
{
    LLVMValueRef sum = address->constant || !address->terms.count
                           ? ir_integer(rewriter->index_type, address->constant)
                           : NULL;
    if (address->terms.count)
        qsort(address->terms.items, address->terms.count, sizeof *address->terms.items, by_rank);
    for (unsigned i = 0; i < address->terms.count; i++) {
        LLVMValueRef term = build_term(rewriter, address->terms.items[i]);
        sum = sum ? LLVMBuildAdd(rewriter->unit->builder, term, sum, "") : term;
    }
    return sum;
}

static void fold_bytes(struct address *address)
{
    refine_unit(address, 1);
    address->constant += (uint32_t)address->bytes;
    address->bytes = 0;
}

static LLVMValueRef build_offset(struct rewriter *rewriter, LLVMValueRef pointer, LLVMValueRef position)
{
    struct address address = trace(rewriter, pointer);
    fold_bytes(&address);
    LLVMPositionBuilderBefore(rewriter->unit->builder, position);
    return build_index(rewriter, &address);
}

static void finish_offset(struct rewriter *rewriter, LLVMValueRef pointer)
{
    LLVMValueRef offset = map_get(&rewriter->offsets, pointer);
    if (is_step(pointer))
        LLVMSetOperand(offset, 0, build_offset(rewriter, pointer, offset));
    for (unsigned i = 1; LLVMIsASelectInst(pointer) && i <= 2; i++)
        LLVMSetOperand(offset, i, build_offset(rewriter, LLVMGetOperand(pointer, i), offset));
    for (unsigned i = 0; LLVMIsAPHINode(pointer) && i < LLVMCountIncoming(pointer); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(pointer, i);
        LLVMValueRef incoming =
            build_offset(rewriter, LLVMGetIncomingValue(pointer, i), LLVMGetBasicBlockTerminator(from));
        LLVMAddIncoming(offset, &incoming, &from, 1);
    }
}

/* The offset must be counted from a root: any other pointer may lie far outside its object. */
static bool has_small_offset(const struct unit *unit, LLVMValueRef pointer)
{
    for (unsigned steps = 0; is_step(pointer) && steps < MAX_CHAIN; steps++)
        pointer = LLVMGetOperand(pointer, 0);
    bool has_offset = false;
    struct list objects = objects_of(unit, pointer, &has_offset);
    for (unsigned i = 0; i < objects.count; i++)
        if (!object_is_small(objects.items[i]))
            return false;
    return objects.count == 1 || !has_offset;
}

static void widen_indices(struct unit *unit, LLVMValueRef element_pointer)
{
    LLVMPositionBuilderBefore(unit->builder, element_pointer);
    for (int i = 1; i < LLVMGetNumOperands(element_pointer); i++) {
        LLVMValueRef index = LLVMGetOperand(element_pointer, i);
        if (!LLVMIsAConstant(index) && ir_is_integer(LLVMTypeOf(index)))
            LLVMSetOperand(
                element_pointer, i,
                LLVMBuildIntCast2(unit->builder, index, LLVMInt64TypeInContext(unit->context), true, ""));
    }
}

static void rewrite_access(struct rewriter *rewriter, LLVMValueRef access)
{
    LLVMBuilderRef builder = rewriter->unit->builder;
    LLVMContextRef context = rewriter->unit->context;
    struct address address = trace(rewriter, ir_access_pointer(access));
    if (address.bytes < -ADDRESS_SLACK / 2 || address.bytes > ADDRESS_SLACK / 2)
        fold_bytes(&address);
    int64_t constant_bytes = (int64_t)(int32_t)address.constant * address.unit;
    if (llabs(constant_bytes) < ADDRESS_SLACK / 2) {
        address.bytes += constant_bytes;
        address.constant = 0;
    }
    LLVMPositionBuilderBefore(builder, access);
    LLVMValueRef pointer = address.root;
    LLVMValueRef index = build_index(rewriter, &address);
    if (!LLVMIsNull(index))
        pointer =
            LLVMBuildGEP2(builder, LLVMIntTypeInContext(context, 8 * address.unit), pointer, &index, 1, "");
    if (address.bytes)
        pointer = ir_build_offset(builder, pointer, ir_int64(context, address.bytes));
    ir_set_access_pointer(access, pointer);
}

void addresses_rewrite(struct unit *unit, LLVMValueRef function)
{
    struct arena *arena = unit->arena;
    struct rewriter rewriter = {
        unit, LLVMInt32TypeInContext(unit->context), {.arena = arena}, {.arena = arena}, {.arena = arena}};
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (LLVMIsAGetElementPtrInst(instruction))
                widen_indices(unit, instruction);
    const struct flow *flow = flow_describe(unit, function);
    struct list instructions = flow_instructions(flow, 0, flow->count);
    for (unsigned i = 0; i < instructions.count; i++)
        map_put(&rewriter.ranks, instructions.items[i], &instructions.items[i]);
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef pointer = ir_access_pointer(instructions.items[i]);
        if (pointer && has_small_offset(unit, pointer))
            rewrite_access(&rewriter, instructions.items[i]);
    }
    for (LLVMValueRef pointer; (pointer = list_pop(&rewriter.unfinished));)
        finish_offset(&rewriter, pointer);
}
