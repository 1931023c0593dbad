// In `*(local float4 *)&floats[i]` Clang states the variable's alignment, where other compilers assume the
// type's. The check for misaligned accesses needs the type's, which a typedef may have lowered. Clang does
// not look for the variable behind a unary plus.
//
//     (T *)p     becomes     (T *)+p
#include "compiler/bridge/casts.h"
#include "compiler/bridge/mender.h"
#include <clang/AST/DeclGroup.h>

using namespace clang;

namespace
{
struct CastMender : Mender {
    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *declaration : group)
            mend(declaration);
        return true;
    }

    bool VisitExplicitCastExpr(ExplicitCastExpr *written) override
    {
        Expr *operand = written->getSubExpr();
        CastKind kind = written->getCastKind();
        if ((kind == CK_BitCast || kind == CK_AddressSpaceConversion) && operand->isPRValue() &&
            operand->getType()->isPointerType())
            written->setSubExpr(UnaryOperator::Create(*context, operand, UO_Plus, operand->getType(),
                                                      VK_PRValue, OK_Ordinary, operand->getExprLoc(), false,
                                                      {}));
        return true;
    }
};
} // namespace

std::unique_ptr<ASTConsumer> makeCastMender()
{
    return std::make_unique<CastMender>();
}
