// Works round Clang 22, which stores to `v.even[i]` as if the swizzle's components lay side by side. Here it
// becomes `v[(int4){0, 2, 4, 6}[i]]`. tests/passes/llvm_swizzle.cl shows when this can go.
#include "compiler/bridge/swizzles.h"
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclGroup.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/Expr.h>

using namespace clang;

namespace
{
Expr *componentOf(ASTContext &context, const ExtVectorElementExpr &swizzle, Expr *index)
{
    SourceLocation at = swizzle.getAccessorLoc();
    SmallVector<uint32_t> components;
    swizzle.getEncodedElementAccess(components);
    SmallVector<Expr *> literals;
    for (uint32_t component : components)
        literals.push_back(IntegerLiteral::Create(context, llvm::APInt(32, component), context.IntTy, at));
    auto *table = new (context) InitListExpr(context, at, literals, at);
    table->setType(context.getExtVectorType(context.IntTy, literals.size()));
    return new (context) ArraySubscriptExpr(table, index, context.IntTy, VK_PRValue, OK_Ordinary, at);
}

Expr *vectorOf(ASTContext &context, ExtVectorElementExpr &swizzle)
{
    Expr *base = swizzle.getBase();
    if (!swizzle.isArrow())
        return base;
    return UnaryOperator::Create(context, base, UO_Deref, base->getType()->getPointeeType(), VK_LValue,
                                 OK_Ordinary, swizzle.getAccessorLoc(), false, {});
}

struct SwizzleMender : ASTConsumer, DynamicRecursiveASTVisitor {
    ASTContext *context = nullptr;

    void Initialize(ASTContext &given) override
    {
        context = &given;
    }

    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *declaration : group)
            if (!context->getDiagnostics().hasErrorOccurred())
                TraverseDecl(declaration);
        return true;
    }

    // A template comes again for each instance.
    bool TraverseDecl(Decl *declaration) override
    {
        return !declaration || declaration->isTemplated() ||
               DynamicRecursiveASTVisitor::TraverseDecl(declaration);
    }

    bool VisitArraySubscriptExpr(ArraySubscriptExpr *subscript) override
    {
        for (ExtVectorElementExpr *swizzle;
             (swizzle = dyn_cast<ExtVectorElementExpr>(subscript->getLHS()->IgnoreParens())) &&
             swizzle->isLValue() && swizzle->getType()->isVectorType();) {
            subscript->setRHS(componentOf(*context, *swizzle, subscript->getRHS()));
            subscript->setLHS(vectorOf(*context, *swizzle));
        }
        return true;
    }
};
} // namespace

std::unique_ptr<ASTConsumer> makeSwizzleMender()
{
    return std::make_unique<SwizzleMender>();
}
