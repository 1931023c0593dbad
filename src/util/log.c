/* The opt-in log. */
#include "util/log.h"
#include "util/settings.h"
#include <stdarg.h>
#include <stdio.h>

void log_line(const char *format, ...)
{
    if (!settings()->log)
        return;
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    fputs("weft: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
}
