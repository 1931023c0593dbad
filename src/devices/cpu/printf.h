/* OpenCL C's printf: formatting into the buffer of one thread, and writing that out. */
#pragma once
#include "abi/services.h"
#include <stdarg.h>
#include <stddef.h>

enum { PRINT_CALL_LIMIT = 4 << 20 }; /* the most bytes that one call may print */

/* Starts as {0}. Holds whole calls only. */
struct print_buffer {
    char *text;
    size_t size, capacity;
};

/* Appends one call, as `services.print` describes it. Returns 0, or -1 with nothing appended. */
int print_format(struct print_buffer *buffer, const char *format, const struct print_argument *types,
                 va_list elements);

/* Writes what the buffer holds to standard output, in one piece. */
void print_flush(struct print_buffer *buffer);
void print_free(struct print_buffer *buffer);
