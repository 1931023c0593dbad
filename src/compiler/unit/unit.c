/* What every pass may ask of its unit: the log, and LLVM's own passes. */
#include "compiler/unit/unit.h"
#include <llvm-c/Transforms/PassBuilder.h>

static void log_line(struct unit *unit, const char *format, va_list arguments)
{
    job_log(unit->job, "%s: ", (const char *)info_at(unit->request->program, unit->info->name));
    job_log_list(unit->job, format, arguments);
    job_log(unit->job, "\n");
}

bool unit_fail(struct unit *unit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    job_log(unit->job, "error: ");
    log_line(unit, format, arguments);
    va_end(arguments);
    return false;
}

/* Unrolling and versioning repeat a line's instructions, but each remark is worth one mention. */
static bool is_news(struct unit *unit, unsigned line, const char *format)
{
    struct remark {
        unsigned line;
        const char *format;
    } *remark;
    for (unsigned i = 0; i < unit->remarks.count; i++) {
        remark = unit->remarks.items[i];
        if (remark->line == line && remark->format == format)
            return false;
    }
    remark = ARENA_NEW(unit->arena, struct remark, 1);
    *remark = (struct remark){line, format};
    unit->remarks.arena = unit->arena;
    list_push(&unit->remarks, remark);
    return true;
}

void unit_report(struct unit *unit, LLVMValueRef where, const char *format, ...)
{
    unsigned line = LLVMIsAInstruction(where) ? LLVMGetDebugLocLine(where) : 0;
    if (!unit->request->report || (where && (!line || !is_news(unit, line, format))))
        return;
    if (line)
        job_log(unit->job, "line %u: ", line);
    va_list arguments;
    va_start(arguments, format);
    log_line(unit, format, arguments);
    va_end(arguments);
}

bool unit_run_function_passes(struct unit *unit, LLVMValueRef function, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = function ? LLVMRunPassesOnFunction(function, passes, unit->machine, options)
                                  : LLVMRunPasses(unit->module, passes, unit->machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (!error)
        return true;
    char *message = LLVMGetErrorMessage(error);
    unit_fail(unit, "%s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

bool unit_run_passes(struct unit *unit, const char *passes)
{
    return unit_run_function_passes(unit, NULL, passes);
}
