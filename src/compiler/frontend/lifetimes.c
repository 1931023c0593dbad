/* Turns llvm.global_ctors and the calls to __cxa_atexit into hidden kernels. */
#include "compiler/frontend/lifetimes.h"
#include "compiler/program/module.h"
#include "compiler/support/containers.h"

static void note_function(void *data, LLVMValueRef global)
{
    if (LLVMIsAFunction(global))
        list_push(data, global);
}

static void make_hidden_kernel(LLVMValueRef function, const char *mark)
{
    LLVMSetFunctionCallConv(function, LLVMSPIRKERNELCallConv);
    function_set_text(function, mark, "");
}

static void call_destructor(struct job *job, LLVMBuilderRef builder, LLVMValueRef registration)
{
    struct list found = {.arena = job->arena};
    visit_globals(LLVMGetOperand(registration, 0), note_function, &found);
    LLVMValueRef destructor = list_pop(&found);
    LLVMValueRef object = LLVMGetOperand(registration, 1);
    if (!destructor || !LLVMIsAConstant(object) || LLVMCountParams(destructor) != 1)
        return;
    object = LLVMConstPointerCast(object, LLVMTypeOf(LLVMGetParam(destructor, 0)));
    LLVMValueRef call =
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(destructor), destructor, &object, 1, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(destructor));
    LLVMPositionBuilderBefore(builder, call);
}

/* Clang emits initializers in the order in which they run, and each destructor goes before the last. */
static void make_destructor(struct job *job, LLVMModuleRef module)
{
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(job->context), NULL, 0, false);
    LLVMValueRef kernel = LLVMAddFunction(module, "destructors", type);
    LLVMSetLinkage(kernel, LLVMInternalLinkage);
    make_hidden_kernel(kernel, MARK_DESTRUCTOR);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(job->context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(job->context, kernel, ""));
    LLVMPositionBuilderBefore(builder, LLVMBuildRetVoid(builder));
    FOR_EACH_FUNCTION(function, module)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTRUCTION(instruction, block)
                if (ir_calls(instruction, "__cxa_atexit")) {
                    call_destructor(job, builder, instruction);
                    ir_replace(instruction, LLVMConstNull(LLVMTypeOf(instruction)));
                }
    LLVMDisposeBuilder(builder);

    /* The linker drops an internal function that nothing names. */
    LLVMValueRef list = LLVMConstArray2(LLVMTypeOf(kernel), &kernel, 1);
    LLVMValueRef keeper = LLVMAddGlobal(module, LLVMTypeOf(list), "llvm.weft.destructors");
    LLVMSetInitializer(keeper, list);
    LLVMSetLinkage(keeper, LLVMAppendingLinkage);
}

void make_lifetime_kernels(struct job *job, LLVMModuleRef module)
{
    LLVMValueRef table = LLVMGetNamedGlobal(module, "llvm.global_ctors");
    struct list constructors = {.arena = job->arena};
    if (table && !LLVMIsDeclaration(table))
        visit_globals(LLVMGetInitializer(table), note_function, &constructors);
    for (unsigned i = 0; i < constructors.count; i++)
        make_hidden_kernel(constructors.items[i], MARK_CONSTRUCTOR);
    if (LLVMGetNamedFunction(module, "__cxa_atexit"))
        make_destructor(job, module);
}
