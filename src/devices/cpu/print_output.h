/* Takes what one thread's kernel prints to standard output: in large pieces, but never long after the call.
 */
#pragma once
#include "devices/cpu/printf.h"
#include "util/list.h"
#include <pthread.h>
#include <stdatomic.h>

/* Starts as {0}. */
struct print_output {
    struct print_buffer buffer; /* its lock is set while the watcher knows of it */
    _Atomic size_t complete;    /* the bytes of whole calls in it */
    size_t written;             /* of those, under the lock */
    bool is_urgent;             /* each call is written before it returns */
    pthread_mutex_t lock;
    struct list link;
};

/* As print_format. */
int print_call(struct print_output *output, const char *format, const struct print_argument *types,
               va_list elements);

/* Writes the rest, and frees all. Only for an output that has had a call. */
void print_finish(struct print_output *output);

static inline bool print_has_started(const struct print_output *output)
{
    return output->buffer.lock;
}
