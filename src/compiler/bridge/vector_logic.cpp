// Clang 22 evaluates a constant `a && b` of vectors to 1, where it should be -1. So the linker sends its
// requests for operators here, and that one is built as `(a != 0) & (b != 0)`. Likewise for `||`.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

using namespace clang;

#define CREATE                                                                                    \
    "_ZN5clang14BinaryOperator6CreateERKNS_10ASTContextEPNS_4ExprES5_NS_18BinaryOperatorKindENS_" \
    "8QualTypeENS_13ExprValueKindENS_14ExprObjectKindENS_14SourceLocationENS_17FPOptionsOverrideE"
using Creator = BinaryOperator *(const ASTContext &, Expr *, Expr *, BinaryOperatorKind, QualType,
                                 ExprValueKind, ExprObjectKind, SourceLocation, FPOptionsOverride);
Creator realOperator __asm__("__real_" CREATE);
Creator createOperator __asm__("__wrap_" CREATE);

BinaryOperator *createOperator(const ASTContext &context, Expr *left, Expr *right, BinaryOperatorKind opcode,
                               QualType type, ExprValueKind value, ExprObjectKind object, SourceLocation at,
                               FPOptionsOverride options)
{
    if (BinaryOperator::isLogicalOp(opcode) && type->isVectorType()) {
        for (Expr **operand : {&left, &right})
            *operand =
                realOperator(context, *operand, new (context) ImplicitValueInitExpr((*operand)->getType()),
                             BO_NE, type, value, object, at, options);
        opcode = opcode == BO_LAnd ? BO_And : BO_Or;
    }
    return realOperator(context, left, right, opcode, type, value, object, at, options);
}
