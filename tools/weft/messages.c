#include "messages.h"
#include "request.h"
#include <stdarg.h>
#include <stdlib.h>

__attribute__((format(printf, 3, 0))) static void write_line(FILE *stream, const char *start,
                                                             const char *format, va_list arguments)
{
    char *sentence;
    if (vasprintf(&sentence, format, arguments) < 0)
        sentence = NULL;
    fputs(start, stream);
    printable_write(stream, sentence ? sentence : "out of memory");
    fputc('\n', stream);
    free(sentence);
}

void info_line(const char *label, const char *format, ...)
{
    char start[16];
    snprintf(start, sizeof start, "%-10s", label);
    va_list arguments;
    va_start(arguments, format);
    write_line(stdout, start, format, arguments);
    va_end(arguments);
}

void quit(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(stderr, "weft: ", format, arguments);
    va_end(arguments);
    exit(EXIT_OWN_FAILURE);
}

void *allocated(void *memory)
{
    if (!memory)
        quit("out of memory");
    return memory;
}

char *text_format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return allocated(length < 0 ? NULL : text);
}
