/* One call into the compiler. It is abandoned if LLVM meets a fatal error or runs out of memory. */
#pragma once
#include "compiler/bridge/arena.h"
#include "compiler/compiler.h"
#include <llvm-c/Types.h>
#include <stdarg.h>

struct job {
    struct arena *arena;
    LLVMContextRef context; /* disposed of with the job, and so are its modules */
    bool has_errors;        /* LLVM has reported one, which is in the log */
    bool is_short;          /* it lives on its reserve of memory, and should stop soon */
    uint64_t frame_bytes;   /* of the functions emitted with a "warn-stack-size" of 0 */
    char *log;
    size_t log_size;
};

typedef enum build_status job_function(struct job *job, void *data);

/* `*log` comes from malloc, or is NULL. */
enum build_status job_run(job_function *function, void *data, char **log);

__attribute__((format(printf, 2, 3))) void job_log(struct job *job, const char *format, ...);
__attribute__((format(printf, 2, 0))) void job_log_list(struct job *job, const char *format,
                                                        va_list arguments);

void job_clear_log(struct job *job);

/* Logs one line as an error. Returns false. */
__attribute__((format(printf, 2, 3))) bool job_fail(struct job *job, const char *format, ...);

/* A string in the job's arena. */
__attribute__((format(printf, 2, 3))) char *job_format(struct job *job, const char *format, ...);

/* A zeroed result for the caller. Never NULL. */
struct blob job_allocate_blob(size_t size);
struct blob job_copy_blob(const void *data, size_t size);

size_t job_stack_in_use(void);

/* Gives the calling job's reserve back to the system after a failed allocation. False if it is gone. */
bool job_spend_reserve(void);
