// Clang 22's code generator crashes on a kernel or a block that is not written in the plainest way, such as
// `kernel void (k)()` or `(^{})()`. Here each gets that form, or is refused.
#include "compiler/bridge/plain_forms.h"
#include "compiler/bridge/mender.h"
#include <clang/AST/Attr.h>
#include <clang/AST/DeclGroup.h>
#include <llvm/ADT/SmallPtrSet.h>

using namespace clang;

namespace
{
bool isBlock(const Stmt *statement)
{
    const auto *expression = dyn_cast_or_null<Expr>(statement);
    return expression && !expression->getType().isNull() && expression->getType()->isBlockPointerType();
}

// Leaves only implicit casts around a block. _Generic counts as parentheses.
void unwrapBlock(ASTContext &context, Stmt *&outermost)
{
    for (Stmt **place = &outermost; isBlock(*place); place = &*(*place)->child_begin()) {
        *place = cast<Expr>(*place)->IgnoreParens();
        if (auto *written = dyn_cast<CStyleCastExpr>(*place))
            *place = ImplicitCastExpr::Create(context, written->getType(), written->getCastKind(),
                                              written->getSubExpr(), nullptr, written->getValueKind(), {});
        if (!isa<ImplicitCastExpr, FullExpr>(*place))
            return;
    }
}

struct PlainFormMender : Mender {
    llvm::SmallPtrSet<const Decl *, 4> unfinished; // the variables whose initializers are being visited

    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *declaration : group)
            mend(declaration);
        return true;
    }

    // One that was declared through a typedef even has the wrong calling convention.
    bool VisitFunctionDecl(FunctionDecl *function) override
    {
        if (function->hasAttr<DeviceKernelAttr>() && function->doesThisDeclarationHaveABody()) {
            const auto *type = function->getType()->castAs<FunctionType>();
            function->setType(QualType(
                context->adjustFunctionType(type, type->getExtInfo().withCallingConv(CC_DeviceKernel)), 0));
        }
        return true;
    }

    bool TraverseVarDecl(VarDecl *variable) override
    {
        if (!variable->getType()->isBlockPointerType() || !variable->hasInit())
            return Mender::TraverseVarDecl(variable);
        unwrapBlock(*context, *variable->getInitAddress());
        unfinished.insert(variable);
        bool goes_on = Mender::TraverseVarDecl(variable);
        unfinished.erase(variable);
        return goes_on;
    }

    bool VisitDeclRefExpr(DeclRefExpr *name) override
    {
        return !unfinished.contains(name->getDecl()) ||
               refuse(*name, "a block cannot be used in its own initializer");
    }

    // Clang finds a block's function by following names to its literal.
    bool leadsToLiteral(const Expr *block) const
    {
        while (const auto *name = dyn_cast<DeclRefExpr>(block->IgnoreCasts())) {
            const auto *variable = dyn_cast<VarDecl>(name->getDecl());
            if (!variable || !variable->hasInit() || unfinished.contains(variable))
                return unfinished.contains(variable); // which has an error of its own
            block = variable->getInit();
        }
        return isa<BlockExpr>(block->IgnoreCasts());
    }

    bool VisitCallExpr(CallExpr *call) override
    {
        for (Stmt *&part : call->children()) {
            unwrapBlock(*context, part);
            if (isBlock(part) && !leadsToLiteral(cast<Expr>(part)))
                return refuse(*cast<Expr>(part),
                              "a block must be a literal, or a variable that is initialized with one");
        }
        return true;
    }

    // Clang has given up on this, and if it had said so, nothing would be visited.
    bool VisitRecoveryExpr(RecoveryExpr *expression) override
    {
        return refuse(*expression, "the compiler does not support this expression");
    }
};
} // namespace

std::unique_ptr<ASTConsumer> makePlainFormMender()
{
    return std::make_unique<PlainFormMender>();
}
