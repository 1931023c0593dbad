/* Each thread's scratch memory, and a larger stack for a thread of the driver's that needs one. */
#include "devices/cpu/workspace.h"
#include "devices/cpu/machine.h"
#include "util/common.h"
#include "util/spare.h"
#include "util/thread.h"
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
    SERVICE_STACK = 256 << 10, /* for printf and its kin, and for the host's signal handlers */
    GUARD_BYTES = 64 << 10,
    SIZE_STEP = 256 << 10,
    HEADROOM_DIVISOR = 16,
    MOST_OWN_STACK = 4 << 20,         /* the size of an unlimited stack is only a hope */
    MOST_BORROWED_STACK = 32 << 10,   /* of the application's: what any call of a library may take */
    MOST_KEPT_RESERVE = 2 << 20,      /* for each thread that it serves */
    MOST_KEPT_UNDER_LIMIT = 16 << 20, /* by a thread, if the address space has a limit */
    RECLAIMABLE_BYTES = 256 << 20,
};

/* One mapping: a guard, the stack, which grows down towards it, and then the scratch memory. */
struct area {
    char *mapping;
    size_t stack_bytes, scratch_bytes;
    bool is_lent; /* by a reserve */
};

struct workspace {
    struct area area;
    uintptr_t stack_start, stack_end; /* of the thread's own; both 0 until they are asked for */
    struct workspace_reserve kept;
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

/* MXCSR holds both the mode and the sticky flags. The C library's printf takes its rounding from the x87
 * control word. Writing either is slow, so only a change is written. */
typedef struct {
    unsigned vector;
    uint16_t x87;
} float_state;
enum { FLOAT_FLAGS = 0x3f, DEFAULT_FLOAT_MODE = 0x1f80, FLUSH_TO_ZERO = 0x8000, DEFAULT_X87_MODE = 0x37f };

static void set_x87_mode(uint16_t mode)
{
    __asm__ volatile("fldcw %0" : : "m"(mode));
}

static float_state enter_default_float_mode(void)
{
    uint16_t x87;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    float_state saved = {__builtin_ia32_stmxcsr(), x87};
    if ((saved.vector & ~FLOAT_FLAGS) != DEFAULT_FLOAT_MODE)
        __builtin_ia32_ldmxcsr(DEFAULT_FLOAT_MODE);
    if (saved.x87 != DEFAULT_X87_MODE)
        set_x87_mode(DEFAULT_X87_MODE);
    return saved;
}

static void restore_float_state(float_state saved)
{
    if (__builtin_ia32_stmxcsr() != saved.vector)
        __builtin_ia32_ldmxcsr(saved.vector);
    if (saved.x87 != DEFAULT_X87_MODE)
        set_x87_mode(saved.x87);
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

/* No other architecture has an instruction set with can_flush_results. */
void workspace_flush_subnormals(void)
{
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | FLUSH_TO_ZERO);
#endif
}

static void unmap(struct area area)
{
    if (area.mapping)
        munmap(area.mapping, GUARD_BYTES + area.stack_bytes + area.scratch_bytes);
}

static size_t share_bytes(const struct workspace_reserve *reserve)
{
    return GUARD_BYTES + reserve->stack_bytes + reserve->scratch_bytes;
}

/* The shares are followed by a flag for each, set while it is lent. */
static size_t reserve_bytes(const struct workspace_reserve *reserve)
{
    return reserve->count * (share_bytes(reserve) + sizeof(atomic_bool));
}

static void unmap_reserve(struct workspace_reserve *reserve)
{
    if (reserve->count)
        munmap(reserve->mapping, reserve_bytes(reserve));
    reserve->count = 0;
}

static void unmap_all(void *data)
{
    struct workspace *workspace = data;
    unmap(workspace->area);
    workspace->area = (struct area){0};
    unmap_reserve(&workspace->kept);
}

AT_LOAD static void unmap_when_threads_end(void)
{
    pthread_key_create(&thread_end, unmap_all);
}

/* False if the machine could never hold it. */
static bool size_area(struct area *area, size_t stack_bytes, size_t scratch_bytes)
{
    *area = (struct area){NULL, round_up(stack_bytes, SIZE_STEP), round_up(scratch_bytes, SIZE_STEP), false};
    return max_u64(stack_bytes, scratch_bytes) <= machine()->memory_bytes;
}

static char *map(size_t bytes, int flags)
{
    char *mapping = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    return mapping == MAP_FAILED ? NULL : mapping;
}

static bool map_reserve(struct workspace_reserve *reserve, unsigned count, size_t stack_bytes,
                        size_t scratch_bytes)
{
    struct area share;
    if (!size_area(&share, stack_bytes, scratch_bytes))
        return false;
    *reserve = (struct workspace_reserve){
        .stack_bytes = share.stack_bytes, .scratch_bytes = share.scratch_bytes, .count = count};
    reserve->mapping = map(reserve_bytes(reserve), MAP_NORESERVE);
    reserve->count = reserve->mapping ? count : 0;
    return reserve->count;
}

/* A kernel's next variant may need a little more, and a new mapping would fault every page in again. */
static size_t with_headroom(size_t bytes)
{
    return bytes + round_up(bytes / HEADROOM_DIVISOR, SIZE_STEP);
}

static bool grow(size_t stack_bytes, size_t scratch_bytes)
{
    struct area area;
    if (!size_area(&area, stack_bytes, scratch_bytes))
        return false;
    area.stack_bytes = max_u64(with_headroom(area.stack_bytes), own.area.stack_bytes);
    area.scratch_bytes = max_u64(with_headroom(area.scratch_bytes), own.area.scratch_bytes);
    area.mapping = map(GUARD_BYTES + area.stack_bytes + area.scratch_bytes, 0);
    if (!area.mapping)
        return false;
    mprotect(area.mapping, GUARD_BYTES, PROT_NONE);
    unmap(own.area);
    own.area = area;
    pthread_setspecific(thread_end, &own);
    return true;
}

static size_t with_services(size_t stack_bytes)
{
    return min_u64(stack_bytes, SIZE_MAX - SERVICE_STACK) + SERVICE_STACK;
}

bool workspace_reserve(struct workspace_reserve *reserve, unsigned count, size_t stack_bytes,
                       size_t scratch_bytes)
{
    stack_bytes = with_services(stack_bytes);
    if (own.kept.count < count || own.kept.stack_bytes < stack_bytes ||
        own.kept.scratch_bytes < scratch_bytes)
        return map_reserve(reserve, count, stack_bytes, scratch_bytes);
    *reserve = own.kept;
    own.kept.count = 0;
    return true;
}

void workspace_release(struct workspace_reserve *reserve)
{
    if (share_bytes(reserve) > MOST_KEPT_RESERVE) {
        unmap_reserve(reserve);
        return;
    }
    unmap_reserve(&own.kept);
    own.kept = *reserve;
    pthread_setspecific(thread_end, &own);
}

static void find_own_stack(struct workspace *workspace)
{
    pthread_attr_t attributes;
    void *start;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) {
        workspace->stack_start = workspace->stack_end = UINTPTR_MAX;
        return;
    }
    pthread_attr_getstack(&attributes, &start, &size);
    pthread_attr_destroy(&attributes);
    workspace->stack_start = (uintptr_t)start;
    workspace->stack_end = (uintptr_t)start + size;
}

/* A coroutine's stack is of unknown size. It may lie elsewhere, or be carved out of the thread's own, with
 * live frames below it. So room that seems free on an application's thread is trusted only for a little. */
static bool fits_own_stack(struct workspace *workspace, size_t stack_bytes)
{
    if (stack_bytes > (thread_is_private ? MOST_OWN_STACK : MOST_BORROWED_STACK))
        return false;
    if (!workspace->stack_end)
        find_own_stack(workspace);
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here > workspace->stack_start && here < workspace->stack_end &&
           here - workspace->stack_start >= stack_bytes + SERVICE_STACK;
}

bool workspace_runs_here(size_t stack_bytes)
{
    return fits_own_stack(&own, stack_bytes) || thread_is_private;
}

struct handover {
    size_t stack_bytes, scratch_bytes;
    workspace_function *function;
    void *data;
    bool has_run;
};

static void take_over(void *data)
{
    struct handover *call = data;
    call->has_run = workspace_run(call->stack_bytes, call->scratch_bytes, call->function, call->data);
}

/* Under a limit on address space, what an idle thread keeps is what the next launch or buffer lacks. */
static void trim_own_area(size_t used_bytes)
{
    struct rlimit limit;
    if (used_bytes > MOST_KEPT_UNDER_LIMIT && !own.area.is_lent && getrlimit(RLIMIT_AS, &limit) == 0 &&
        limit.rlim_cur != RLIM_INFINITY) {
        unmap(own.area);
        own.area = (struct area){0};
    } else if (used_bytes > RECLAIMABLE_BYTES) {
        /* The kernel may take so many pages back when it is short. Until it does, using them costs no fault.
         */
        madvise(own.area.mapping + GUARD_BYTES, own.area.stack_bytes + own.area.scratch_bytes, MADV_FREE);
    }
}

bool workspace_run(size_t stack_bytes, size_t scratch_bytes, workspace_function *function, void *data)
{
    const struct area *area = &own.area;
    bool stays = fits_own_stack(&own, stack_bytes);
    if (!stays && !thread_is_private) {
        struct handover call = {stack_bytes, scratch_bytes, function, data, false};
        return spare_call(take_over, &call) && call.has_run;
    }
    stack_bytes = stays ? 0 : with_services(stack_bytes);
    if ((stack_bytes > area->stack_bytes || scratch_bytes > area->scratch_bytes) &&
        !grow(stack_bytes, scratch_bytes))
        return false;

    char *scratch = area->mapping ? area->mapping + GUARD_BYTES + area->stack_bytes : NULL;
    float_state saved = enter_default_float_mode();
    if (stays)
        function(data, scratch);
    else
        workspace_call(data, scratch, function);
    restore_float_state(saved);
    trim_own_area(stack_bytes + scratch_bytes);
    return true;
}

/* A share is only lent: if threads kept theirs, the next launch would find no room for its reserve. */
bool workspace_run_in_reserve(struct workspace_reserve *reserve, size_t stack_bytes, size_t scratch_bytes,
                              workspace_function *function, void *data)
{
    bool has_run = false;
    if (reserve->lent++ < reserve->count) {
        atomic_bool *is_lent = (atomic_bool *)(reserve->mapping + reserve->count * share_bytes(reserve));
        unsigned index = 0;
        while (atomic_exchange(&is_lent[index], true))
            index = (index + 1) % reserve->count;
        struct area usual = own.area;
        own.area = (struct area){reserve->mapping + index * share_bytes(reserve), reserve->stack_bytes,
                                 reserve->scratch_bytes, true};
        mprotect(own.area.mapping, GUARD_BYTES, PROT_NONE);
        has_run = workspace_run(stack_bytes, scratch_bytes, function, data);
        own.area = usual;
        is_lent[index] = false;
    }
    reserve->lent--;
    return has_run;
}
