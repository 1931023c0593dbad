/* Turns memcpy, memmove and memset of a constant size into loads and stores, which vectorize: short ones
 * in line, and long ones on private memory as a loop. Others stay calls.
 *
 * Leaves: after `short-copies`, no short one. After `copies`, no long one on private memory either, but
 * for moves and the clearing of a tile's arrays.
 * Precondition: a loop copies forwards, so its two ranges must not overlap in part. */
#include "compiler/analysis/objects.h"
#include "compiler/groups/passes.h"
#include "compiler/groups/private_arrays.h"
#include "compiler/support/emit.h"
#include <string.h>
#include <sys/param.h>

enum { MAX_INLINE_PIECES = 32 };

static uint64_t alignment_of(LLVMValueRef call, unsigned argument)
{
    unsigned kind = ir_attribute_kind("align");
    LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(call, argument + 1, kind);
    return attribute ? LLVMGetEnumAttributeValue(attribute) : 1;
}

static bool is_fill(LLVMValueRef call)
{
    return ir_calls_prefix(call, "llvm.memset");
}

/* An alignment of exactly 8 suggests 64-bit members; a larger one, short vectors of words. */
static unsigned piece_size(LLVMValueRef call, uint64_t size)
{
    uint64_t alignment =
        is_fill(call) ? alignment_of(call, 0) : MIN(alignment_of(call, 0), alignment_of(call, 1));
    unsigned piece = alignment > 8 ? 4 : alignment;
    while (size % piece)
        piece /= 2;
    return piece;
}

static LLVMValueRef read_piece(LLVMBuilderRef builder, LLVMValueRef call, LLVMTypeRef type,
                               LLVMValueRef index)
{
    LLVMValueRef source = LLVMGetOperand(call, 1);
    if (is_fill(call))
        return LLVMBuildMul(builder, LLVMBuildZExt(builder, source, type, ""),
                            ir_integer(type, UINT64_MAX / 0xff), "");
    LLVMValueRef load =
        LLVMBuildLoad2(builder, type, LLVMBuildGEP2(builder, type, source, &index, 1, ""), "");
    LLVMSetVolatile(load, ir_is_volatile(call));
    return load;
}

static void write_piece(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef piece, LLVMValueRef index)
{
    LLVMValueRef place = LLVMBuildGEP2(builder, LLVMTypeOf(piece), LLVMGetOperand(call, 0), &index, 1, "");
    LLVMSetVolatile(LLVMBuildStore(builder, piece, place), ir_is_volatile(call));
}

static void expand_in_line(struct unit *unit, LLVMValueRef call, LLVMTypeRef type, uint64_t count)
{
    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context);
    LLVMValueRef pieces[MAX_INLINE_PIECES];
    LLVMPositionBuilderBefore(unit->builder, call);
    for (uint64_t i = 0; i < count; i++)
        pieces[i] = read_piece(unit->builder, call, type, ir_integer(word, i));
    for (uint64_t i = 0; i < count; i++)
        write_piece(unit->builder, call, pieces[i], ir_integer(word, i));
    LLVMInstructionEraseFromParent(call);
}

static void expand_as_loop(struct unit *unit, LLVMValueRef call, LLVMTypeRef type, uint64_t count)
{
    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context);
    LLVMBasicBlockRef after = ir_open_before(unit->builder, call);
    struct counted_loop loop = ir_begin_loop(unit->builder, LLVMConstNull(word));
    write_piece(unit->builder, call, read_piece(unit->builder, call, type, loop.index), loop.index);
    ir_end_loop(unit->builder, &loop, ir_integer(word, 1), ir_integer(word, count));
    LLVMBuildBr(unit->builder, after);
    LLVMInstructionEraseFromParent(call);
}

static bool suits_loop(const struct unit *unit, LLVMValueRef call)
{
    return !clears_for_tile(unit, call) && !ir_calls_prefix(call, "llvm.memmove") &&
           (points_to_private(unit, LLVMGetOperand(call, 0)) ||
            (!is_fill(call) && points_to_private(unit, LLVMGetOperand(call, 1))));
}

static void expand(struct unit *unit, LLVMValueRef call, bool makes_loops)
{
    uint64_t size = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2));
    unsigned piece = piece_size(call, size);
    LLVMTypeRef type = LLVMIntTypeInContext(unit->context, 8 * piece);
    if (size / piece <= MAX_INLINE_PIECES)
        expand_in_line(unit, call, type, size / piece);
    else if (makes_loops && suits_loop(unit, call))
        expand_as_loop(unit, call, type, size / piece);
}

static bool expand_all(struct unit *unit, bool makes_loops)
{
    struct list instructions = ir_instructions(unit->arena, unit->kernel);
    for (unsigned i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        if (LLVMIsAMemIntrinsic(instruction) && LLVMIsAConstantInt(LLVMGetOperand(instruction, 2)))
            expand(unit, instruction, makes_loops);
    }
    return true;
}

/* Long ones wait until the loops are unrolled, since LLVM may then do away with their arrays. */
bool expand_short_copies(struct unit *unit)
{
    return expand_all(unit, false);
}

bool expand_copies(struct unit *unit)
{
    return expand_all(unit, true);
}
