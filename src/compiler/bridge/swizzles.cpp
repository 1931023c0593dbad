// Works round Clang 22, which stores to `v.even[i]` as if the swizzle's components lay side by side. Here it
// becomes `v[(int4){0, 2, 4, 6}[i]]`. tests/passes/llvm_swizzle.cl shows when this can go.
//
// Clang also crashes on `v.xyz.hi`, whose second component is none of v's.
#include "compiler/bridge/swizzles.h"
#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTMutationListener.h>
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
    if (components.size() == 3)
        components.push_back(components[0]);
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

bool isSwizzledObject(const Expr *expression)
{
    return expression->isLValue() && expression->getObjectKind() == OK_VectorComponent &&
           expression->getType()->isVectorType();
}

bool reachesPastSwizzle(const ExtVectorElementExpr &swizzle)
{
    return isSwizzledObject(swizzle.getBase()) &&
           swizzle.getBase()->getType()->castAs<VectorType>()->getNumElements() == 3 &&
           (swizzle.getAccessor().isStr("hi") || swizzle.getAccessor().isStr("odd"));
}

// Makes a chain of swizzles and subscripts select from a copy, if it reaches past a swizzle.
bool selectFromCopy(ASTContext &context, Expr *part)
{
    auto *swizzle = dyn_cast<ExtVectorElementExpr>(part);
    if (swizzle && reachesPastSwizzle(*swizzle)) {
        Expr *base = swizzle->getBase();
        swizzle->setBase(ImplicitCastExpr::Create(context, base->getType().getUnqualifiedType(),
                                                  CK_LValueToRValue, base, nullptr, VK_PRValue, {}));
    } else if (!isa<ExtVectorElementExpr, ArraySubscriptExpr, ParenExpr>(part) ||
               !selectFromCopy(context, cast<Expr>(*part->child_begin()))) {
        return false;
    }
    part->setValueKind(VK_PRValue);
    part->setObjectKind(OK_Ordinary);
    return true;
}

// In C++, the result of these is the operand itself.
Expr *assignedBy(Expr *expression)
{
    if (auto *binary = dyn_cast<BinaryOperator>(expression))
        return binary->isAssignmentOp() ? binary->getLHS() : nullptr;
    auto *unary = dyn_cast<UnaryOperator>(expression);
    return unary && unary->isPrefix() ? unary->getSubExpr() : nullptr;
}

// The whole vector that `part` lies in, after the same side effects. `index` becomes one into that.
Expr *wholeVector(ASTContext &context, Expr *part, Expr *&index)
{
    if (!isSwizzledObject(part))
        return part;
    part = part->IgnoreParens();
    if (auto *swizzle = dyn_cast<ExtVectorElementExpr>(part); swizzle && !reachesPastSwizzle(*swizzle)) {
        index = componentOf(context, *swizzle, index);
        return wholeVector(context, vectorOf(context, *swizzle), index);
    }
    if (auto *comma = dyn_cast<BinaryOperator>(part); comma && comma->isCommaOp()) {
        Expr *whole = wholeVector(context, comma->getRHS(), index);
        return BinaryOperator::Create(context, comma->getLHS(), whole, BO_Comma, whole->getType(), VK_LValue,
                                      whole->getObjectKind(), comma->getOperatorLoc(), {});
    }
    Expr *target = assignedBy(part);
    ExtVectorElementExpr *first = nullptr;
    for (Expr *inner = target; inner && isa<ExtVectorElementExpr>(inner->IgnoreParens()) && inner->isLValue();
         inner = first->getBase())
        first = cast<ExtVectorElementExpr>(inner->IgnoreParens());
    if (!first)
        return part;
    Expr *base = first->getBase();
    auto *once = new (context) OpaqueValueExpr(base->getExprLoc(), base->getType(), base->getValueKind(),
                                               base->getObjectKind(), base);
    first->setBase(once);
    Expr *whole = wholeVector(context, target, index);
    return PseudoObjectExpr::Create(context, part, {once, part, whole}, 2);
}

struct SwizzleMender : ASTConsumer, ASTMutationListener, DynamicRecursiveASTVisitor {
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

    // These parts of a template's instance come by themselves.
    ASTMutationListener *GetASTMutationListener() override
    {
        return this;
    }

    void DefaultMemberInitializerInstantiated(const FieldDecl *field) override
    {
        HandleTopLevelDecl(DeclGroupRef(const_cast<FieldDecl *>(field)));
    }

    void DefaultArgumentInstantiated(const ParmVarDecl *parameter) override
    {
        HandleTopLevelDecl(DeclGroupRef(const_cast<ParmVarDecl *>(parameter)));
    }

    void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override
    {
        HandleTopLevelDecl(DeclGroupRef(variable));
    }

    // A template comes again for each instance.
    bool TraverseDecl(Decl *declaration) override
    {
        return !declaration || declaration->isTemplated() ||
               DynamicRecursiveASTVisitor::TraverseDecl(declaration);
    }

    bool TraverseUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr *) override
    {
        return true;
    }

    bool refuse(const Expr &expression, const char *error)
    {
        DiagnosticsEngine &diagnostics = context->getDiagnostics();
        diagnostics.Report(expression.getExprLoc(),
                           diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
            << error;
        return false;
    }

    bool VisitImplicitCastExpr(ImplicitCastExpr *read) override
    {
        if (read->getCastKind() == CK_LValueToRValue && selectFromCopy(*context, read->getSubExpr()))
            read->setCastKind(CK_NoOp);
        return true;
    }

    bool VisitExtVectorElementExpr(ExtVectorElementExpr *swizzle) override
    {
        return !reachesPastSwizzle(*swizzle) ||
               refuse(*swizzle, "'hi' and 'odd' of a swizzle of three components can only be read");
    }

    bool VisitArraySubscriptExpr(ArraySubscriptExpr *subscript) override
    {
        Expr *index = subscript->getRHS();
        subscript->setLHS(wholeVector(*context, subscript->getLHS(), index));
        subscript->setRHS(index);
        return !isSwizzledObject(subscript->getLHS()) ||
               refuse(*subscript, "the device does not support a subscript on this form of swizzle");
    }
};
} // namespace

std::unique_ptr<ASTConsumer> makeSwizzleMender()
{
    return std::make_unique<SwizzleMender>();
}
