/* Keeps the compiler's failures from ending the host process. */
#include "compiler/support/job.h"
#include "compiler/bridge/flushing.h"
#include "compiler/bridge/module.h"
#include <llvm-c/Core.h>
#include <llvm-c/ErrorHandling.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Enough to reach a point where LLVM can be stopped in good order, unless the program is huge. */
enum { RESERVE_BYTES = 16 << 20 };

struct running_job {
    struct job job;
    enum build_status status;
    const char *stack_top;
    void *reserve;
    jmp_buf escape;
};

static _Thread_local struct running_job *current;

/* What LLVM was working on is in no state to be freed, and is left behind. */
static _Noreturn void abandon(enum build_status status)
{
    current->status = status;
    longjmp(current->escape, 1);
}

static _Noreturn void on_fatal_error(const char *reason)
{
    job_fail(&current->job, "the compiler cannot go on: %s", reason);
    abandon(BUILD_FAILED);
}

static _Noreturn void on_no_memory(void)
{
    abandon(BUILD_NO_MEMORY);
}

bool job_spend_reserve(void)
{
    if (!current || current->job.is_short)
        return false;
    munmap(current->reserve, RESERVE_BYTES);
    current->job.is_short = true;
    return true;
}

static void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *data)
{
    struct job *job = data;
    job->frame_bytes += bridge_reported_frame_bytes(diagnostic);
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;
    char *text = LLVMGetDiagInfoDescription(diagnostic);
    job_fail(job, "%s", text);
    job->has_errors = true;
    LLVMDisposeMessage(text);
}

static void install_handlers(void)
{
    LLVMInstallFatalErrorHandler(on_fatal_error);
    bridge_on_no_memory(on_no_memory);
}

static void run_current(job_function *function, void *data)
{
    if (setjmp(current->escape))
        return;
    struct job *job = &current->job;
    job->arena = arena_create();
    job->context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(job->context, on_diagnostic, job);
    current->status = function(job, data);
    LLVMContextDispose(job->context);
}

enum build_status job_run(job_function *function, void *data, char **log)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);
    struct running_job running = {
        .stack_top = __builtin_frame_address(0),
        .reserve = mmap(NULL, RESERVE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
    };
    *log = NULL;
    if (running.reserve == MAP_FAILED)
        return BUILD_NO_MEMORY;
    current = &running;
    run_current(function, data);
    bridge_flush_when_folding(false);
    bool was_short = !job_spend_reserve();
    current = NULL;
    arena_destroy(running.job.arena);
    *log = running.job.log;
    return was_short && running.status != BUILD_OK ? BUILD_NO_MEMORY : running.status;
}

size_t job_stack_in_use(void)
{
    return (size_t)(current->stack_top - (const char *)__builtin_frame_address(0));
}

static size_t formatted_length(const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    if (length < 0)
        on_no_memory();
    return (size_t)length;
}

void job_log_list(struct job *job, const char *format, va_list arguments)
{
    size_t length = formatted_length(format, arguments);
    if (length == 0)
        return;
    char *log = realloc(job->log, job->log_size + length + 1);
    if (!log)
        on_no_memory();
    (void)vsnprintf(log + job->log_size, length + 1, format, arguments);
    job->log = log;
    job->log_size += length;
}

void job_log(struct job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    job_log_list(job, format, arguments);
    va_end(arguments);
}

void job_clear_log(struct job *job)
{
    free(job->log);
    job->log = NULL;
    job->log_size = 0;
}

bool job_fail(struct job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    job_log(job, "error: ");
    job_log_list(job, format, arguments);
    job_log(job, "\n");
    va_end(arguments);
    return false;
}

char *job_format(struct job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = formatted_length(format, arguments) + 1;
    char *text = arena_allocate(job->arena, size);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

struct blob job_allocate_blob(size_t size)
{
    void *data = calloc(1, size + 1);
    if (!data)
        on_no_memory();
    return (struct blob){data, size};
}

struct blob job_copy_blob(const void *data, size_t size)
{
    struct blob blob = job_allocate_blob(size);
    if (size)
        memcpy(blob.data, data, size);
    return blob;
}
