/* Turns printf, and the library's calls of the driver's services, into calls through the worker.
 *
 * Needs: the library linked in.
 * Leaves: no call of printf or of a service by name.
 *
 * Before: printf(format, <2 x float> %v)
 * After:  worker->services->print(worker, format, {{PRINT_FLOAT, 4, 2}, {PRINT_END}}, i64 %x, i64 %y)
 *
 * Every element is a scalar operand, so the vectorizer needs no memory to run the call lane by lane. */
#include "abi/services.h"
#include "compiler/lower/passes.h"
#include "compiler/program/variables.h"
#include "compiler/support/emit.h"
#include <llvm-c/Target.h>

static const struct {
    const char *name;
    size_t offset;
} services[] = {
#define X(result, name, ...) {CALL_SERVICE #name, offsetof(struct services, name)},
    SERVICES(X)
#undef X
};

static LLVMValueRef load_pointer(struct unit *unit, LLVMValueRef base, size_t offset,
                                 enum address_space space)
{
    LLVMValueRef bytes = ir_int64(unit->context, offset);
    LLVMValueRef address = ir_build_offset(unit->builder, base, bytes);
    return LLVMBuildLoad2(unit->builder, LLVMPointerTypeInContext(unit->context, space), address, "");
}

static LLVMValueRef load_service(struct unit *unit, LLVMValueRef worker, size_t offset)
{
    LLVMValueRef table = load_pointer(unit, worker, offsetof(struct worker, services), SPACE_GLOBAL);
    return load_pointer(unit, table, offset, SPACE_PRIVATE);
}

static void lower_service(struct unit *unit, LLVMValueRef call, size_t offset)
{
    LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, load_service(unit, LLVMGetOperand(call, 0), offset));
}

static enum print_kind kind_of(LLVMTypeRef element)
{
    switch (LLVMGetTypeKind(element)) {
    case LLVMHalfTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
        return PRINT_FLOAT;
    case LLVMPointerTypeKind:
        return PRINT_POINTER;
    case LLVMIntegerTypeKind:
        return PRINT_INTEGER;
    default:
        return PRINT_END;
    }
}

static LLVMValueRef widen(struct unit *unit, LLVMValueRef element, enum print_kind kind)
{
    LLVMTypeRef word = LLVMInt64TypeInContext(unit->context);
    if (kind == PRINT_POINTER)
        return LLVMBuildPtrToInt(unit->builder, element, word, "");
    if (kind == PRINT_INTEGER)
        return LLVMBuildIntCast2(unit->builder, element, word, false, "");
    LLVMValueRef wide = LLVMBuildFPCast(unit->builder, element, LLVMDoubleTypeInContext(unit->context), "");
    return LLVMBuildBitCast(unit->builder, wide, word, "");
}

static struct print_argument push_elements(struct unit *unit, LLVMValueRef value, struct list *arguments)
{
    LLVMTypeRef type = LLVMTypeOf(value), element_type = ir_element_type(type);
    enum print_kind kind = kind_of(element_type);
    if (kind == PRINT_END)
        return (struct print_argument){PRINT_END, 0, 0};
    for (unsigned i = 0; i < ir_element_count(type); i++) {
        LLVMValueRef index = ir_int32(unit->context, i);
        LLVMValueRef element =
            ir_is_vector(type) ? LLVMBuildExtractElement(unit->builder, value, index, "") : value;
        list_push(arguments, widen(unit, element, kind));
    }
    uint8_t bytes = LLVMStoreSizeOfType(unit->layout, element_type);
    return (struct print_argument){kind, bytes < 8 ? bytes : 8, ir_element_count(type)};
}

static void lower_printf(struct unit *unit, LLVMValueRef call, size_t offset)
{
    enum { WORKER, FORMAT, TYPES, FIXED_COUNT };
    unsigned count = LLVMGetNumArgOperands(call);
    struct print_argument *types = ARENA_NEW(unit->arena, struct print_argument, count);
    struct list arguments = {.arena = unit->arena};
    while (arguments.count < FIXED_COUNT)
        list_push(&arguments, NULL);
    for (unsigned i = 1; i < count; i++)
        types[i - 1] = push_elements(unit, LLVMGetOperand(call, i), &arguments);
    LLVMValueRef *values = (LLVMValueRef *)arguments.items;
    values[WORKER] = ir_build_call(unit->builder, CALL_WORKER,
                                   LLVMPointerTypeInContext(unit->context, SPACE_GLOBAL), NULL, 0);
    values[FORMAT] = LLVMGetOperand(call, 0);
    LLVMValueRef bytes =
        LLVMConstStringInContext2(unit->context, (const char *)types, count * sizeof *types, true);
    values[TYPES] = add_constant(unit->module, bytes, "print.types");
    LLVMTypeRef fixed[] = {LLVMTypeOf(values[WORKER]), LLVMTypeOf(values[FORMAT]), LLVMTypeOf(values[TYPES])};
    LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(call), fixed, FIXED_COUNT, true);
    LLVMValueRef print = load_service(unit, values[WORKER], offset);
    ir_replace(call, LLVMBuildCall2(unit->builder, type, print, values, arguments.count, ""));
}

static void lower_calls(struct unit *unit, const char *name, size_t offset,
                        void (*lower)(struct unit *, LLVMValueRef call, size_t offset))
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (!function || !LLVMIsDeclaration(function))
        return;
    for (LLVMUseRef use; (use = LLVMGetFirstUse(function));) {
        LLVMPositionBuilderBefore(unit->builder, LLVMGetUser(use));
        lower(unit, LLVMGetUser(use), offset);
    }
    LLVMDeleteFunction(function);
}

bool lower_services(struct unit *unit)
{
    lower_calls(unit, "printf", offsetof(struct services, print), lower_printf);
    for (size_t i = 0; i < COUNT_OF(services); i++)
        lower_calls(unit, services[i].name, services[i].offset, lower_service);
    return true;
}
