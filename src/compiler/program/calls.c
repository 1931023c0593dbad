/* Walks the call graph below each kernel, and refuses what cannot run. */
#include "compiler/program/calls.h"
#include "compiler/bridge/module.h"
#include "compiler/program/limits.h"
#include "compiler/program/module.h"
#include "compiler/program/provided.h"
#include "compiler/support/emit.h"
#include <llvm-c/Target.h>
#include <string.h>
#include <sys/param.h>

enum { LARGEST_VECTOR_BYTES = 128 };

struct walk {
    struct call_graph *graph;
    LLVMValueRef function;
    struct function_summary *summary;
    unsigned depth;
    uint64_t callee_small_bytes; /* the most that one callee has */
    bool is_strict, failed;
};

static bool refuse(struct walk *walk, const char *what, LLVMValueRef global)
{
    struct job *job = walk->graph->job;
    if (!walk->failed)
        job_fail(job, "in '%s': %s '%s'", shown_name(job, walk->function), what, shown_name(job, global));
    walk->failed = true;
    return false;
}

static uint32_t builtin_flags(const char *name)
{
    if (strcmp(name, "printf") == 0 || strcmp(name, "llvm.trap") == 0)
        return KERNEL_PRINTS;
    if (has_prefix(name, "__enqueue_kernel_") || strstr(name, "enqueue_marker") || strstr(name, "_queue") ||
        strstr(name, "clkevent") || strstr(name, "create_user_event"))
        return KERNEL_ENQUEUES;
    if (strstr(name, "barrier") || strstr(name, "work_group_") || strstr(name, "sub_group_"))
        return KERNEL_USES_GROUPS;
    return strstr(name, "atom") || strstr(name, "_pipe") ? KERNEL_WATCHES : 0;
}

/* Sizes stop at the limit, so that no sum of two can wrap. */
static void add_bytes(uint64_t *total, uint64_t count, uint64_t size)
{
    const uint64_t limit = UINT64_C(1) << MAX_OBJECT_SIZE_BITS;
    *total = size && count > (limit - *total) / size ? limit : *total + count * size;
}

static struct function_summary *summarize(struct call_graph *graph, LLVMValueRef function, unsigned depth);

static bool visit_call(struct walk *walk, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    if (!callee)
        return refuse(walk, "inline assembly or a call through a pointer in", walk->function);
    if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee))
        return refuse(walk, "the call's types differ from those of", callee);
    struct function_summary *known = map_get(&walk->graph->summaries, callee);
    if (known && !known->is_complete)
        return refuse(walk, "OpenCL forbids recursion, such as this call to", callee);
    bool is_new_import = !known && LLVMIsDeclaration(callee);
    const char *why = is_new_import ? why_not_defined(callee) : NULL;
    if (!why && is_new_import && walk->is_strict)
        why = why_not_provided(walk->graph->job, &walk->graph->libraries, callee);
    if (why)
        return refuse(walk, why, callee);
    if (walk->depth == MAX_CALL_DEPTH)
        return refuse(walk, "calls are nested past the limit at", callee);
    struct function_summary *summary = summarize(walk->graph, callee, walk->depth + 1);
    if (!summary)
        return false;
    walk->summary->flags |= summary->flags;
    walk->summary->instructions += summary->instructions;
    add_bytes(&walk->summary->array_bytes, 1, summary->array_bytes);
    walk->callee_small_bytes = MAX(walk->callee_small_bytes, summary->small_bytes);
    list_push(&walk->summary->callees, summary);
    return true;
}

static void visit_variable(void *data, LLVMValueRef global)
{
    struct walk *walk = data;
    if (!LLVMIsAGlobalVariable(global))
        return;
    if (LLVMIsDeclaration(global))
        refuse(walk, "use of undefined variable", global);
    const char *why = walk->is_strict ? why_not_placed(global) : NULL;
    if (why)
        refuse(walk, why, global);
    if (ir_pointer_space(global) == SPACE_LOCAL) {
        list_push(&walk->summary->local_variables, global);
        walk->summary->flags |= KERNEL_USES_GROUPS;
    }
}

static void visit_alloca(struct walk *walk, LLVMValueRef variable)
{
    LLVMValueRef count = LLVMGetOperand(variable, 0);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(walk->function));
    uint64_t size = 0;
    add_bytes(&size, bridge_constant_bits(count), LLVMABISizeOfType(layout, LLVMGetAllocatedType(variable)));
    bool is_array = walk->is_strict && size > LARGEST_VECTOR_BYTES; /* a binary keeps its limit on groups */
    add_bytes(is_array ? &walk->summary->array_bytes : &walk->summary->small_bytes, 1, size);
}

static bool visit_instruction(struct walk *walk, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        visit_globals(LLVMGetOperand(instruction, i), visit_variable, walk);
    if (++walk->summary->instructions > MAX_KERNEL_INSTRUCTIONS)
        return refuse(walk, "there are more instructions than the limit once calls are inlined into",
                      walk->function);
    if (LLVMIsAAllocaInst(instruction) && !LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)))
        return refuse(walk, "private memory has no fixed size in", walk->function);
    const char *why = walk->is_strict ? why_not_compiled(instruction) : NULL;
    if (why)
        return refuse(walk, why, walk->function);
    if (LLVMIsAAllocaInst(instruction))
        visit_alloca(walk, instruction);
    if (LLVMIsAtomic(instruction) || ir_is_volatile(instruction))
        walk->summary->flags |= KERNEL_WATCHES;
    return !walk->failed && (!LLVMIsACallInst(instruction) || visit_call(walk, instruction));
}

static struct function_summary *summarize(struct call_graph *graph, LLVMValueRef function, unsigned depth)
{
    struct arena *arena = graph->job->arena;
    struct function_summary *summary = map_get(&graph->summaries, function);
    if (summary)
        return summary;
    summary = ARENA_NEW(arena, struct function_summary, 1);
    summary->callees.arena = summary->local_variables.arena = arena;
    summary->flags = LLVMIsDeclaration(function) ? builtin_flags(builtin_name(function)) : 0;
    map_put(&graph->summaries, function, summary);
    struct walk walk = {.graph = graph,
                        .function = function,
                        .summary = summary,
                        .depth = depth,
                        .is_strict = is_strict(function)};
    if (!bridge_materialize(function)) {
        refuse(&walk, "the IR is damaged in", function);
        return NULL;
    }
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTRUCTION(instruction, block)
            if (!visit_instruction(&walk, instruction))
                return NULL;
    add_bytes(&summary->small_bytes, 1, walk.callee_small_bytes);
    summary->is_complete = true;
    return summary;
}

const struct function_summary *summarize_kernel(struct call_graph *graph, LLVMValueRef kernel)
{
    return summarize(graph, kernel, 0);
}

struct map reached_local_variables(struct arena *arena, const struct function_summary *summary)
{
    struct map variables = {.arena = arena};
    struct map seen = {.arena = arena};
    struct list pending = {.arena = arena};
    for (; summary; summary = list_pop(&pending)) {
        for (unsigned i = 0; i < summary->local_variables.count; i++)
            map_add(&variables, summary->local_variables.items[i]);
        for (unsigned i = 0; i < summary->callees.count; i++) {
            struct function_summary *callee = summary->callees.items[i];
            if ((callee->flags & KERNEL_USES_GROUPS) && map_add(&seen, callee))
                list_push(&pending, callee);
        }
    }
    return variables;
}
