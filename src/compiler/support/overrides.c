/* Functions of the static libraries that the linker replaces with these: see --wrap in CMakeLists.txt. */
#include "compiler/support/job.h"
#include <llvm-c/Core.h>

/* An allocation that fails is tried again on the job's reserve. */
#define RETRYING(name, parameters, arguments)                                            \
    void *real_##name parameters __asm__("__real_" #name);                               \
    void *retrying_##name parameters __asm__("__wrap_" #name);                           \
    void *retrying_##name parameters                                                     \
    {                                                                                    \
        void *memory = real_##name arguments;                                            \
        return memory || !size || !job_spend_reserve() ? memory : real_##name arguments; \
    }

RETRYING(malloc, (size_t size), (size))
RETRYING(calloc, (size_t count, size_t size), (count, size))
RETRYING(realloc, (void *old, size_t size), (old, size))
RETRYING(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

/* LLVM's statics are never destroyed, so a job may outlive main and an exit handler may start one. */
int skip_exit_handler(void) __asm__("__wrap___cxa_atexit");
int skip_exit_handler(void)
{
    return 0;
}

/* Clang takes every stack for 8 MB, and would go on in a new thread when it came to that depth. */
bool is_stack_nearly_exhausted(void) __asm__("__wrap__ZN5clang22isStackNearlyExhaustedEv");
bool is_stack_nearly_exhausted(void)
{
    return false;
}

/* Clang's own crashes on `queue == 0`. Null is zero in every address space here. */
LLVMValueRef null_pointer(void *generator, LLVMTypeRef type) __asm__(
    "__wrap__ZN5clang7CodeGen13CodeGenModule14getNullPointerEPN4llvm11PointerTypeENS_8QualTypeE");
LLVMValueRef null_pointer(void *generator, LLVMTypeRef type)
{
    (void)generator;
    return LLVMConstNull(type);
}
