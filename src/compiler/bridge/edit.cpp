#include "compiler/bridge/edit.h"
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

LLVMValueRef bridge_build_intrinsic(LLVMBuilderRef builder, unsigned id, LLVMTypeRef result,
                                    LLVMValueRef *arguments, unsigned count)
{
    return wrap(unwrap(builder)->CreateIntrinsic(unwrap(result), id, ArrayRef(unwrap(arguments), count)));
}

void bridge_set_type(LLVMValueRef instruction, LLVMTypeRef type)
{
    unwrap(instruction)->mutateType(unwrap(type));
}

void bridge_drop_facts(LLVMValueRef instruction)
{
    unwrap<Instruction>(instruction)->dropPoisonGeneratingAnnotations();
    unwrap<Instruction>(instruction)->dropUBImplyingAttrsAndMetadata({LLVMContext::MD_invariant_load});
}

void bridge_drop_parameter_attributes(LLVMValueRef function_or_call)
{
    AttributeMask kinds;
    for (int kind = Attribute::None + 1; kind < Attribute::EndAttrKinds; kind++)
        kinds.addAttribute(static_cast<Attribute::AttrKind>(kind));
    auto drop = [&](auto *subject) {
        subject->removeRetAttrs(kinds);
        for (unsigned i = 0; i < subject->arg_size(); i++)
            subject->removeParamAttrs(i, kinds);
    };
    if (auto *function = dyn_cast<Function>(unwrap(function_or_call)))
        drop(function);
    else
        drop(unwrap<CallBase>(function_or_call));
}

void bridge_move_before(LLVMValueRef instruction, LLVMValueRef position)
{
    unwrap<Instruction>(instruction)->moveBefore(unwrap<Instruction>(position)->getIterator());
}

LLVMBasicBlockRef bridge_split_block(LLVMValueRef first)
{
    auto *instruction = unwrap<Instruction>(first);
    return wrap(instruction->getParent()->splitBasicBlock(instruction));
}

LLVMValueRef bridge_clone_function(LLVMValueRef function)
{
    ValueToValueMapTy clones;
    return wrap(CloneFunction(unwrap<Function>(function), clones));
}

void bridge_restore_dominance(LLVMValueRef function)
{
    const DominatorTree dominators(*unwrap<Function>(function));
    SmallVector<Instruction *> stranded;
    for (Instruction &value : instructions(unwrap<Function>(function)))
        if (any_of(value.uses(), [&](const Use &use) { return !dominators.dominates(&value, use); }))
            stranded.push_back(&value);
    for (Instruction *value : stranded)
        DemoteRegToStack(*value);
}

void bridge_outline(LLVMValueRef function, const block_set *sets, unsigned count)
{
    const CodeExtractorAnalysisCache cache(*unwrap<Function>(function));
    for (const block_set &set : ArrayRef(sets, count))
        CodeExtractor(ArrayRef(reinterpret_cast<BasicBlock **>(set.blocks), set.count))
            .extractCodeRegion(cache);
}

void bridge_make_nonatomic(LLVMValueRef instruction)
{
    if (auto *update = dyn_cast<AtomicRMWInst>(unwrap(instruction)))
        lowerAtomicRMWInst(update);
    else
        lowerAtomicCmpXchgInst(unwrap<AtomicCmpXchgInst>(instruction));
}

LLVMValueRef bridge_build_atomic_result(LLVMBuilderRef builder, LLVMValueRef atomic, LLVMValueRef old,
                                        LLVMValueRef operand)
{
    auto operation = unwrap<AtomicRMWInst>(atomic)->getOperation();
    return wrap(buildAtomicRMWValue(operation, *unwrap(builder), unwrap(old), unwrap(operand)));
}

void bridge_expect_successor(LLVMValueRef branch, unsigned likely)
{
    MDBuilder metadata(unwrap(branch)->getContext());
    unwrap<Instruction>(branch)->setMetadata(LLVMContext::MD_prof,
                                             likely ? metadata.createUnlikelyBranchWeights()
                                                    : metadata.createLikelyBranchWeights());
}

void bridge_copy_alias_facts(LLVMValueRef from, LLVMValueRef to)
{
    unwrap<Instruction>(to)->setAAMetadata(unwrap<Instruction>(from)->getAAMetadata());
}

void bridge_request_unrolling(LLVMValueRef latch, unsigned count)
{
    auto *branch = unwrap<Instruction>(latch);
    LLVMContext &context = branch->getContext();
    Metadata *copies = ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), count));
    MDNode *request = count ? MDNode::get(context, {MDString::get(context, "llvm.loop.unroll.count"), copies})
                            : MDNode::get(context, MDString::get(context, "llvm.loop.unroll.full"));
    branch->setMetadata(LLVMContext::MD_loop, makePostTransformationMetadata(context, nullptr, {}, request));
}
