#include "messages.h"
#include "request.h"
#include "util/printable.h"
#include <stdarg.h>
#include <stdlib.h>

__attribute__((format(printf, 1, 0))) static void say_list(const char *format, va_list arguments)
{
    char *sentence;
    if (vasprintf(&sentence, format, arguments) < 0)
        sentence = NULL;
    fputs("weft: ", stderr);
    printable_write(stderr, sentence ? sentence : "out of memory");
    fputc('\n', stderr);
    free(sentence);
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
}

void quit(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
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
