#include "compiler/bridge/module.h"
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

void bridge_on_no_memory(void (*handler)())
{
    std::set_new_handler(handler);
    install_bad_alloc_error_handler([](void *, const char *, bool) { std::get_new_handler()(); });
}

uint64_t bridge_reported_frame_bytes(LLVMDiagnosticInfoRef diagnostic)
{
    auto *frame = dyn_cast<DiagnosticInfoStackSize>(unwrap(diagnostic));
    return frame ? frame->getStackSize() : 0;
}

bool bridge_materialize(LLVMValueRef function)
{
    return !errorToBool(unwrap<Function>(function)->materialize());
}

bool bridge_materialize_all(LLVMModuleRef module)
{
    return !errorToBool(unwrap(module)->materializeAll());
}

void bridge_delete_body(LLVMValueRef function)
{
    unwrap<Function>(function)->deleteBody();
    unwrap<Function>(function)->setComdat(nullptr);
}

// Clang makes invalid casts to and from handles that are target types, and has no option against them.
// So the linker sends its requests for one here.
Type *pointerForHandle(LLVMContext &, StringRef, ArrayRef<Type *>, ArrayRef<unsigned>) __asm__(
    "__wrap__ZN4llvm13TargetExtType3getERNS_11LLVMContextENS_9StringRefENS_8ArrayRefIPNS_4TypeEEENS4_IjEE");
Type *pointerForHandle(LLVMContext &context, StringRef name, ArrayRef<Type *>, ArrayRef<unsigned>)
{
    return unwrap(handle_type(wrap(&context), name.data(), name.size()));
}

namespace
{
struct HandleRemapper : ValueMapTypeRemapper {
    Type *remapType(Type *type) override
    {
        if (auto *handle = dyn_cast<TargetExtType>(type))
            return pointerForHandle(type->getContext(), handle->getName(), {}, {});
        auto parts = map_to_vector(type->subtypes(), [&](Type *part) { return remapType(part); });
        if (type->subtypes() == ArrayRef(parts))
            return type;
        if (auto *structure = dyn_cast<StructType>(type))
            return StructType::get(type->getContext(), parts, structure->isPacked());
        if (type->isArrayTy())
            return ArrayType::get(parts[0], type->getArrayNumElements());
        return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), type->isFunctionVarArg());
    }
};
} // namespace

void bridge_replace_handle_types(LLVMModuleRef module)
{
    HandleRemapper types;
    bool found = false;
    for (Function &old : make_early_inc_range(*unwrap(module))) {
        auto *type = cast<FunctionType>(types.remapType(old.getFunctionType()));
        if (type == old.getFunctionType())
            continue;
        Function *function = Function::Create(type, old.getLinkage(), "", unwrap(module));
        function->copyAttributesFrom(&old);
        function->takeName(&old);
        function->splice(function->end(), &old);
        for (auto [from, to] : zip(old.args(), function->args())) {
            from.mutateType(to.getType());
            from.replaceAllUsesWith(&to);
        }
        old.replaceAllUsesWith(function);
        old.eraseFromParent();
        found = true;
    }
    if (!found)
        return;
    ValueToValueMapTy values;
    for (Function &function : *unwrap(module))
        RemapFunction(function, values, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges, &types);
}

void bridge_move_body(LLVMValueRef from, LLVMValueRef to)
{
    unwrap<Function>(to)->splice(unwrap<Function>(to)->end(), unwrap<Function>(from));
}

void bridge_move_to_end(LLVMValueRef function)
{
    auto &functions = unwrap<Function>(function)->getParent()->getFunctionList();
    functions.splice(functions.end(), functions, unwrap<Function>(function)->getIterator());
}

void bridge_merge_into_predecessor(LLVMBasicBlockRef block)
{
    MergeBlockIntoPredecessor(unwrap(block));
}

bool bridge_inline(LLVMValueRef call, void (*visit)(void *, LLVMValueRef), void *data)
{
    InlineFunctionInfo info;
    if (!InlineFunction(*unwrap<CallBase>(call), info, false, nullptr, false).isSuccess())
        return false;
    for (CallBase *inner : info.InlinedCallSites)
        visit(data, wrap(inner));
    return true;
}

void bridge_expand_constant_users(LLVMValueRef constant)
{
    convertUsersOfConstantsToInstructions(unwrap<Constant>(constant));
}

LLVMValueRef bridge_strip_offsets(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset)
{
    APInt bytes(64, 0);
    Value *base =
        unwrap(pointer)->stripAndAccumulateConstantOffsets(unwrap(module)->getDataLayout(), bytes, true);
    *offset = bytes.getSExtValue();
    return wrap(base);
}

LLVMValueRef bridge_fold_constant(LLVMModuleRef module, LLVMValueRef constant)
{
    return wrap(ConstantFoldConstant(unwrap<Constant>(constant), unwrap(module)->getDataLayout()));
}

static APInt bitsOf(LLVMValueRef constant)
{
    auto *real = dyn_cast<ConstantFP>(unwrap(constant));
    return real ? real->getValueAPF().bitcastToAPInt() : unwrap<ConstantInt>(constant)->getValue();
}

uint64_t bridge_constant_bits(LLVMValueRef constant)
{
    return bitsOf(constant).getLimitedValue();
}

void bridge_store_constant(LLVMValueRef constant, uint8_t *bytes, unsigned size)
{
    StoreIntToMemory(bitsOf(constant), bytes, size);
}

LLVMValueRef bridge_metadata_operand(LLVMValueRef function, const char *name, unsigned index)
{
    MDNode *node = unwrap<Function>(function)->getMetadata(name);
    if (!node || index >= node->getNumOperands() || !node->getOperand(index))
        return nullptr;
    auto *value = dyn_cast<ValueAsMetadata>(node->getOperand(index));
    return wrap(value ? value->getValue()
                      : MetadataAsValue::get(node->getContext(), node->getOperand(index)));
}

void bridge_clear_fast_math(LLVMValueRef instruction)
{
    unwrap<Instruction>(instruction)->copyFastMathFlags(FastMathFlags());
}

const char *bridge_function_name(LLVMMetadataRef scope)
{
    StringRef name = unwrap<DILocalScope>(scope)->getSubprogram()->getName();
    return name.empty() ? "" : name.data(); // the context keeps its strings with a NUL
}

char *bridge_demangle(const char *name)
{
    return LLVMCreateMessage(demangle(name).c_str());
}
