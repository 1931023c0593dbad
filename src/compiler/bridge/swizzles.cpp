// Works round Clang 22, which stores to `v.even[i]` as if the swizzle's components lay side by side. Here it
// becomes `v[0x6420 >> (i & 3) * 4 & 15]`. tests/passes/llvm_swizzle.cl shows when this can go.
//
// Clang also reads past a vector of 3 for its `hi` or `odd`, and crashes on `v.xyz.hi`. Here they select from
// a copy with a fourth component of 0.
#include "compiler/bridge/swizzles.h"
#include "compiler/bridge/mender.h"
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/DeclGroup.h>
#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace
{
// Plain arithmetic, since Clang may check it again for a template's next instance.
Expr *componentOf(ASTContext &context, const ExtVectorElementExpr &swizzle, Expr *index)
{
    SourceLocation at = swizzle.getAccessorLoc();
    QualType type = context.UnsignedLongTy;
    auto literal = [&](uint64_t value) {
        return IntegerLiteral::Create(context, llvm::APInt(64, value), type, at);
    };
    auto apply = [&](Expr *left, BinaryOperatorKind kind, Expr *right) {
        return BinaryOperator::Create(context, left, right, kind, type, VK_PRValue, OK_Ordinary, at, {});
    };
    SmallVector<uint32_t> components;
    swizzle.getEncodedElementAccess(components);
    if (components.size() == 3)
        components.push_back(components[0]);
    uint64_t digits = 0;
    for (uint32_t component : llvm::reverse(components))
        digits = digits << 4 | component;
    index = ImplicitCastExpr::Create(context, type, CK_IntegralCast, index, nullptr, VK_PRValue, {});
    Expr *shift = apply(apply(index, BO_And, literal(components.size() - 1)), BO_Mul, literal(4));
    return apply(apply(literal(digits), BO_Shr, shift), BO_And, literal(15));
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

bool isVectorOfThree(QualType type)
{
    return type->isVectorType() && type->castAs<VectorType>()->getNumElements() == 3;
}

bool reachesPastVector(const ExtVectorElementExpr &swizzle)
{
    QualType base = swizzle.getBase()->getType();
    return isVectorOfThree(swizzle.isArrow() ? base->getPointeeType() : base) &&
           (swizzle.getAccessor().isStr("hi") || swizzle.getAccessor().isStr("odd"));
}

bool reachesPastSwizzle(const ExtVectorElementExpr &swizzle)
{
    return isSwizzledObject(swizzle.getBase()) && reachesPastVector(swizzle);
}

Expr *valueOf(ASTContext &context, Expr *expression)
{
    return expression->isPRValue()
               ? expression
               : ImplicitCastExpr::Create(context, expression->getType().getUnqualifiedType(),
                                          CK_LValueToRValue, expression, nullptr, VK_PRValue, {});
}

Expr *paddedCopy(ASTContext &context, Expr *vector)
{
    SourceLocation at = vector->getExprLoc();
    QualType type = vector->getType().getUnqualifiedType();
    SmallVector<Expr *> operands = {valueOf(context, vector), new (context) ImplicitValueInitExpr(type)};
    for (uint32_t component = 0; component < 4; component++) {
        llvm::APSInt index = context.MakeIntValue(component, context.IntTy);
        operands.push_back(ConstantExpr::Create(
            context, IntegerLiteral::Create(context, index, context.IntTy, at), APValue(index)));
    }
    return new (context) ShuffleVectorExpr(
        context, operands, context.getExtVectorType(type->castAs<VectorType>()->getElementType(), 4), at, at);
}

// Makes a chain of swizzles and subscripts select from a copy, if it reaches past a vector.
bool selectFromCopy(ASTContext &context, Expr *part)
{
    auto *swizzle = dyn_cast<ExtVectorElementExpr>(part);
    auto *comma = dyn_cast<BinaryOperator>(part);
    if (swizzle && reachesPastVector(*swizzle)) {
        swizzle->setBase(paddedCopy(context, vectorOf(context, *swizzle)));
    } else if (comma && comma->isCommaOp()) {
        if (!selectFromCopy(context, comma->getRHS()))
            return false;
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

struct SwizzleMender : Mender, ASTMutationListener {
    SmallVector<Decl *> instances;
    bool has_padded = false;

    // A template shares expressions with its instances, so they wait until no more can be made. So does their
    // code.
    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *declaration : group) {
            auto *function = dyn_cast<FunctionDecl>(declaration);
            if (function && function->getTemplateSpecializationKind() == TSK_ImplicitInstantiation)
                instances.push_back(function);
            else
                mend(declaration);
        }
        return true;
    }

    void HandleTranslationUnit(ASTContext &) override
    {
        for (Decl *instance : instances)
            mend(instance);
    }

    // These parts of a template's instance come by themselves.
    ASTMutationListener *GetASTMutationListener() override
    {
        return this;
    }

    void DefaultMemberInitializerInstantiated(const FieldDecl *field) override
    {
        mend(const_cast<FieldDecl *>(field));
    }

    void DefaultArgumentInstantiated(const ParmVarDecl *parameter) override
    {
        mend(const_cast<ParmVarDecl *>(parameter));
    }

    void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override
    {
        mend(variable);
    }

    // A template comes again for each instance.
    bool TraverseDecl(Decl *declaration) override
    {
        if (!declaration || declaration->isTemplated())
            return true;
        bool goes_on = DynamicRecursiveASTVisitor::TraverseDecl(declaration);
        // The value that Clang remembers may stem from a fourth component.
        auto *variable = dyn_cast<VarDecl>(declaration);
        if (EvaluatedStmt *known = has_padded && variable ? variable->getEvaluatedStmt() : nullptr) {
            known->WasEvaluated = false;
            known->Evaluated = APValue();
        }
        return goes_on;
    }

    // The body of a generic lambda is a template too.
    bool TraverseLambdaExpr(LambdaExpr *lambda) override
    {
        return lambda->isGenericLambda() ? traverseAll(lambda->capture_inits())
                                         : DynamicRecursiveASTVisitor::TraverseLambdaExpr(lambda);
    }

    // Code is made from the form that has the conversions.
    bool TraverseInitListExpr(InitListExpr *list) override
    {
        return traverseAll((list->isSemanticForm() ? list : list->getSemanticForm())->children());
    }

    template <class Range> bool traverseAll(Range items)
    {
        return llvm::all_of(items, [this](Stmt *item) { return TraverseStmt(item); });
    }

    // The operands of these three are not evaluated.
    bool TraverseUnaryExprOrTypeTraitExpr(UnaryExprOrTypeTraitExpr *) override
    {
        return true;
    }

    bool TraverseTypeOfExprTypeLoc(TypeOfExprTypeLoc, bool) override
    {
        return true;
    }

    bool TraverseDecltypeTypeLoc(DecltypeTypeLoc, bool) override
    {
        return true;
    }

    bool VisitImplicitCastExpr(ImplicitCastExpr *read) override
    {
        if (read->getCastKind() == CK_LValueToRValue && selectFromCopy(*context, read->getSubExpr())) {
            read->setCastKind(CK_NoOp);
            has_padded = true;
        }
        return true;
    }

    // This reads its operand with no cast.
    bool VisitAsTypeExpr(AsTypeExpr *read) override
    {
        has_padded |= selectFromCopy(*context, read->getSrcExpr());
        // Or storing the result would look like storing a vector of 3.
        if (isVectorOfThree(read->getSrcExpr()->getType()) && !isVectorOfThree(read->getType()))
            *read->child_begin() = paddedCopy(*context, read->getSrcExpr());
        return true;
    }

    bool VisitExtVectorElementExpr(ExtVectorElementExpr *swizzle) override
    {
        has_padded |= swizzle->isPRValue() && selectFromCopy(*context, swizzle);
        // Or `(v.hi = w).xyxy` would be one shuffle, which looks like the padding of a vector of 3.
        if (swizzle->isPRValue() && isSwizzledObject(swizzle->getBase()))
            swizzle->setBase(valueOf(*context, swizzle->getBase()));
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
