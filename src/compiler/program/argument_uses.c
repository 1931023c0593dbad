/* Follows each pointer or image argument through offsets, casts, choices and calls, to the accesses that use
 * it. One that is stored in memory or made an integer is lost from sight. So a use may be missed, which hides
 * a finding; but each that is given is in the code, if perhaps on a path that no work-item takes. */
#include "compiler/program/argument_uses.h"
#include "abi/check.h"
#include "compiler/bridge/module.h"
#include "compiler/program/module.h"
#include "compiler/support/containers.h"
#include <llvm-c/Transforms/PassBuilder.h>

enum {
    READS = USE_READS | USE_NOT_ATOMIC,
    WRITES = USE_WRITES | USE_NOT_ATOMIC,
    UPDATES_ATOMICALLY = USE_READS | USE_WRITES,
    IS_RETURNED = 1 << 8, /* the function's result is made from it */
};

struct search {
    struct blob ir, *result;
    uint32_t kernel;
    struct job *job;
    struct map prepared;   /* a set of functions */
    struct map parameters; /* to their uses */
};

/* Variables become values, so that one which holds several pointers in turn does not mix them. */
static void prepare(struct search *search, LLVMValueRef function)
{
    if (!map_add(&search->prepared, function) || !bridge_materialize(function))
        return;
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind("optnone"));
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPassesOnFunction(function, "sroa,sccp,simplifycfg,adce", NULL, options);
    LLVMDisposePassBuilderOptions(options);
    if (error)
        LLVMConsumeError(error);
}

static unsigned uses_by_builtin(const char *name, unsigned operand)
{
    /* The first row that matches counts. A row has the uses of the first operand, and of any other. */
    static const struct {
        const char *part;
        unsigned first, others;
    } builtins[] = {
        {"atomic_load", USE_READS, 0},
        {"atomic_store", USE_WRITES, 0},
        {"atomic_flag_clear", USE_WRITES, 0},
        {"atomic_init", WRITES, 0},
        {"atom", UPDATES_ATOMICALLY, 0},
        {"vload", READS, READS},
        {"vstore", WRITES, WRITES},
        {"read_image", READS, 0},
        {"write_image", WRITES, 0},
        {"block_read", READS, 0},
        {"block_write", WRITES, 0},
        {"async_work_group", WRITES, READS},
        {"llvm.memcpy", WRITES, READS},
        {"llvm.memmove", WRITES, READS},
        {"llvm.memset", WRITES, 0},
        {"fract", 0, WRITES},
        {"frexp", 0, WRITES},
        {"lgamma_r", 0, WRITES},
        {"modf", 0, WRITES},
        {"remquo", 0, WRITES},
        {"sincos", 0, WRITES},
        {"to_global", IS_RETURNED, 0},
    };
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (strstr(name, builtins[i].part))
            return operand ? builtins[i].others : builtins[i].first;
    return 0;
}

static unsigned uses_of_parameter(struct search *search, LLVMValueRef function, unsigned index);

static unsigned uses_by_call(struct search *search, LLVMValueRef call, LLVMValueRef pointer)
{
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    unsigned uses = 0;
    for (unsigned i = 0; callee && i < LLVMGetNumArgOperands(call) && i < LLVMCountParams(callee); i++) {
        if (LLVMGetOperand(call, i) != pointer)
            continue;
        if (parameter_attribute(callee, i, "byval"))
            uses |= READS;
        else if (LLVMIsDeclaration(callee))
            uses |= uses_by_builtin(builtin_name(callee), i);
        else
            uses |= uses_of_parameter(search, callee, i);
    }
    return uses;
}

/* Here IS_RETURNED says that the instruction's value is made from the pointer. */
static unsigned uses_by_instruction(struct search *search, LLVMValueRef instruction, LLVMValueRef pointer)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        return LLVMIsAtomic(instruction) ? USE_READS : READS;
    case LLVMStore:
        return LLVMGetOperand(instruction, 1) != pointer ? 0
               : LLVMIsAtomic(instruction)               ? USE_WRITES
                                                         : WRITES;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return LLVMGetOperand(instruction, 0) == pointer ? UPDATES_ATOMICALLY : 0;
    case LLVMCall:
        return uses_by_call(search, instruction, pointer);
    case LLVMGetElementPtr:
    case LLVMAddrSpaceCast:
    case LLVMBitCast:
    case LLVMFreeze:
    case LLVMPHI:
    case LLVMSelect:
        return IS_RETURNED;
    default:
        return 0;
    }
}

static unsigned uses_of_parameter(struct search *search, LLVMValueRef function, unsigned index)
{
    struct arena *arena = search->job->arena;
    prepare(search, function);
    LLVMValueRef parameter = LLVMGetParam(function, index);
    unsigned *uses = map_get(&search->parameters, parameter);
    if (uses)
        return *uses;
    map_put(&search->parameters, parameter, uses = ARENA_NEW(arena, unsigned, 1));
    struct map seen = {.arena = arena};
    struct list pending = {.arena = arena};
    for (LLVMValueRef pointer = parameter; pointer; pointer = list_pop(&pending))
        FOR_EACH_USE(use, pointer) {
            LLVMValueRef user = LLVMGetUser(use);
            unsigned found = uses_by_instruction(search, user, pointer);
            *uses |= LLVMIsAReturnInst(user) ? IS_RETURNED : found & ~IS_RETURNED;
            if (found & IS_RETURNED && map_add(&seen, user))
                list_push(&pending, user);
        }
    return *uses;
}

static enum build_status search_kernel(struct job *job, void *data)
{
    struct search *search = data;
    search->job = job;
    search->prepared.arena = search->parameters.arena = job->arena;
    LLVMModuleRef module = module_read_lazily(job, search->ir);
    if (!module)
        return BUILD_BAD_INPUT;
    uint32_t index = 0;
    FOR_EACH_FUNCTION(function, module) {
        if (!is_kernel(function) || index++ != search->kernel)
            continue;
        unsigned count = LLVMCountParams(function);
        uint8_t *uses = ARENA_NEW(job->arena, uint8_t, count + 1);
        for (unsigned i = 0; i < count; i++)
            uses[i] = (uint8_t)uses_of_parameter(search, function, i);
        *search->result = job_copy_blob(uses, count + 1);
        return BUILD_OK;
    }
    return BUILD_BAD_INPUT;
}

enum build_status find_argument_uses(struct blob ir, uint32_t kernel, struct blob *uses, char **log)
{
    *uses = (struct blob){0};
    return job_run(search_kernel, &(struct search){.ir = ir, .kernel = kernel, .result = uses}, log);
}
