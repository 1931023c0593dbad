/* A kernel that hangs never fills its buffer, so a spare thread, the watcher, writes out whole calls now and
 * then. A call itself takes no lock, unless the buffer has to move or is emptied. */
#include "devices/cpu/print_output.h"
#include "util/clock.h"
#include "util/spare.h"
#include <stdio.h>

enum { FLUSH_BYTES = 64 << 10, WATCH_INTERVAL = 100 * MILLISECOND };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct list watched = {&watched, &watched};
static bool has_watcher;

/* Going through stdio keeps the order with what the application has printed and not yet flushed. */
static void write_out(struct print_output *output, bool empties)
{
    pthread_mutex_lock(&output->lock);
    size_t end = atomic_load_explicit(&output->complete, memory_order_acquire);
    if (end > output->written &&
        fwrite(output->buffer.text + output->written, 1, end - output->written, stdout))
        (void)fflush(stdout);
    output->written = end;
    if (empties)
        output->complete = output->written = output->buffer.size = 0;
    pthread_mutex_unlock(&output->lock);
}

static void watch(void *unused)
{
    (void)unused;
    for (bool goes_on = true; goes_on;) {
        nanosleep(&(struct timespec){.tv_nsec = WATCH_INTERVAL}, NULL);
        pthread_mutex_lock(&lock);
        for (struct list *link = watched.next; link != &watched; link = link->next)
            write_out(CONTAINER_OF(link, struct print_output, link), false);
        goes_on = has_watcher = !list_is_empty(&watched);
        pthread_mutex_unlock(&lock);
    }
}

static void forget_after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
    list_init(&watched);
    has_watcher = false;
}

AT_LOAD static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, forget_after_fork);
}

static void start(struct print_output *output)
{
    pthread_mutex_init(&output->lock, NULL);
    output->buffer.lock = &output->lock;
    pthread_mutex_lock(&lock);
    list_append(&watched, &output->link);
    has_watcher = has_watcher || spare_start(watch, NULL);
    pthread_mutex_unlock(&lock);
}

int print_call(struct print_output *output, const char *format, const struct print_argument *types,
               va_list elements)
{
    if (!print_has_started(output))
        start(output);
    int result = print_format(&output->buffer, format, types, elements);
    atomic_store_explicit(&output->complete, output->buffer.size, memory_order_release);
    if (output->is_urgent || output->buffer.size >= FLUSH_BYTES)
        write_out(output, true);
    return result;
}

void print_finish(struct print_output *output)
{
    pthread_mutex_lock(&lock);
    list_remove(&output->link);
    pthread_mutex_unlock(&lock);
    write_out(output, true);
    pthread_mutex_destroy(&output->lock);
    print_free(&output->buffer);
}
