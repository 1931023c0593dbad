/* The analyses of LLVM that its C API does not offer. */
#pragma once
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

struct block_facts {
    LLVMBasicBlockRef block, dominator;
    LLVMBasicBlockRef header;       /* of the innermost loop around the block, or NULL */
    LLVMBasicBlockRef outer_header; /* of the loop around that one, or NULL */
};

/* Describes the reachable blocks in reverse post-order, and returns their number. */
unsigned bridge_describe_blocks(LLVMValueRef function, struct block_facts *facts);

/* Writes how often the loop of each header runs at most, or 0 if that is not known. */
void bridge_count_trips(LLVMValueRef function, const LLVMBasicBlockRef *headers, unsigned *trips,
                        unsigned count);

/* How many of an integer's lowest bits are known. Their value goes to `bits`. */
unsigned bridge_known_low_bits(LLVMValueRef value, uint64_t *bits);

/* A bound on an integer, read as unsigned. */
uint64_t bridge_largest_value(LLVMValueRef value);

/* Whether some cycle of the function has more than one way in. */
bool bridge_is_irreducible(LLVMValueRef function);

/* Splits a getelementptr's offset into the returned constant and scaled indices. The arrays need room
 * for each of its operands. */
int64_t bridge_split_offset(LLVMValueRef element_pointer, LLVMValueRef *indices, int64_t *scales,
                            unsigned *count);

/* False if the two accesses are known from their metadata to be independent. */
bool bridge_scopes_may_alias(LLVMValueRef a, LLVMValueRef b);

/* Whether two instructions differ in their operands at most, and not in what they call. */
bool bridge_is_same_operation(LLVMValueRef a, LLVMValueRef b);

bool bridge_is_speculatable(LLVMValueRef instruction);
bool bridge_reads_memory(LLVMValueRef instruction);
bool bridge_has_side_effects(LLVMValueRef instruction);

/* Whether an intrinsic has a vector form that works lane by lane, and which operands stay scalar in it. */
bool bridge_is_elementwise(unsigned intrinsic);
bool bridge_is_scalar_operand(unsigned intrinsic, unsigned operand);

/* Whether the branch's weights say that it hardly ever goes to this successor. */
bool bridge_is_unlikely(LLVMValueRef branch, unsigned successor);

LLVM_C_EXTERN_C_END
