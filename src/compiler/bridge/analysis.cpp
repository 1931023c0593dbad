#include "compiler/bridge/analysis.h"
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

static LLVMBasicBlockRef header_of(const Loop *loop)
{
    return loop ? wrap(loop->getHeader()) : nullptr;
}

unsigned bridge_describe_blocks(LLVMValueRef function, block_facts *facts)
{
    DominatorTree dominators(*unwrap<Function>(function));
    const LoopInfo loops(dominators);
    unsigned count = 0;
    for (BasicBlock *block : ReversePostOrderTraversal(unwrap<Function>(function))) {
        const DomTreeNode *dominator = dominators[block]->getIDom();
        const Loop *loop = loops.getLoopFor(block);
        facts[count++] = {wrap(block), dominator ? wrap(dominator->getBlock()) : nullptr, header_of(loop),
                          header_of(loop ? loop->getParentLoop() : nullptr)};
    }
    return count;
}

void bridge_count_trips(LLVMValueRef function, const LLVMBasicBlockRef *headers, unsigned *trips,
                        unsigned count)
{
    Function &body = *unwrap<Function>(function);
    const TargetLibraryInfoImpl target(body.getParent()->getTargetTriple());
    TargetLibraryInfo library(target);
    AssumptionCache assumptions(body);
    DominatorTree dominators(body);
    LoopInfo loops(dominators);
    ScalarEvolution evolution(body, library, assumptions, dominators, loops);
    for (unsigned i = 0; i < count; i++)
        trips[i] = evolution.getSmallConstantMaxTripCount(loops.getLoopFor(unwrap(headers[i])));
}

static KnownBits known_bits(LLVMValueRef value)
{
    static const DataLayout integers_only;
    return computeKnownBits(unwrap(value), integers_only);
}

unsigned bridge_known_low_bits(LLVMValueRef value, uint64_t *bits)
{
    const KnownBits known = known_bits(value);
    *bits = known.One.getLimitedValue();
    return (known.Zero | known.One).countr_one();
}

uint64_t bridge_largest_value(LLVMValueRef value)
{
    return known_bits(value).getMaxValue().getLimitedValue();
}

bool bridge_is_irreducible(LLVMValueRef function)
{
    const LoopInfo loops((DominatorTree(*unwrap<Function>(function))));
    ReversePostOrderTraversal<const Function *> order(unwrap<Function>(function));
    return containsIrreducibleCFG<const BasicBlock *>(order, loops);
}

int64_t bridge_split_offset(LLVMValueRef element_pointer, LLVMValueRef *indices, int64_t *scales,
                            unsigned *count)
{
    auto *instruction = unwrap<GetElementPtrInst>(element_pointer);
    SmallMapVector<Value *, APInt, 4> terms;
    APInt constant(64, 0);
    instruction->collectOffset(instruction->getDataLayout(), 64, terms, constant);
    *count = 0;
    for (const auto &[index, scale] : terms) {
        indices[*count] = wrap(index);
        scales[(*count)++] = scale.getSExtValue();
    }
    return constant.getSExtValue();
}

bool bridge_is_same_operation(LLVMValueRef a, LLVMValueRef b)
{
    return unwrap<Instruction>(a)->isSameOperationAs(unwrap<Instruction>(b),
                                                     Instruction::CompareIgnoringAlignment |
                                                         Instruction::CompareUsingIntersectedAttrs) &&
           (!LLVMIsACallInst(a) || LLVMGetCalledValue(a) == LLVMGetCalledValue(b));
}

bool bridge_is_speculatable(LLVMValueRef instruction)
{
    return isSafeToSpeculativelyExecute(unwrap<Instruction>(instruction));
}

bool bridge_reads_memory(LLVMValueRef instruction)
{
    return unwrap<Instruction>(instruction)->mayReadFromMemory() &&
           !unwrap<Instruction>(instruction)->hasMetadata(LLVMContext::MD_invariant_load);
}

bool bridge_has_side_effects(LLVMValueRef instruction)
{
    return unwrap<Instruction>(instruction)->mayHaveSideEffects();
}

bool bridge_is_elementwise(unsigned intrinsic)
{
    return isTriviallyVectorizable(intrinsic);
}

bool bridge_is_scalar_operand(unsigned intrinsic, unsigned operand)
{
    return isVectorIntrinsicWithScalarOpAtArg(intrinsic, operand, nullptr);
}

bool bridge_is_unlikely(LLVMValueRef branch, unsigned successor)
{
    uint64_t weights[2];
    return extractBranchWeights(*unwrap<Instruction>(branch), weights[0], weights[1]) &&
           weights[successor] * 1000 <= weights[1 - successor];
}

bool bridge_scopes_may_alias(LLVMValueRef a, LLVMValueRef b)
{
    const AAMDNodes first = unwrap<Instruction>(a)->getAAMetadata();
    const AAMDNodes second = unwrap<Instruction>(b)->getAAMetadata();
    return ScopedNoAliasAAResult::mayAliasInScopes(first.Scope, second.NoAlias) &&
           ScopedNoAliasAAResult::mayAliasInScopes(second.Scope, first.NoAlias);
}
