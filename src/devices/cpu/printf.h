/* OpenCL C's printf: formatting into the buffer of one thread. */
#pragma once
#include "abi/services.h"
#include <pthread.h>
#include <stdarg.h>
#include <stddef.h>

enum { PRINT_CALL_LIMIT = 4 << 20 }; /* the most bytes that one call may print */

/* Starts as {0}. Holds whole calls only. */
struct print_buffer {
    char *text;
    size_t size, capacity;
    pthread_mutex_t *lock; /* if not NULL, is held while `text` moves */
};

/* Appends one call, as `services.print` describes it. Returns 0, or -1 with nothing appended. */
int print_format(struct print_buffer *buffer, const char *format, const struct print_argument *types,
                 va_list elements);

void print_free(struct print_buffer *buffer);
