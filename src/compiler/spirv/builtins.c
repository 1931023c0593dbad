/* Mangles the names of builtins as Clang does, after the Itanium C++ ABI. */
#include "compiler/spirv/builtins.h"
#include "builtins/archive/lookup.h"
#include <string.h>

enum { MAX_ARGUMENTS = 8 }; /* so that one character counts the substitutions */

struct mangler {
    struct reader *reader;
    struct list seen; /* the types that a substitution can stand for */
};

struct mangled {
    const char *full, *text; /* without and with substitutions */
};

static struct mangled wrap(struct mangler *mangler, const char *prefix, struct mangled inner)
{
    struct job *job = mangler->reader->job;
    char *full = job_format(job, "%s%s", prefix, inner.full);
    for (unsigned i = 0; i < mangler->seen.count; i++)
        if (strcmp(mangler->seen.items[i], full) == 0)
            return (struct mangled){
                full, i ? job_format(job, "S%c_", "0123456789ABCDEFGHIJKLMNOPQRSTUV"[i - 1]) : "S_"};
    list_push(&mangler->seen, full);
    return (struct mangled){full, job_format(job, "%s%s", prefix, inner.text)};
}

static struct mangled mangle_name(struct mangler *mangler, const char *name)
{
    return wrap(mangler, job_format(mangler->reader->job, "%zu", strlen(name)), (struct mangled){name, name});
}

static const struct scalar {
    const char *name, *signed_code, *unsigned_code;
} *find_scalar(struct reader *reader, LLVMTypeRef type)
{
    static const struct scalar integers[] = {
        {"char", "c", "h"}, {"short", "s", "t"}, {"int", "i", "j"}, {"long", "l", "m"}};
    static const struct scalar others[] = {
        {"half", "Dh", "Dh"}, {"float", "f", "f"}, {"double", "d", "d"}, {"void", "v", "v"}};
    static const LLVMTypeKind other_kinds[] = {LLVMHalfTypeKind, LLVMFloatTypeKind, LLVMDoubleTypeKind,
                                               LLVMVoidTypeKind};
    for (unsigned i = 0; i < 4; i++) {
        if (type == integer_type(reader, 8U << i))
            return &integers[i];
        if (LLVMGetTypeKind(type) == other_kinds[i])
            return &others[i];
    }
    reject(reader, "an operand or the result must be a number");
}

const char *number_type_name(struct reader *reader, LLVMTypeRef type, bool is_signed)
{
    LLVMTypeRef element = ir_element_type(type);
    return job_format(reader->job, "%s%s%.0u", ir_is_integer(element) && !is_signed ? "u" : "",
                      find_scalar(reader, element)->name, ir_is_vector(type) ? ir_element_count(type) : 0);
}

static struct mangled mangle_object(struct mangler *mangler, LLVMTypeRef llvm, const struct type *type,
                                    char letter)
{
    struct job *job = mangler->reader->job;
    if (letter == 'o' || letter == 'c')
        return mangle_name(mangler, letter == 'o' ? "memory_order" : "memory_scope");
    if (type && type->handle_name)
        return mangle_name(mangler, job_format(job, "ocl_%s", type->handle_name));
    const struct scalar *scalar = find_scalar(mangler->reader, ir_element_type(llvm));
    const char *code = strchr("sSa", letter) ? scalar->signed_code : scalar->unsigned_code;
    struct mangled element = {code, code};
    return ir_is_vector(llvm) ? wrap(mangler, job_format(job, "Dv%u_", ir_element_count(llvm)), element)
                              : element;
}

static struct mangled mangle_argument(struct mangler *mangler, struct value argument, char letter)
{
    if (kind_of(argument.type) != SpvOpTypePointer || !argument.type->element)
        return mangle_object(mangler, LLVMTypeOf(argument.llvm), argument.type, letter);
    const struct type *element = argument.type->element;
    struct mangled pointee = mangle_object(mangler, element->llvm, element, letter);
    bool is_atomic = letter == 'a' || letter == 'b';
    if (is_atomic)
        pointee = wrap(mangler, "U7_Atomic", pointee);
    unsigned space = ir_pointer_space(argument.llvm);
    const char *qualifiers = job_format(mangler->reader->job, "%s%.0u%s%s", space ? "U3AS" : "", space,
                                        is_atomic ? "V" : "", letter == 'S' || letter == 'U' ? "K" : "");
    return wrap(mangler, "P", *qualifiers ? wrap(mangler, qualifiers, pointee) : pointee);
}

LLVMValueRef call_plain(struct reader *reader, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                        unsigned count)
{
    LLVMValueRef call = ir_build_call(reader->builder, job_format(reader->job, BUILTIN_PREFIX "%s", name),
                                      result, arguments, count);
    ir_add_attribute(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, "convergent", 0);
    return call;
}

LLVMValueRef call_builtin(struct reader *reader, const char *name, const char *signature, LLVMTypeRef result,
                          const struct value *arguments, unsigned count)
{
    if (count > MAX_ARGUMENTS)
        reject(reader, "there are too many operands");
    struct mangler mangler = {reader, {.arena = reader->job->arena}};
    const char *symbol = job_format(reader->job, "_Z%zu%s%s", strlen(name), name, count ? "" : "v");
    LLVMValueRef values[MAX_ARGUMENTS];
    for (unsigned i = 0; i < count; i++) {
        symbol =
            job_format(reader->job, "%s%s", symbol, mangle_argument(&mangler, arguments[i], *signature).text);
        signature += signature[1] != '\0';
        values[i] = arguments[i].llvm;
    }
    if (!builtin_module_find(symbol).bitcode)
        reject(reader, "%s is not defined for these operands (%s)", name, symbol);
    return call_plain(reader, symbol, result, values, count);
}

LLVMValueRef forward_to_builtin(struct reader *reader, const char *name, const char *signature,
                                unsigned first)
{
    unsigned count = reader->current->count > first ? reader->current->count - first : 0;
    return call_builtin(reader, name, signature, result_type(reader), values_from(reader, first), count);
}

struct value generic_pointer(struct reader *reader, struct value pointer)
{
    return (struct value){in_space(reader, pointer.llvm, SPACE_GENERIC), pointer.type};
}

const char *rounding_suffix(struct reader *reader, uint32_t mode)
{
    static const char *const suffixes[] = {[SpvFPRoundingModeRTE] = "_rte",
                                           [SpvFPRoundingModeRTZ] = "_rtz",
                                           [SpvFPRoundingModeRTP] = "_rtp",
                                           [SpvFPRoundingModeRTN] = "_rtn"};
    if (mode > SpvFPRoundingModeRTN)
        reject(reader, "unknown rounding mode");
    return suffixes[mode];
}
