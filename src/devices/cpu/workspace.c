/* Each thread's stack and scratch memory for kernels, and the switch onto them. */
#include "devices/cpu/workspace.h"
#include "devices/cpu/machine.h"
#include "util/common.h"
#include <pthread.h>
#include <sys/mman.h>

enum {
    SERVICE_STACK = 256 << 10, /* for printf and its kin, and for the host's signal handlers */
    GUARD_BYTES = 64 << 10,
    SIZE_STEP = 256 << 10,
    LARGEST_KEPT = 256 << 20,
};

/* One mapping: a guard, the stack, which grows down towards it, and then the scratch memory. */
struct workspace {
    char *mapping;
    size_t stack_bytes, scratch_bytes;
};

static _Thread_local struct workspace own;
static pthread_key_t thread_end;

/* Calls function(data, top) with the stack pointer at `top`. The frame pointer keeps backtraces whole. */
void workspace_call(void *data, void *top, workspace_function *function);

#define ASSEMBLY_FUNCTION(name, body)                                                                 \
    __asm__(".pushsection .text\n.p2align 4\n.globl " name "\n.hidden " name "\n.type " name          \
            ", %function\n" name ":\n.cfi_startproc\n" body ".cfi_endproc\n.size " name ", . - " name \
            "\n.popsection\n")

#ifdef __x86_64__

ASSEMBLY_FUNCTION("workspace_call", "push %rbp\n"
                                    ".cfi_def_cfa_offset 16\n"
                                    ".cfi_offset %rbp, -16\n"
                                    "mov %rsp, %rbp\n"
                                    ".cfi_def_cfa_register %rbp\n"
                                    "mov %rsi, %rsp\n"
                                    "call *%rdx\n"
                                    "leave\n"
                                    ".cfi_def_cfa %rsp, 8\n"
                                    "ret\n");

/* MXCSR holds both the mode and the sticky flags. Writing it is slow, so only a change is written. */
typedef unsigned float_state;
enum { FLOAT_FLAGS = 0x3f, DEFAULT_FLOAT_MODE = 0x1f80 };

static float_state enter_default_float_mode(void)
{
    float_state saved = __builtin_ia32_stmxcsr();
    if ((saved & ~FLOAT_FLAGS) != DEFAULT_FLOAT_MODE)
        __builtin_ia32_ldmxcsr(DEFAULT_FLOAT_MODE);
    return saved;
}

static void restore_float_state(float_state saved)
{
    if (__builtin_ia32_stmxcsr() != saved)
        __builtin_ia32_ldmxcsr(saved);
}

#else
#include <fenv.h>

ASSEMBLY_FUNCTION("workspace_call", "stp x29, x30, [sp, #-16]!\n"
                                    "mov x29, sp\n"
                                    ".cfi_def_cfa x29, 16\n"
                                    ".cfi_offset x29, -16\n"
                                    ".cfi_offset x30, -8\n"
                                    "mov sp, x1\n"
                                    "blr x2\n"
                                    "mov sp, x29\n"
                                    "ldp x29, x30, [sp], #16\n"
                                    ".cfi_def_cfa sp, 0\n"
                                    "ret\n");

typedef fenv_t float_state;

static float_state enter_default_float_mode(void)
{
    float_state saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}

static void restore_float_state(float_state saved)
{
    fesetenv(&saved);
}

#endif

static void unmap(void *data)
{
    struct workspace *workspace = data;
    if (workspace->mapping)
        munmap(workspace->mapping, GUARD_BYTES + workspace->stack_bytes + workspace->scratch_bytes);
    *workspace = (struct workspace){0};
}

AT_LOAD static void unmap_when_threads_end(void)
{
    pthread_key_create(&thread_end, unmap);
}

static bool grow(struct workspace *workspace, size_t stack_bytes, size_t scratch_bytes)
{
    if (max_u64(stack_bytes, scratch_bytes) > machine()->memory_bytes)
        return false;
    stack_bytes = round_up(max_u64(stack_bytes, workspace->stack_bytes), SIZE_STEP);
    scratch_bytes = round_up(max_u64(scratch_bytes, workspace->scratch_bytes), SIZE_STEP);
    unmap(workspace);
    char *mapping = mmap(NULL, GUARD_BYTES + stack_bytes + scratch_bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    mprotect(mapping, GUARD_BYTES, PROT_NONE);
    *workspace = (struct workspace){mapping, stack_bytes, scratch_bytes};
    pthread_setspecific(thread_end, workspace);
    return true;
}

bool workspace_run(size_t stack_bytes, size_t scratch_bytes, workspace_function *function, void *data)
{
    struct workspace *workspace = &own;
    stack_bytes += SERVICE_STACK;
    if ((stack_bytes > workspace->stack_bytes || scratch_bytes > workspace->scratch_bytes) &&
        !grow(workspace, stack_bytes, scratch_bytes))
        return false;

    float_state saved = enter_default_float_mode();
    workspace_call(data, workspace->mapping + GUARD_BYTES + workspace->stack_bytes, function);
    restore_float_state(saved);

    if (workspace->stack_bytes + workspace->scratch_bytes > LARGEST_KEPT)
        unmap(workspace);
    return true;
}
