// Clang 22 lets 0 initialize an event_t, but not an element of an array of them, where it asks whether 0
// could be assigned. So the linker sends that question here.
#include <clang/Sema/Sema.h>

using namespace clang;

#define CHECK \
    "_ZN5clang4Sema32CheckSingleAssignmentConstraintsENS_8QualTypeERNS_12ActionResultIPNS_4ExprELb1EEEbbb"
using Checker = AssignConvertType(Sema *, QualType, ExprResult &, bool, bool, bool);
Checker realAssignment __asm__("__real_" CHECK);
Checker checkAssignment __asm__("__wrap_" CHECK);

AssignConvertType checkAssignment(Sema *sema, QualType type, ExprResult &value, bool diagnoses,
                                  bool is_audited, bool converts)
{
    if (!type->isEventT() || !value.isUsable() ||
        !value.get()->isNullPointerConstant(sema->Context, Expr::NPC_ValueDependentIsNotNull) ||
        !value.get()->getType()->isIntegerType())
        return realAssignment(sema, type, value, diagnoses, is_audited, converts);
    if (converts)
        value = sema->ImpCastExprToType(value.get(), type.getUnqualifiedType(), CK_ZeroToOCLOpaqueType);
    return AssignConvertType::Compatible;
}
