/* Follows each pointer or image argument through offsets, casts, choices and calls, to the accesses that use
 * it. One that is stored in memory is lost from sight. So a use may be missed, which hides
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
    struct map prepared; /* a set of functions */
    struct map
        reached[2]; /* the blocks that are, if every test of a mode goes its first way, or its second */
    bool leaves_out_optional; /* in this walk */
    struct map parameters[2]; /* to their uses, for each kind of walk */
};

/* A mode is what a parameter and constants alone decide, such as `flags & 4` or `beta != 0`. */
static bool is_mode(LLVMValueRef value)
{
    enum { MAX_STEPS = 8 };
    for (int step = 0; step < MAX_STEPS && LLVMIsAInstruction(value); step++) {
        LLVMValueRef variable = NULL;
        unsigned count = 0;
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            if (!LLVMIsConstant(LLVMGetOperand(value, i)) && !count++)
                variable = LLVMGetOperand(value, i);
        if (count != 1 || LLVMIsAPHINode(value))
            return false;
        value = variable;
    }
    return LLVMIsAArgument(value);
}

/* Modes joined by && or || count as one. */
static bool is_mode_test(LLVMValueRef condition)
{
    if (is_mode(condition))
        return true;
    bool is_joined = LLVMIsASelectInst(condition) || LLVMIsABinaryOperator(condition);
    for (int i = 0; is_joined && i < LLVMGetNumOperands(condition); i++)
        if (LLVMTypeOf(LLVMGetOperand(condition, i)) ==
                LLVMInt1TypeInContext(LLVMGetTypeContext(LLVMTypeOf(condition))) &&
            is_mode(LLVMGetOperand(condition, i)))
            return true;
    return false;
}

static bool branches_on_mode(LLVMValueRef end)
{
    return LLVMGetNumSuccessors(end) > 1 && is_mode_test(LLVMGetOperand(end, 0));
}

static void reach_blocks(struct search *search, LLVMValueRef function, unsigned way)
{
    struct list pending = {.arena = search->job->arena};
    map_add(&search->reached[way], LLVMGetEntryBasicBlock(function));
    for (LLVMBasicBlockRef block = LLVMGetEntryBasicBlock(function); block; block = list_pop(&pending)) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
            if ((i == way || !branches_on_mode(end)) &&
                map_add(&search->reached[way], LLVMGetSuccessor(end, i)))
                list_push(&pending, LLVMGetSuccessor(end, i));
    }
}

static bool is_optional(struct search *search, LLVMValueRef instruction)
{
    LLVMBasicBlockRef block = LLVMGetInstructionParent(instruction);
    return !map_get(&search->reached[0], block) || !map_get(&search->reached[1], block) ||
           (LLVMIsASelectInst(instruction) && is_mode_test(LLVMGetOperand(instruction, 0)));
}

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
    reach_blocks(search, function, 0);
    reach_blocks(search, function, 1);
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
        else if (!LLVMIsDeclaration(callee))
            uses |= uses_of_parameter(search, callee, i);
        else if (LLVMGetTypeKind(LLVMTypeOf(pointer)) != LLVMIntegerTypeKind)
            uses |= uses_by_builtin(builtin_name(callee), i);
    }
    return uses;
}

/* Whether `user` makes a vector in which whatever it takes of `vector` has not moved. */
static bool keeps_places(LLVMValueRef user, LLVMValueRef vector)
{
    if (!LLVMIsAShuffleVectorInst(user))
        return LLVMIsAInsertElementInst(user);
    int count = (int)LLVMGetVectorSize(LLVMTypeOf(vector));
    for (int i = 0; i < (int)LLVMGetNumMaskElements(user); i++) {
        int source = LLVMGetMaskValue(user, i);
        if (source >= 0 && LLVMGetOperand(user, source >= count) == vector && source % count != i)
            return false;
    }
    return true;
}

/* Compilers write a store to some components as a load of the vector, a change, and a store of the whole. */
static bool is_only_put_back(LLVMValueRef load)
{
    LLVMValueRef value = load;
    for (LLVMValueRef user; (user = ir_only_user(value)); value = user) {
        if (LLVMIsAStoreInst(user))
            return value != load && LLVMGetOperand(user, 1) == LLVMGetOperand(load, 0);
        if (LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMVectorTypeKind || !keeps_places(user, value))
            break;
    }
    return false;
}

/* Clearing its low bits leaves an address, but keeping only those does not. */
static bool is_alignment_mask(LLVMValueRef value)
{
    return LLVMIsAConstantInt(value) && LLVMConstIntGetSExtValue(value) < 0;
}

/* Here IS_RETURNED says that the instruction's value is made from the pointer. */
static unsigned uses_by_instruction(struct search *search, LLVMValueRef instruction, LLVMValueRef pointer)
{
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
        return LLVMIsAtomic(instruction) ? USE_READS : is_only_put_back(instruction) ? 0 : READS;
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
        return LLVMGetOperand(instruction, 0) == pointer ? IS_RETURNED : 0;
    case LLVMSub: /* a difference of two addresses is none */
        return LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)) ? IS_RETURNED : 0;
    case LLVMAnd:
        return is_alignment_mask(LLVMGetOperand(instruction, 1)) ? IS_RETURNED : 0;
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMAdd:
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
    struct map *known = &search->parameters[search->leaves_out_optional];
    unsigned *uses = map_get(known, parameter);
    if (uses)
        return *uses;
    map_put(known, parameter, uses = ARENA_NEW(arena, unsigned, 1));
    struct map seen = {.arena = arena};
    struct list pending = {.arena = arena};
    for (LLVMValueRef pointer = parameter; pointer; pointer = list_pop(&pending))
        FOR_EACH_USE(use, pointer) {
            LLVMValueRef user = LLVMGetUser(use);
            if (search->leaves_out_optional && is_optional(search, user))
                continue;
            unsigned found = uses_by_instruction(search, user, pointer);
            *uses |= LLVMIsAReturnInst(user) ? IS_RETURNED : found & ~IS_RETURNED;
            if (found & IS_RETURNED && map_add(&seen, user))
                list_push(&pending, user);
        }
    return *uses;
}

static struct argument_uses uses_of_argument(struct search *search, LLVMValueRef kernel, unsigned index)
{
    search->leaves_out_optional = false;
    unsigned all = uses_of_parameter(search, kernel, index);
    search->leaves_out_optional = true;
    return (struct argument_uses){all, all & ~uses_of_parameter(search, kernel, index)};
}

static enum build_status search_kernel(struct job *job, void *data)
{
    struct search *search = data;
    search->job = job;
    search->prepared.arena = job->arena;
    for (int i = 0; i < 2; i++)
        search->reached[i].arena = search->parameters[i].arena = job->arena;
    LLVMModuleRef module = module_read_lazily(job, search->ir);
    if (!module)
        return BUILD_BAD_INPUT;
    uint32_t index = 0;
    FOR_EACH_FUNCTION(function, module) {
        if (!is_kernel(function) || index++ != search->kernel)
            continue;
        unsigned count = LLVMCountParams(function);
        struct argument_uses *uses = ARENA_NEW(job->arena, struct argument_uses, count + 1);
        for (unsigned i = 0; i < count; i++)
            uses[i] = uses_of_argument(search, function, i);
        *search->result = job_copy_blob(uses, (count + 1) * sizeof *uses);
        return BUILD_OK;
    }
    return BUILD_BAD_INPUT;
}

enum build_status find_argument_uses(struct blob ir, uint32_t kernel, struct blob *uses, char **log)
{
    *uses = (struct blob){0};
    return job_run(search_kernel, &(struct search){.ir = ir, .kernel = kernel, .result = uses}, log);
}
