/* The driver reads the strings that printf prints, unchecked. So the kernel first reads the start of each,
 * which gives 0 if it lies outside its object.
 *
 *     printf("%s", p)     becomes     printf("%s", *p ? p : "")
 *
 * Needs: variables not yet marked. */
#include "compiler/bridge/analysis.h"
#include "compiler/bridge/module.h"
#include "compiler/check/passes.h"
#include "compiler/check/report.h"
#include <string.h>

/* Empty unless it is a constant. */
static const char *format_of(struct unit *unit, LLVMValueRef call)
{
    int64_t offset = 0;
    LLVMValueRef variable = bridge_strip_offsets(unit->module, LLVMGetOperand(call, 0), &offset);
    LLVMValueRef value = LLVMIsAGlobalVariable(variable) ? LLVMGetInitializer(variable) : NULL;
    if (offset || !value || !LLVMIsAConstantDataSequential(value))
        return "";
    size_t size;
    const char *text = LLVMGetRawDataValues(value, &size);
    return job_format(unit->job, "%.*s", (int)size, text);
}

static void check_string(struct unit *unit, LLVMValueRef call, unsigned index)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef string = LLVMGetOperand(call, index);
    if (!ir_is_pointer(LLVMTypeOf(string)))
        return;
    LLVMTypeRef byte = LLVMInt8TypeInContext(unit->context);
    LLVMValueRef empty =
        LLVMConstPointerCast(check_add_record(unit, LLVMConstNull(byte), "nothing"), LLVMTypeOf(string));
    check_position(unit, call);
    LLVMValueRef has_text = LLVMBuildIsNotNull(builder, LLVMBuildLoad2(builder, byte, string, ""), "");
    LLVMSetOperand(call, index, LLVMBuildSelect(builder, has_text, string, empty, ""));
}

static void check_call_of_printf(struct unit *unit, LLVMValueRef call)
{
    const char *at = format_of(unit, call);
    for (unsigned index = 1; index < LLVMGetNumArgOperands(call); at++) {
        at = strchr(at, '%');
        at = at ? strpbrk(at + 1, "%diouxXfFeEgGaAcsp") : NULL;
        if (!at)
            return;
        if (*at == 's')
            check_string(unit, call, index);
        index += *at != '%';
    }
}

bool check_strings(struct unit *unit)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, "printf");
    if (function && LLVMIsDeclaration(function))
        FOR_EACH_USE(use, function)
            check_call_of_printf(unit, LLVMGetUser(use));
    return true;
}
