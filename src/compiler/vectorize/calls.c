#include "compiler/vectorize/calls.h"
#include "compiler/analysis/shape_algebra.h"
#include "compiler/unit/kept.h"
#include "compiler/unit/plan.h"
#include "compiler/vectorize/wide/lanes.h"

/* Of one function for one tile. After these, there are only versions for arguments that vary freely. */
enum { MAX_PATTERNS = 4 };

/* A version for any mask can serve a full one, and one for vectors any shape. A pointer is worth its own. */
static bool serves(const struct shapes *shapes, const struct version *version, const struct version *wanted,
                   bool is_exact)
{
    if (!tiles_are_equal(&version->tile, &wanted->tile) || version->is_masked < wanted->is_masked)
        return false;
    for (unsigned i = 0; i < LLVMCountParams(wanted->original); i++) {
        const struct shape *shape = &version->parameters[i];
        bool may_widen = !is_exact && !ir_is_pointer(LLVMTypeOf(LLVMGetParam(wanted->original, i)));
        if (!shape_equal(shapes, shape, &wanted->parameters[i]) && !(may_widen && !shape_has_base(shape)))
            return false;
    }
    return true;
}

static LLVMValueRef declare(const struct widener *widener, const struct version *version)
{
    struct unit *unit = widener->unit;
    struct list types = {.arena = unit->arena};
    for (unsigned i = 0; i < LLVMCountParams(version->original); i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(version->original, i));
        bool is_scalar = shape_has_base(&version->parameters[i]);
        for (unsigned v = 0; v < (is_scalar ? 1 : widener->vectors); v++)
            list_push(&types, is_scalar ? type : wide_type(widener, type));
    }
    for (unsigned v = 0; version->is_masked && v < widener->vectors; v++)
        list_push(&types, LLVMTypeOf(widener->mask.at[v]));
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(version->original));
    if (!ir_is_void(result))
        result = LLVMArrayType2(wide_type(widener, result), widener->vectors);
    LLVMValueRef function =
        LLVMAddFunction(unit->module, job_format(unit->job, "%s.tile", ir_name(version->original)),
                        LLVMFunctionType(result, (LLVMTypeRef *)types.items, types.count, false));
    set_kept(function, true);
    set_fact(function, FACT_VERSION, true);
    return function;
}

/* Gives up the shapes of all but pointers, and if that is not enough, of pointers too. */
static void generalize(struct version *wanted, unsigned patterns)
{
    wanted->is_masked = true;
    for (unsigned i = 0; i < LLVMCountParams(wanted->original); i++)
        if (patterns >= 2 * MAX_PATTERNS || !ir_is_pointer(LLVMTypeOf(LLVMGetParam(wanted->original, i))))
            wanted->parameters[i] = VARYING_SHAPE;
}

static const struct version *find_version(const struct widener *widener, struct version *wanted)
{
    struct plan *plan = widener->unit->plan;
    wanted->next = map_get(&plan->versions, wanted->original);
    unsigned patterns = 0;
    for (const struct version *version = wanted->next; version; version = version->next) {
        if (serves(widener->shapes, version, wanted, widener->unit->request->tuned))
            return version;
        patterns += tiles_are_equal(&version->tile, &wanted->tile);
    }
    if (patterns >= MAX_PATTERNS)
        generalize(wanted, patterns);
    for (const struct version *version = wanted->next; version; version = version->next)
        if (serves(widener->shapes, version, wanted, true))
            return version;
    wanted->function = declare(widener, wanted);
    map_put(&plan->versions, wanted->original, wanted);
    list_push(&plan->unbuilt_versions, wanted);
    return wanted;
}

static struct version *describe_call(const struct widener *widener, LLVMValueRef call)
{
    struct version *wanted = ARENA_NEW(widener->unit->arena, struct version, 1);
    *wanted = (struct version){
        .original = kept_callee(call),
        .tile = *widener->shapes->tile,
        .is_masked = !masks_are_full(widener->mask.at, widener->vectors),
        .parameters = shapes_of_arguments(widener->shapes, call),
    };
    return wanted;
}

void widen_kept_call(struct widener *widener, LLVMValueRef call)
{
    const struct version *version = find_version(widener, describe_call(widener, call));
    struct list arguments = {.arena = widener->unit->arena};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
        if (shape_has_base(&version->parameters[i])) {
            list_push(&arguments, wide_base(widener, LLVMGetOperand(call, i)));
            continue;
        }
        struct vectors vectors = wide_vectors(widener, LLVMGetOperand(call, i));
        for (unsigned v = 0; v < widener->vectors; v++)
            list_push(&arguments, vectors.at[v]);
    }
    for (unsigned v = 0; version->is_masked && v < widener->vectors; v++)
        list_push(&arguments, widener->mask.at[v]);
    LLVMValueRef results =
        LLVMBuildCall2(widener->builder, LLVMGlobalGetValueType(version->function), version->function,
                       (LLVMValueRef *)arguments.items, arguments.count, "");
    struct wide *wide = wide_define(widener, call);
    for (unsigned v = 0; !ir_is_void(LLVMTypeOf(call)) && v < widener->vectors; v++)
        wide->vectors.at[v] = LLVMBuildExtractValue(widener->builder, results, v, "");
}

void receive_arguments(struct widener *widener, LLVMValueRef version)
{
    LLVMValueRef function = widener->shapes->flow->function;
    for (unsigned i = 0, taken = 0; i < LLVMCountParams(function); i++) {
        struct wide *wide = wide_define(widener, LLVMGetParam(function, i));
        if (shape_has_base(shape_of(widener->shapes, LLVMGetParam(function, i))))
            wide->base = LLVMGetParam(version, taken++);
        for (unsigned v = 0; !wide->base && v < widener->vectors; v++)
            wide->vectors.at[v] = LLVMGetParam(version, taken++);
    }
}

void return_result(struct widener *widener, LLVMValueRef exit)
{
    if (!LLVMGetNumOperands(exit)) {
        LLVMBuildRetVoid(widener->builder);
        return;
    }
    struct vectors vectors = wide_vectors(widener, LLVMGetOperand(exit, 0));
    LLVMBuildAggregateRet(widener->builder, vectors.at, widener->vectors);
}
