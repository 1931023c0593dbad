#include "compiler/bridge/debug_info.h"
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

LLVMMetadataRef bridge_enclosing_scope(LLVMMetadataRef scope)
{
    auto *block = dyn_cast<DILexicalBlockBase>(unwrap(scope));
    return block ? wrap(block->getScope()) : nullptr;
}

LLVMMetadataRef bridge_outermost_subprogram(LLVMMetadataRef location)
{
    return wrap(unwrap<DILocation>(location)->getInlinedAtScope()->getSubprogram());
}

LLVMMetadataRef bridge_copy_scope(LLVMMetadataRef scope, LLVMMetadataRef parent)
{
    TempMDNode copy = unwrap<MDNode>(scope)->clone();
    if (auto *block = dyn_cast<DILexicalBlockBase>(copy.get()))
        block->replaceScope(unwrap<DIScope>(parent));
    return wrap(MDNode::replaceWithDistinct(std::move(copy)));
}

LLVMMetadataRef bridge_copy_location(LLVMMetadataRef location, LLVMMetadataRef scope,
                                     LLVMMetadataRef inlined_at)
{
    auto *old = unwrap<DILocation>(location);
    return wrap(DILocation::getDistinct(old->getContext(), old->getLine(), old->getColumn(), unwrap(scope),
                                        unwrap(inlined_at)));
}

LLVMMetadataRef bridge_copy_variable(LLVMMetadataRef variable, LLVMMetadataRef scope)
{
    auto *local = dyn_cast<DILocalVariable>(unwrap(variable));
    DIVariable *old = local;
    if (!local)
        old = unwrap<DIGlobalVariableExpression>(variable)->getVariable();
    return wrap(
        DILocalVariable::get(old->getContext(), unwrap<DILocalScope>(scope), old->getName(), old->getFile(),
                             old->getLine(), old->getType(), local ? local->getArg() : 0,
                             local ? local->getFlags() : DINode::FlagZero, old->getAlignInBits(), nullptr));
}

LLVMMetadataRef bridge_global_description(LLVMValueRef global)
{
    auto *variable = dyn_cast<GlobalVariable>(unwrap(global));
    auto *found = variable
                      ? cast_or_null<DIGlobalVariableExpression>(variable->getMetadata(LLVMContext::MD_dbg))
                      : nullptr;
    return found && !found->getVariable()->getName().empty() ? wrap(found) : nullptr;
}

void bridge_rename_subprogram(LLVMMetadataRef subprogram, const char *name)
{
    enum { NAME_OPERAND = 2 };
    auto *node = unwrap<DISubprogram>(subprogram);
    node->replaceOperandWith(NAME_OPERAND, MDString::get(node->getContext(), name));
}

void bridge_forget_linkage_name(LLVMMetadataRef subprogram)
{
    for (auto *node = unwrap<DISubprogram>(subprogram); node; node = node->getDeclaration())
        node->replaceLinkageName(nullptr);
}

static bool isInMemoryOfFunction(const Metadata *node)
{
    auto *global = dyn_cast<DIGlobalVariableExpression>(node);
    return global ? isa_and_nonnull<DILocalScope>(global->getVariable()->getScope()) &&
                        !global->getExpression()->isConstant()
                  : isa<DILocalVariable, DILabel>(node);
}

static MDTuple *withoutVariables(LLVMContext &context, MDTuple *nodes)
{
    SmallVector<Metadata *> kept;
    if (nodes)
        append_range(kept, nodes->operands());
    erase_if(kept, isInMemoryOfFunction);
    return MDTuple::get(context, kept);
}

void bridge_forget_variables(LLVMModuleRef module)
{
    LLVMContext &context = unwrap(module)->getContext();
    for (DICompileUnit *unit : unwrap(module)->debug_compile_units())
        unit->replaceGlobalVariables(withoutVariables(context, unit->getGlobalVariables().get()));
    for (Function &function : *unwrap(module))
        if (DISubprogram *subprogram = function.isDeclaration() ? nullptr : function.getSubprogram())
            subprogram->replaceRetainedNodes(withoutVariables(context, subprogram->getRetainedNodes().get()));
}

void bridge_strip_debug_info(LLVMValueRef function)
{
    stripDebugInfo(*unwrap<Function>(function));
}

static variable_record describe(const DbgVariableRecord &record, Instruction &before)
{
    const DIExpression *expression = record.getExpression();
    auto part = expression->getFragmentInfo();
    ArrayRef<uint64_t> operations = expression->getElements().drop_back(part ? 3 : 0);
    bool is_plain = !record.isKillLocation() && !record.hasArgList() &&
                    (record.isDbgDeclare() ? !part : operations.empty());
    return {wrap(&before),
            is_plain ? wrap(record.getVariableLocationOp(0)) : nullptr,
            wrap(record.getVariable()),
            wrap(record.getDebugLoc().get()),
            record.isDbgDeclare(),
            part ? part->OffsetInBits / 8 : 0,
            operations.data(),
            static_cast<unsigned>(operations.size())};
}

void bridge_take_records(LLVMValueRef function, void (*visit)(void *, const variable_record *), void *data)
{
    std::vector<variable_record> records;
    for (Instruction &instruction : instructions(unwrap<Function>(function))) {
        for (const DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
            if (visit)
                records.push_back(describe(record, instruction));
        instruction.dropDbgRecords();
    }
    for (const variable_record &record : records)
        visit(data, &record);
}

void bridge_drop_address_classes(LLVMValueRef function)
{
    for (Instruction &instruction : instructions(unwrap<Function>(function)))
        for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
            unsigned space = 0;
            const DIExpression *rest = DIExpression::extractAddressClass(record.getExpression(), space);
            record.setExpression(rest ? const_cast<DIExpression *>(rest)
                                      : DIExpression::get(instruction.getContext(), {}));
        }
}

void bridge_mend_captures(LLVMValueRef function)
{
    for (Instruction &instruction : instructions(unwrap<Function>(function)))
        for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
            ArrayRef<uint64_t> operations = record.getExpression()->getElements();
            if (record.isDbgDeclare() && isa_and_nonnull<Argument>(record.getAddress()) &&
                record.getExpression()->startsWithDeref())
                record.setExpression(DIExpression::get(instruction.getContext(), operations.drop_front()));
        }
}

uint64_t bridge_variable_bytes(LLVMMetadataRef variable)
{
    return unwrap<DIVariable>(variable)->getSizeInBits().value_or(0) / 8;
}

void bridge_visit_files(LLVMModuleRef module, void (*visit)(void *, LLVMMetadataRef), void *data)
{
    DebugInfoFinder finder;
    finder.processModule(*unwrap(module));
    SmallVector<DIScope *> scopes(finder.subprograms());
    append_range(scopes, finder.scopes());
    for (DIScope *scope : scopes)
        if (scope->getFile())
            visit(data, wrap(scope->getFile()));
}

void bridge_set_file_of_units(LLVMModuleRef module, const char *folder, const char *name)
{
    enum { FILE_OPERAND };
    for (DICompileUnit *unit : unwrap(module)->debug_compile_units())
        unit->replaceOperandWith(FILE_OPERAND, DIFile::get(unit->getContext(), name, folder));
}

void bridge_move_file(LLVMMetadataRef file, const char *folder, const char *name)
{
    enum { NAME_OPERAND, FOLDER_OPERAND };
    auto *node = unwrap<DIFile>(file);
    node->replaceOperandWith(NAME_OPERAND, MDString::get(node->getContext(), name));
    node->replaceOperandWith(FOLDER_OPERAND, MDString::get(node->getContext(), folder));
}
